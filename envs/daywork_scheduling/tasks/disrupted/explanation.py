"""Why a repaired roster got its score: the damage left, and repairs that would have worked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_scheduling.tasks import scoring
from daywork_scheduling.tasks.disrupted.generator import Disruption
from daywork_scheduling.tasks.explanation import KINDS, OPEN, Answers, Told, of_kind, violations
from daywork_scheduling.world.problem import HOUR, hours
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import EmployeeRow


class Repairs(NamedTuple):
    """The figures that the score is made of."""

    damage_repaired: float
    damage_total: float
    changes_made: int
    changes_needed: int

    @property
    def extra_changes(self) -> int:
        return max(0, self.changes_made - self.changes_needed)


def score_sum(repairs: Repairs, score: float) -> str:
    repaired, total, made, needed = repairs
    return (
        f"The score is {repaired:g} damage repaired / {total:g} in all, less "
        f"{scoring.EXTRA_CHANGE_COST} x {repairs.extra_changes} extra changes ({made} made, "
        f"{needed} needed), and at least 0: {shown(score, 3)}."
    )


def damage_left(
    roster: Roster, fewest: int, left: float, repairs: Repairs, to_come: Sequence[Disruption]
) -> Iterator[str]:
    unmet = sum(each.damage for each in to_come)
    uncovered, soft = roster.places - roster.covered_places, roster.personal_soft_count()
    outside = left - scoring.UNCOVERED_DAMAGE * uncovered - scoring.SOFT_DAMAGE * soft
    yield (
        f"The damage left on the roster is {left:g}: {scoring.UNCOVERED_DAMAGE} x {uncovered} "
        f"uncovered shifts + {scoring.SOFT_DAMAGE} x {soft} breaches of S2 to S4 + {outside:g} for "
        f"hours outside {_range(roster, fewest)}."
    )
    if unmet:
        yield f"Another {unmet:g} is that of disruptions never reached."
    if spared := repairs.damage_repaired - (repairs.damage_total - unmet - left):
        yield f"{spared:g} of the damage is not charged, as a disruption never lowers the score."


def other_repairs(roster: Roster, arrived: Sequence[Disruption]) -> Iterator[str]:
    """For each disruption whose shift was covered in another way."""
    for number, disruption in enumerate(arrived, 1):
        followed = all(taker and taker.holds(shift) for shift, _, taker in disruption.repair)
        if _is_covered(roster, disruption) and not followed:
            yield f"{_name(roster, number, disruption)} is covered. {_repair(disruption)}"


def unrepaired(
    roster: Roster, arrived: Sequence[Disruption], to_come: Sequence[Disruption]
) -> Iterator[Mistake]:
    for number, disruption in enumerate((*arrived, *to_come), 1):
        name = _name(roster, number, disruption)
        if number > len(arrived):
            said = f"{name} was never reached: a submit would have brought it."
            yield Mistake("disruption not reached", f"{said} {_repair(disruption)}")
        elif not _is_covered(roster, disruption):
            said = f"{name} is still uncovered. {_repair(disruption)}"
            yield Mistake("disruption not repaired", said, (disruption.shift.id,))


def side_effects(
    roster: Roster, fewest: int, arrived: Sequence[Disruption], answers: Answers
) -> Iterator[Mistake]:
    """The faults other than a disruption's own."""
    sick_calls = {(each.sick.employee.id, each.shift.id) for each in arrived if each.sick}
    for mistake in violations(roster, answers.advice, hard=True):
        if mistake.kind != KINDS["H4"] or tuple(mistake.about) not in sick_calls:
            yield mistake
    if len(roster.holders) < roster.places:
        struck = {each.shift for each in arrived}
        opened = [s for s in roster.shifts if s not in roster.holders and s not in struck]
        yield from of_kind(OPEN, opened, answers.open_shift)
    yield from violations(roster, answers.advice, hard=False)
    most = fewest + roster.problem.max_spread

    wanted = _range(roster, fewest)

    def tell(row: EmployeeRow) -> Told:
        outside = max(0, row.minutes - most) + max(0, fewest - row.legal_minutes)
        return (
            f"{row.employee.id} holds {hours(row.minutes)}h and covers "
            f"{hours(row.legal_minutes)}h, and should have {wanted} (S1): "
            f"damage {scoring.HOUR_DAMAGE * outside / HOUR:g}."
        ), (row.employee.id,)

    if roster.excess_spread():
        uneven = [row for row in roster.rows if row.minutes > most or row.legal_minutes < fewest]
        yield from of_kind(KINDS["S1"], uneven, tell)


def extra_changes(repairs: Repairs, changed: Sequence[str]) -> Mistake:
    return Mistake(
        "too many changes",
        f"{repairs.changes_made} changes were made where {repairs.changes_needed} would do, "
        f"which costs {scoring.EXTRA_CHANGE_COST * repairs.extra_changes:.2f}. The shortest "
        f"repairs do without those to {', '.join(changed)}.",
        changed,
    )


def _is_covered(roster: Roster, disruption: Disruption) -> bool:
    shift = disruption.shift
    return any(shift not in row.illegal for row in roster.holders.get(shift, ()))


def _name(roster: Roster, number: int, disruption: Disruption) -> str:
    shift, sick = disruption.shift, disruption.sick
    cause = f"{sick.employee.id} sick" if sick else "an extra shift"
    return (
        f"{shift.id} (disruption {number}: {cause} on {roster.problem.calendar.names[shift.day]})"
    )


def _repair(disruption: Disruption) -> str:
    steps = ", ".join(
        f"{shift.id}{f' from {giver.employee.id}' if giver else ''} to {taker.employee.id}"
        for shift, giver, taker in disruption.repair
        if taker
    )
    return f"A shortest repair of the published roster gives {steps}."


def _range(roster: Roster, fewest: int) -> str:
    return f"{hours(fewest)}-{hours(fewest + roster.problem.max_spread)}h"

"""Why a generated roster got its score: the sum, and each fault beside a right answer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import TypeVar

from daywork.core.explanation import MOST_MISTAKES_TOLD, shown
from daywork.core.game import Mistake
from daywork_scheduling.tasks import scoring, text
from daywork_scheduling.world.problem import Assignment, Shift, hours
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import Violation

T = TypeVar("T")
# A mistake's sentence, and the ids that it is about.
Told = tuple[str, Sequence[str]]

PERFECT = "Every shift is covered and no rule is broken, which scores 1."
KINDS = {
    "H1": "shifts overlap",
    "H2": "skill missing",
    "H3": "over max hours",
    "H4": "employee unavailable",
    "H5": "short rest",
    "H6": "too long a day",
    "H7": "too many days in a row",
    "H8": "too many nights in a row",
    "S1": "uneven hours",
    "S2": "period not preferred",
    "S3": "short rest",
    "S4": "too many days in a row",
    "B1": "two shifts in a day",
    "B2": "shifts in a barred order",
    "B3": "too many of a shift type",
    "B4": "over max hours",
    "B5": "under min hours",
    "B6": "too many days in a row",
    "B7": "too few days in a row",
    "B8": "too few days off in a row",
    "B9": "too many weekends",
}
OPEN = "shift left open"
_MOST_SHIFTS_NAMED = 7


def score_sum(
    roster: Roster, parts: scoring.Breakdown, grading: scoring.Grading, score: float
) -> Iterator[str]:
    yield text.summary(roster)
    named = dict(zip(text.PART_NAMES, parts, strict=True))
    if grading.gated:
        gated = dict(list(named.items())[: scoring.GATED_PARTS])
        states = ", ".join(
            f"{name} {shown(value, 3)} ({'missed' if value < scoring.GATE else 'met'})"
            for name, value in gated.items()
        )
        yield f"Each of these parts must reach {scoring.GATE}: {states}."
        lowest = min(gated, key=gated.__getitem__)
        if gated[lowest] < scoring.GATE:
            yield (
                f"The lowest, {lowest}, decided the score: "
                f"{scoring.GATE_FACTOR} x {shown(gated[lowest], 3)} = {shown(score, 3)}."
            )
            yield _part(roster, lowest)
            return
    weights = dict(zip(named, scoring.PERCENT_WEIGHTS, strict=True))
    terms = " + ".join(f"{weights[n] / 100} x {n} {shown(v, 3)}" for n, v in named.items())
    decided = "All do, so the weighted mean decided the score" if grading.gated else "Weighted mean"
    yield f"{decided}: {terms} = {shown(scoring.weighted_mean(parts), 3)}."
    coverage, power = parts.coverage_score, grading.coverage_power
    # An uncovered shift lowers every part, so the others answer only for what they lose beyond it.
    losses = {name: weights[name] / 100 * (coverage - value) for name, value in named.items()}
    losses["coverage"] = 1 - coverage
    dearest = max(losses, key=losses.__getitem__)
    yield f"The mean lost most through {dearest}. {_part(roster, dearest)}"
    factors = []
    if power and coverage < 1:
        factors.append(f"coverage^{power} ({coverage**power:.3f})")
    if roster.hard_count:
        factors.append(f"{scoring.HARD_FACTOR}^{roster.hard_count} for the hard violations")
    if factors:
        yield f"The mean is multiplied by {' and by '.join(factors)}, giving {shown(score, 3)}."


def _part(roster: Roster, name: str) -> str:
    """One part's formula, with this roster's figures."""
    covered, places = roster.covered_places, roster.places
    coverage = f"{covered} covered / {places} shifts"
    fairness = (
        f"({coverage})^2 / (1 + {hours(roster.excess_spread())}h of spread past S1's limit / "
        f"{hours(scoring.HALVING_SPREAD)})"
    )
    formulas = (
        coverage,
        fairness if "S1" in roster.rules else coverage,
        f"({covered} covered - {scoring.SOFT_COST} x {roster.personal_soft_count()} breaches of "
        f"S2 to S4) / {places} shifts x {scoring.HARD_FACTOR}^{roster.hard_count} for the hard "
        "violations, and at least 0",
        f"{roster.covered_demand} covered / {roster.demand} in all",
        f"({covered} covered - {roster.count('S2')} breaches of S2) / {places} shifts, "
        "and at least 0",
    )
    return f"{name.capitalize()} is {formulas[text.PART_NAMES.index(name)]}."


def of_kind(kind: str, faults: Sequence[T], tell: Callable[[T], Told]) -> Iterator[Mistake]:
    """Words only as many as a grade can show. The rest are just counted."""
    for fault in faults[:MOST_MISTAKES_TOLD]:
        yield Mistake(kind, *tell(fault))
    yield from repeat(Mistake(kind, ""), len(faults) - MOST_MISTAKES_TOLD)


def violations(
    roster: Roster, advice: Callable[[Violation], str], *, hard: bool
) -> Iterator[Mistake]:
    """Those of one employee, so not S1."""

    def tell(violation: Violation) -> Told:
        shifts = (shift.id for shift in violation.shifts[:_MOST_SHIFTS_NAMED])
        return f"{violation} ({violation.rule.id}). {advice(violation)}", (violation.who, *shifts)

    if not (roster.hard_count if hard else roster.personal_soft_count()):
        return
    by_rule: dict[str, list[Violation]] = {}
    for violation in roster.sorted_violations():
        if violation.row and violation.rule.hard == hard:
            by_rule.setdefault(violation.rule.id, []).append(violation)
    for rule_id, found in by_rule.items():
        yield from of_kind(KINDS[rule_id], found, tell)


def uneven_hours(roster: Roster, advice: str) -> Iterator[Mistake]:
    if "S1" not in roster.rules or not roster.excess_spread():
        return
    most = max(roster.rows, key=lambda row: row.minutes)
    fewest = min(roster.rows, key=lambda row: row.legal_minutes)
    yield Mistake(
        KINDS["S1"],
        f"{most.employee.id} holds {hours(most.minutes)}h and {fewest.employee.id} covers "
        f"{hours(fewest.legal_minutes)}h, which is {hours(roster.excess_spread())}h past the "
        f"{hours(roster.problem.max_spread)}h allowed (S1). {advice}",
        (most.employee.id, fewest.employee.id),
    )


class Answers:
    """A roster's faults, each told with what a perfect roster does there."""

    def __init__(self, roster: Roster, solution: Callable[[], list[Assignment]]) -> None:
        self._roster, self._solution = roster, solution

    @cached_property
    def holders(self) -> Mapping[Shift, str]:
        return {shift: self._roster.rows[e].employee.id for e, shift in self._solution()}

    def mistakes(self) -> Iterator[Mistake]:
        roster = self._roster
        yield from violations(roster, self.advice, hard=True)
        yield from of_kind(OPEN, list(filter(roster.is_open, roster.shifts)), self.open_shift)
        yield from uneven_hours(roster, self._range())
        yield from violations(roster, self.advice, hard=False)

    def advice(self, violation: Violation) -> str:
        wrong = [shift for shift in violation.shifts if self.holders[shift] != violation.who]
        # The day that makes a run too long may itself be right.
        if not wrong and violation.row:
            wrong = [s for s in violation.row.shifts() if self.holders[s] != violation.who]
        given = ", ".join(f"{s.id} to {self.holders[s]}" for s in wrong[:_MOST_SHIFTS_NAMED])
        return f"One perfect roster gives {given}."

    def open_shift(self, shift: Shift) -> Told:
        said = f"{shift.id} was left open. One perfect roster gives it to {self.holders[shift]}."
        return said, (shift.id,)

    def _range(self) -> str:
        minutes = {row.employee.id: 0 for row in self._roster.rows}
        for shift, holder in self.holders.items():
            minutes[holder] += shift.minutes
        fewest, most = hours(min(minutes.values())), hours(max(minutes.values()))
        return f"One perfect roster gives everyone {fewest}-{most}h."

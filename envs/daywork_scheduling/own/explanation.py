"""Why a caller's own roster got its score. No perfect roster is known, so faults carry costs."""

from collections.abc import Iterator
from itertools import islice

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_scheduling.own.fairness import unfair
from daywork_scheduling.own.scale import CAREFUL_SCORE, CARELESS_SCORE, Mark, score_on
from daywork_scheduling.tasks import scoring
from daywork_scheduling.tasks.explanation import OPEN, Told, of_kind, violations
from daywork_scheduling.world.cost import SOFT_COST, CostedRoster
from daywork_scheduling.world.problem import Shift
from daywork_scheduling.world.state import Violation

_MARK_NAMES = {
    0.0: "empty_cost",
    CARELESS_SCORE: "careless_cost",
    CAREFUL_SCORE: "careful_cost",
    1.0: "best_cost",
}
_MOST_NAMES = 3


def reference_costs(marks: list[Mark]) -> dict[str, float]:
    return {_MARK_NAMES[score]: cost for cost, score in marks}


def score_sum(marks: list[Mark], cost: int, hard: int, short: int, staff: int) -> Iterator[str]:
    scale = ", ".join(f"{score:g} at {at}" for at, score in marks)
    yield (
        f"With no credit for a shift that breaks a hard rule, the cost is {cost}. The scale is "
        f"{scale}, and linear between, which gives {shown(score_on(marks, cost), 3)}."
    )
    if hard or short:
        yield f"A hard rule is broken, so that is multiplied by {scoring.HARD_FACTOR}."
    else:
        yield "No hard rule is broken."
    if short:
        yield (
            f"{staff - short} of {staff} staff meet their minimums, so it is also multiplied by "
            f"({staff - short} / {staff})^2."
        )


def mistakes(roster: CostedRoster) -> Iterator[Mistake]:
    def spare(shift: Shift) -> int:
        return len(roster.holders.get(shift, ())) - shift.headcount

    def under(shift: Shift) -> Told:
        said = (
            f"{shift.id} is short of {-spare(shift)}, which costs {-spare(shift) * shift.demand}."
        )
        return f"{said} {_candidates(roster, shift)}", (shift.id,)

    def over(shift: Shift) -> Told:
        cost = spare(shift) * shift.surplus_cost
        return f"{shift.id} has {spare(shift)} too many, which costs {cost}.", (shift.id,)

    yield from violations(roster, _hard_advice, hard=True)
    short = [shift for shift in roster.shifts if shift.demand and spare(shift) < 0]
    yield from of_kind(OPEN, sorted(short, key=lambda s: spare(s) * s.demand), under)
    yield from violations(roster, lambda _: f"That costs {SOFT_COST}.", hard=False)
    for fault in unfair(roster):
        said = f"{fault.said} ({fault.rule}). That costs {fault.cost}."
        yield Mistake(f"unfair {fault.what}", said, (fault.who,))
    yield from _requests(roster, wanted=True)
    yield from _requests(roster, wanted=False)
    crowded = [shift for shift in roster.shifts if shift.surplus_cost and spare(shift) > 0]
    yield from of_kind("too many on a shift", crowded, over)


def _hard_advice(violation: Violation) -> str:
    if violation.rule.id in ("B5", "B7", "B8"):
        return "A roster passes only if every minimum is met."
    return "Leaving a shift open is better than breaking a hard rule."


def _candidates(roster: CostedRoster, shift: Shift) -> str:
    free = (
        row.employee.id
        for row in roster.rows
        if shift.day not in row.days
        and row.employee.is_available(shift)
        and row.employee.is_qualified(shift)
    )
    if names := ", ".join(islice(free, _MOST_NAMES)):
        return f"Qualified and free that day, if their limits allow: {names}."
    return "Nobody qualified is free that day."


def _requests(roster: CostedRoster, *, wanted: bool) -> Iterator[Mistake]:
    weights = roster.problem.on_requests if wanted else roster.problem.off_requests

    def tell(pair: tuple[int, int]) -> Told:
        who, shift = roster.rows[pair[0]].employee.id, roster.shifts[pair[1]].id
        asked = f"for {shift} and lacks it" if wanted else f"not to have {shift} and holds it"
        return f"{who} asked {asked}, which costs {weights[pair]}.", (who, shift)

    unmet = [(e, s) for e, s in weights if roster.rows[e].holds(roster.shifts[s]) != wanted]
    return of_kind("request not met", unmet, tell)

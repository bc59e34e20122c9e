"""Turns an instance's cost into a score, by where it falls among the costs of reference rosters.

Filling places removes most of the cost and takes no skill, so it earns little of the score. The
references are built with fixed seeds and a counted amount of work, the same on any machine.
"""

from collections import Counter
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random

from daywork_scheduling.world.cost import CostedRoster, unavoidable_cost
from daywork_scheduling.world.problem import RosterProblem, Shift, by_start
from daywork_scheduling.world.roster import Handover

CARELESS_SCORE, CAREFUL_SCORE = 0.25, 0.95
FILLS, TRIES_A_FILL = 8, 4_000
# A problem of up to this many places is searched whole. Of a larger one, only the start is.
SMALL, MOVES_A_PLACE = 200, 80

# A cost and its score. Costs fall and scores rise along a scale.
Mark = tuple[int, float]


def scale(problem: RosterProblem, empty_cost: int, best_known: int | None) -> list[Mark]:
    rng = Random(0)
    least = unavoidable_cost(problem) if best_known is None else best_known
    careless, roster = _careless(problem, rng)
    marks, between = [(least, 1.0)], [(careless, CARELESS_SCORE)]
    if best_known is None and not _has_minimums(problem):
        if problem.places <= SMALL:
            careful = _improved(roster, rng)
        else:
            careful = least + round((careless - least) * _share_left(problem, rng))
        between.insert(0, (careful, CAREFUL_SCORE))
    for cost, score in between:
        if marks[-1][0] < cost < empty_cost:
            marks.append((cost, score))
    return [(empty_cost, 0.0), *reversed(marks)]


def score_on(marks: list[Mark], cost: int) -> float:
    if cost >= marks[0][0]:
        return 0.0
    for (dearer, low), (cheaper, high) in pairwise(marks):
        if cost > cheaper:
            return low + (high - low) * (dearer - cost) / (dearer - cheaper)
    return 1.0


def _has_minimums(problem: RosterProblem) -> bool:
    """Single handovers cannot keep these, so the search is of no use under them."""
    contracts = (employee.contract for employee in problem.employees)
    return any(c.min_minutes or c.min_run > 1 or c.min_days_off > 1 for c in contracts)


def _share_left(problem: RosterProblem, rng: Random) -> float:
    """Of careless play's cost over the lower bound, what a search leaves on the first shifts."""
    in_order = sorted((each for each in problem.shifts if each.demand), key=by_start)
    so_far = accumulate(each.headcount for each in in_order)
    shifts = tuple(each for each, places in zip(in_order, so_far, strict=True) if places <= SMALL)
    kept = {each.index for each in shifts}
    wanted = {pair: weight for pair, weight in problem.on_requests.items() if pair[1] in kept}
    fixed = tuple(each for each in problem.fixed if each[1].index in kept)
    start = replace(problem, shifts=shifts, on_requests=wanted, fixed=fixed)
    if not start.places:
        return 0.0
    if problem.shares:
        from daywork_scheduling.own.shares import fair_shares

        contracts = [sum(share.minutes) for share in problem.shares]
        start = replace(start, shares=fair_shares(start, contracts))
    least, (careless, roster) = unavoidable_cost(start), _careless(start, rng)
    # With nothing to gain on so few shifts, they say nothing of the rest.
    careful = _improved(roster, rng)
    return (careful - least) / (careless - least) if least <= careful < careless else 0.0


def _careless(problem: RosterProblem, rng: Random) -> tuple[int, CostedRoster]:
    """The cheapest of the fills, so that luck does not beat it by much."""
    as_given = [each for each in problem.shifts if each.headcount]
    orders = as_given, sorted(as_given, key=by_start)
    fills = max(len(orders), min(FILLS, TRIES_A_FILL // problem.places))
    return min(
        (_fill(problem, orders[n % 2], rng, shuffled=n > 1) for n in range(fills)),
        key=lambda f: f[0],
    )


def _fill(
    problem: RosterProblem, shifts: list[Shift], rng: Random, shuffled: bool
) -> tuple[int, CostedRoster]:
    """Gives each place in turn to whoever may take it and has the fewest hours."""
    tries = TRIES_A_FILL
    roster = CostedRoster(problem, problem.fixed)
    rows, reached = list(roster.rows), []
    at_first, to_fill = roster.objective, roster.demand - roster.covered_demand
    taken = Counter(shift for _, shift in problem.fixed)
    for shift in shifts:
        if tries <= 0:
            break
        tries -= 1 + len(rows) // 50
        reached.append(shift)
        if shuffled:
            rng.shuffle(rows)
        for row in sorted(rows, key=lambda row: row.minutes):
            if not roster.is_open(shift):
                break
            if row.employee.is_available(shift) and row.employee.is_qualified(shift):
                tries -= 1
                if roster.allows(row, shift):
                    roster.assign(row, shift)
    roster.close()
    if tries > 0:
        return roster.legal_objective, roster
    saved = at_first - roster.legal_objective
    # The shifts that were not reached are taken to go like those that were.
    part = sum(shift.demand * (shift.headcount - taken[shift]) for shift in reached)
    return at_first - saved * to_fill // max(1, part), roster


def _improved(roster: CostedRoster, rng: Random) -> int:
    """The cost after random handovers and trades, each kept if it is legal and no dearer."""
    best, fixed = roster.objective, set(roster.problem.fixed)
    shifts = [shift for shift in roster.shifts if shift.headcount]
    for _ in range(MOVES_A_PLACE * roster.places):
        shift, taker = rng.choice(shifts), rng.choice(roster.rows)
        employee = taker.employee
        if taker.holds(shift) or not (
            employee.is_available(shift) and employee.is_qualified(shift)
        ):
            continue
        giver = None if roster.is_open(shift) else rng.choice(roster.holders[shift])
        handovers = [Handover(shift, giver, taker)]
        if taker.days and rng.random() < 0.7:
            traded = rng.choice(taker.days.get(shift.day) or taker.shifts())
            third = giver if giver and rng.random() < 0.7 else rng.choice(roster.rows)
            if not third.holds(traded):
                handovers.append(Handover(traded, taker, third))
        if fixed and any(h.giver and (h.giver.employee.index, h.shift) in fixed for h in handovers):
            continue
        roster.carry_out(handovers)
        if roster.hard_count or roster.objective > best:
            roster.take_back(handovers)
        else:
            best, fixed = roster.objective, set(roster.problem.fixed)
    return best

"""The best short rules found. Each looks at most one handover past the one it makes."""

from collections import deque
from collections.abc import Iterator
from itertools import combinations, product
from random import Random

from daywork.core.policy import Policy
from daywork_scheduling.models import SchedulingObservation
from daywork_scheduling.players.actions import SUBMIT, Action, assign, remove, swap
from daywork_scheduling.players.observed import problem_seen
from daywork_scheduling.players.rota import on_rota, paced_lines
from daywork_scheduling.tasks.disrupted.prices import Prices, price_of
from daywork_scheduling.world.cost import request_costs
from daywork_scheduling.world.problem import HOUR, Shift
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import EmployeeRow

# Past this many places, evening out an instance would take minutes.
MOST_PLACES_MENDED = 600


@on_rota(paced_lines)
def heuristic(rng: Random) -> Policy:
    moves: deque[Action] = deque()
    published: list[int] = []

    def act(seen: SchedulingObservation) -> Action:
        if not moves:
            problem = problem_seen(seen, soft=True)
            rows = {each.id: each.index for each in problem.employees}
            shifts = {each.id: each for each in problem.shifts}
            held = [(rows[each.employee_id], shifts[each.shift_id]) for each in seen.assignments]
            roster = Roster(problem, held)
            if seen.task_id == "task_disrupted":
                published[:] = published or (roster.fewest_minutes, roster.most_minutes)
                # On exact hours, passing a fault along often brings it to someone who can clear it.
                fewest, most = published
                _mend(roster, fewest, most, -0.01 if fewest == most else 1, seen.prices)
                if seen.prices:
                    _cheapen(roster, seen.prices)
                    _mend(roster, fewest, most, -0.01, seen.prices)
            elif problem.soft_cover:
                _fill_lines(roster)
            else:
                _fill(roster)
            moves.extend([*_actions(Roster(problem, held), roster), SUBMIT])
        return moves.popleft()

    return act


def _actions(now: Roster, wanted: Roster) -> Iterator[Action]:
    """Hands a shift over in one step where that breaks no hard rule."""
    ids = [row.employee.id for row in now.rows]
    held, planned = now.assignments(), dict.fromkeys(wanted.assignments())
    givers = {shift: now.rows[giver] for giver, shift in held if (giver, shift) not in planned}
    missing = [(now.rows[taker], s) for taker, s in planned if not now.rows[taker].holds(s)]
    while givers:
        ready = (each for each in missing if each[1] in givers and now.allows(*each))
        taker, shift = next(ready, (None, next(iter(givers))))
        giver = givers.pop(shift)
        now.carry_out([Handover(shift, giver, taker)])
        if taker:
            missing.remove((taker, shift))
            yield swap(giver.employee.id, taker.employee.id, shift.id)
        else:
            yield remove(giver.employee.id, shift.id)
    yield from (assign(ids[row.employee.index], shift.id) for row, shift in missing)


def _able(roster: Roster) -> dict[Shift, list[EmployeeRow]]:
    return {
        shift: [
            r
            for r in roster.rows
            if r.employee.is_available(shift) and r.employee.is_qualified(shift)
        ]
        for shift in roster.shifts
    }


def _fill(roster: Roster) -> None:
    """The scarcest shift first, to someone who prefers it and has few hours; then mend."""
    roster.become([(e, s) for e, s in roster.assignments() if s not in roster.rows[e].illegal])
    able = _able(roster)
    for shift in sorted(able, key=lambda s: sum(row.employee.likes(s) for row in able[s])):
        for row in sorted(
            able[shift], key=lambda r: (not r.employee.likes(shift), shift.day in r.days, r.minutes)
        ):
            if roster.is_open(shift) and roster.allows(row, shift):
                roster.assign(row, shift)
    if roster.places <= MOST_PLACES_MENDED:
        mean = sum(shift.minutes * shift.headcount for shift in roster.shifts) // len(roster.rows)
        _mend(roster, mean - 2 * HOUR, mean + 2 * HOUR, price=0, prices={})


def _mend(roster: Roster, fewest: int, most: int, price: float, prices: Prices) -> None:
    """Makes the best handover of a shift in trouble, with the best one that its taker can pass on.

    `price` is that of one change. Where hours must be exact, a near miss is as bad as any.
    """
    able, exact = _able(roster), fewest == most

    def outside(row: EmployeeRow) -> float:
        off = max(0, row.minutes - most, fewest - row.legal_minutes) / HOUR
        return off and 15 + off / 4 if exact else off

    def damage(rows: set[EmployeeRow]) -> float:
        soft = (16 if exact else 5) * roster.personal_soft_count()
        return soft - 16 * roster.covered_places + 9 * roster.hard_count + sum(map(outside, rows))

    def gain(chain: list[Handover]) -> float:
        rows = {row for each in chain for row in (each.giver, each.taker) if row}
        before = damage(rows)
        roster.carry_out(chain)
        after = damage(rows)
        roster.take_back(chain)
        dearer = _extra_cost(prices, chain) if prices else 0
        return before - after - price * len(chain) - dearer / 1000

    def chains(shift: Shift, giver: EmployeeRow | None) -> Iterator[list[Handover]]:
        for taker in (row for row in able[shift] if not row.holds(shift)):
            first = Handover(shift, giver, taker)
            yield [first]
            for passed in taker.days.get(shift.day) or taker.shifts():
                for third in able[passed]:
                    wanted = not exact or third is giver or third.legal_minutes < fewest
                    if (
                        wanted and passed.day not in third.days and third.employee.likes(passed)
                    ) or (third is giver and not third.holds(passed)):
                        yield [first, Handover(passed, taker, third)]

    for _, shift in product(range(3), roster.shifts):
        for giver in [None] if roster.is_open(shift) else roster.holders.get(shift, ()):
            if (
                not giver
                or shift in giver.illegal
                or outside(giver)
                or not giver.employee.likes(shift)
            ):
                best = max(chains(shift, giver), key=gain, default=[])
                if gain(best) > 0:
                    roster.carry_out(best)
                    break


def _extra_cost(prices: Prices, chain: list[Handover]) -> int:
    return sum(
        sign * price_of(prices, row.employee.id, shift)
        for shift, giver, taker in chain
        for sign, row in ((-1, giver), (1, taker))
        if row
    )


def _cheapen(roster: Roster, prices: Prices) -> None:
    """Trades two shifts of one length wherever that saves and breaks nothing more."""
    able = _able(roster)
    for _, (one, other) in product(range(2), combinations(list(roster.holders), 2)):
        first, second = roster.holders[one][0], roster.holders[other][0]
        if one.minutes == other.minutes and first in able[other] and second in able[one]:
            trade = [Handover(one, first, second), Handover(other, second, first)]
            if _extra_cost(prices, trade) < 0:
                before = roster.hard_count, roster.personal_soft_count()
                roster.carry_out(trade)
                if roster.hard_count > before[0] or roster.personal_soft_count() > before[1]:
                    roster.take_back(trade)


def _fill_lines(roster: Roster) -> None:
    """Gives each person the most wanted run of days that they may work, again and again."""
    days, costs = len(roster.problem.calendar), request_costs(roster.problem)
    types = len(roster.shifts) // days

    def worth(row: EmployeeRow, shift: Shift) -> int:
        short = shift.headcount - len(roster.holders.get(shift, ()))
        cover = shift.demand + short if short > 0 else -shift.surplus_cost
        return cover - costs.get((row.employee.index, shift.index), 0)

    for row in roster.rows:
        contract = row.employee.contract
        rest, longest = max(1, contract.min_days_off), min(contract.max_run, 7, days)
        choices = [
            sorted(roster.shifts[day * types : (day + 1) * types], key=lambda s: -worth(row, s))
            for day in range(days)
        ]
        best = [worth(row, each[0]) for each in choices]
        lengths = range(max(1, contract.min_run), max(longest, contract.min_run) + 1)
        runs = [range(day, day + n) for n in lengths for day in range(days - n + 1)]
        for run in sorted(runs, key=lambda run: -sum(best[run.start : run.stop])):
            if row.minutes >= contract.min_minutes and sum(best[run.start : run.stop]) <= 0:
                break
            if any(day in row.days for day in range(run.start - rest, run.stop + rest)):
                continue
            taken: list[Handover] = []
            for day in run:
                shift = next((each for each in choices[day] if roster.allows(row, each)), None)
                if shift is None:
                    roster.take_back(taken)
                    break
                roster.assign(row, shift)
                taken.append(Handover(shift, None, row))

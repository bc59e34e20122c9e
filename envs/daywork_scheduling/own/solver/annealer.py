"""Finds dated rosters by trying moves on the rule engine itself: first fit, then annealing."""

from functools import cache
from math import log
from random import Random
from time import monotonic

from daywork_scheduling.own.solver.state import SearchState
from daywork_scheduling.world.cost import CostedRoster
from daywork_scheduling.world.problem import HOUR, RosterProblem, Shift, by_start
from daywork_scheduling.world.roster import Handover
from daywork_scheduling.world.state import EmployeeRow

FIRST_ROUND_SECONDS = 1.0
HOTTEST, COLDEST = 1.5, 0.15
MOVES_BETWEEN_OFFERS = 200
LONGEST_CHAIN = 3
# The objective sees only the two extremes of hours. This draws everyone else to the middle too.
EVENNESS_PULL = 0.01


class Annealer:
    def __init__(self, problem: RosterProblem, state: SearchState) -> None:
        self._state, self._rng = state, Random(0)
        self._roster = CostedRoster(problem)
        self._shifts = [shift for shift in problem.shifts if shift.headcount]
        self._able_on = cache(self._find_able)

    def _find_able(self, day: int, skill: str | None) -> list[EmployeeRow]:
        rows = (row for row in self._roster.rows if row.employee.availability[day])
        return [row for row in rows if skill is None or skill in row.employee.skills]

    def first_fit(self) -> None:
        """Each shift goes to whoever can take it, likes it and has the fewest hours."""
        roster = self._roster
        for shift in sorted(self._shifts, key=by_start):
            if not self._state.seconds_left:
                break
            for row in sorted(
                self._able_on(shift.day, shift.skill),
                key=lambda row: (shift.day in row.days, not row.employee.likes(shift), row.minutes),
            ):
                if not roster.is_open(shift):
                    break
                if roster.allows(row, shift):
                    roster.assign(row, shift)
        self._state.offer(roster.assignments(), roster.objective)

    def run(self) -> None:
        seconds = FIRST_ROUND_SECONDS
        while left := self._state.seconds_left:
            self._round(left if left < 2 * seconds else seconds)
            seconds *= 2

    def _round(self, seconds: float) -> None:
        state, roster, started = self._state, self._roster, monotonic()
        roster.become(state.assignments)
        while state.seconds_left and (done := (monotonic() - started) / seconds) < 1:
            temperature = HOTTEST * (COLDEST / HOTTEST) ** done
            for _ in range(MOVES_BETWEEN_OFFERS):
                self._try(self._chain(), -temperature * log(1 - self._rng.random()))
            roster.take_changes()
            if roster.objective < state.objective:
                state.offer(roster.assignments(), roster.objective)

    def _chain(self) -> list[Handover]:
        """Someone takes a shift, and may hand one of theirs on, and so on."""
        rng, roster = self._rng, self._roster
        shift: Shift = rng.choice(self._shifts)
        first = giver = None if roster.is_open(shift) else rng.choice(roster.holders[shift])
        chain: list[Handover] = []
        for _ in range(rng.randint(1, LONGEST_CHAIN)):
            able = self._able_on(shift.day, shift.skill)
            if not able or any(shift is each.shift for each in chain):
                break
            taker = first if chain and first in able and rng.random() < 0.7 else rng.choice(able)
            if taker is None or taker.holds(shift):
                break
            chain.append(Handover(shift, giver, taker))
            week = roster.problem.calendar.weeks[shift.day]
            own = taker.days.get(shift.day) or [s for d in week for s in taker.days.get(d, ())]
            if not own or taker is first:
                break
            shift, giver = rng.choice(own), taker
        return chain

    def _try(self, chain: list[Handover], allowance: float) -> None:
        roster = self._roster
        rows = {row for each in chain for row in (each.giver, each.taker) if row}
        cost, covered, squares = roster.objective, roster.covered_places, _squared_hours(rows)
        roster.carry_out(chain)
        change: float = roster.objective - cost
        if roster.covered_places == covered:
            change += EVENNESS_PULL * (_squared_hours(rows) - squares)
        if roster.hard_count or change > allowance:
            roster.take_back(chain)


def _squared_hours(rows: set[EmployeeRow]) -> float:
    return sum(row.minutes**2 for row in rows) / HOUR**2

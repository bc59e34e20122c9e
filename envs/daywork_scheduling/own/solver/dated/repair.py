"""Mends a published roster: the most cover, then the fewest changes, then the least cost."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from threading import Event
from time import monotonic
from typing import NamedTuple

from daywork_scheduling.own.changes import changes_between
from daywork_scheduling.own.dated import legal_part
from daywork_scheduling.own.solver.dated.annealer import Annealer
from daywork_scheduling.own.solver.dated.clashes import Clashes
from daywork_scheduling.own.solver.state import SearchState, side_by_side
from daywork_scheduling.world.cost import CostedRoster
from daywork_scheduling.world.problem import WEEK, Assignment, RosterProblem, Shift

# A roster with more pairs of a person and a shift is first mended only near its open places.
MOST_SIZE_AT_ONCE = 4_000
# The choice among equally small repairs matters least, so it does not keep anyone waiting.
SECONDS_FOR_COST = 1.0
SECONDS_AN_OPEN_PLACE = 0.005


class Repaired(NamedTuple):
    assignments: list[Assignment]
    # Whether its cover and changes are proven best.
    fewest: bool


def repair(
    problem: RosterProblem, published: list[Assignment], deadline: float, stop: Event
) -> Repaired:
    """The past is among the problem's fixed assignments."""
    # No cost is low enough to end the search, since changes count for more.
    state = SearchState(deadline, -1, lambda objective: None, stop)
    mender = _Mender(problem, published, state)
    if state.seconds_left:
        mender.solve()
    return Repaired(mender.best, mender.fewest)


class _Mender:
    def __init__(
        self, problem: RosterProblem, published: list[Assignment], state: SearchState
    ) -> None:
        self._problem, self._published, self._state = problem, published, state
        self._clashes = Clashes(problem)
        self._roster = roster = CostedRoster(problem, problem.fixed)
        legal_part(roster, (each for each in published if each[1].day >= problem.first_free_day))
        self._troubled = {
            s.day for s in roster.shifts if roster.is_open(s) and s.day >= problem.first_free_day
        }
        annealer = Annealer(replace(problem, fixed=tuple(roster.assignments())), self._clashes)
        annealer.first_fit()
        self.best = annealer.assignments()
        # Weeks that the plan does not reach are a new roster, which annealing builds better.
        state.offer(self.best, annealer.objective)
        seconds = SECONDS_AN_OPEN_PLACE * (roster.places - roster.covered_places)
        annealer.anneal(state, min(seconds, state.seconds_left / 2))
        self._offer(state.assignments)
        self.fewest = False

    def solve(self) -> None:
        from daywork_scheduling.own.solver.dated.model import PartModel, new_solver, total

        problem, state, solver = self._problem, self._state, new_solver(1)
        people, days = range(len(problem.employees)), range(len(problem.calendar))
        had: defaultdict[Shift, set[int]] = defaultdict(set)
        for person, shift in self._published:
            had[shift].add(person)
        fixed: defaultdict[Shift, set[int]] = defaultdict(set)
        for person, shift in problem.fixed:
            fixed[shift].add(person)

        def mend(within: Collection[int], seconds: Callable[[], float]) -> bool:
            part = PartModel(problem, self._clashes, self.best, people, within)
            changes = []
            for shift, holders in part.holders.items():
                stay = total([holds for person, holds in holders.items() if person in had[shift]])
                # A place has changed unless it kept its holder, or was open and still is.
                places = part.model.new_int_var(len(had[shift]), len(people), "")
                part.model.add(places >= len(fixed[shift]) + total(list(holders.values())))
                changes.append(places - stay)
            weight = problem.places + len(self._published) + 1
            goal = weight * total(list(part.short.values())) + total(changes)
            found, fewest = part.minimise(goal, solver, monotonic() + seconds())
            self._offer(found)
            if not fewest:
                return False
            for settled in (total(list(part.short.values())), total(changes)):
                part.model.add(settled == solver.value(settled))
            part.hint(set(self.best))
            until = monotonic() + min(SECONDS_FOR_COST, seconds())
            self._offer(part.minimise(part.cost, solver, until)[0])
            return True

        def run() -> None:
            if len(people) * len(problem.shifts) > MOST_SIZE_AT_ONCE:
                for reach in (1, WEEK):
                    near = {d + step for d in self._troubled for step in range(-reach, reach + 1)}
                    if state.seconds_left and (within := near.intersection(days)) != set(days):
                        mend(within, lambda: state.seconds_left / 3)
            if state.seconds_left:
                self.fewest = mend(days, lambda: state.seconds_left)
            state.stopped.set()

        side_by_side(state, lambda: None, run, solver.stop_search)

    def _offer(self, found: list[Assignment] | None) -> None:
        if found is not None:
            self.best = min(self.best, found, key=self._rank)

    def _rank(self, assignments: list[Assignment]) -> tuple[int, int, int]:
        self._roster.become(assignments)
        changes = changes_between(self._published, assignments)
        return -len(assignments), len(changes), self._roster.objective

"""Annealing in this thread, and CP-SAT on the whole roster or on parts of it in another."""

from random import Random
from time import monotonic

from daywork_scheduling.own.solver.dated.annealer import Annealer
from daywork_scheduling.own.solver.dated.clashes import Clashes
from daywork_scheduling.own.solver.state import SearchState, side_by_side
from daywork_scheduling.world.cost import CostedRoster
from daywork_scheduling.world.problem import RosterProblem

# Sizes count pairs of a person and a shift.
FIRST_SIZE, LEAST_SIZE, MOST_SIZE, GROWTH = 500, 100, 8_000, 1.25
MOST_SIZE_WHOLE = 4_000
SECONDS_A_PART = 0.5
# The first cooling is short, since many rosters are easy. Each later one is longer.
FIRST_SECONDS_A_PLACE, LONGER = 0.001, 3


def search_dated(problem: RosterProblem, state: SearchState) -> None:
    clashes = Clashes(problem)
    annealer = Annealer(problem, clashes)
    # This comes before CP-SAT is even loaded, and whatever the time, so there is always a roster.
    annealer.first_fit()
    state.offer(annealer.assignments(), annealer.objective)
    seconds = FIRST_SECONDS_A_PLACE * (20 + problem.places)
    annealer.anneal(state, min(seconds, state.seconds_left / 8))
    if not state.seconds_left:
        return

    def keep_annealing() -> None:
        length = seconds
        while left := state.seconds_left:
            length *= LONGER
            annealer.anneal(state, left if left < 2 * length else length)

    exact = _Exact(problem, clashes, state)
    side_by_side(state, keep_annealing, exact.run, exact.solver.stop_search)


class _Exact:
    def __init__(self, problem: RosterProblem, clashes: Clashes, state: SearchState) -> None:
        from daywork_scheduling.own.solver.dated.model import new_solver

        self._problem, self._clashes, self._state = problem, clashes, state
        self._roster, self._rng = CostedRoster(problem), Random(0)
        self.solver = new_solver(1)

    def run(self) -> None:
        problem, state, rng = self._problem, self._state, self._rng
        staff, days = range(len(problem.employees)), range(len(problem.calendar))
        whole = len(staff) * len(problem.shifts)
        # The share of the people in a part, to the power that is each key, sets its days.
        sizes = dict.fromkeys((0.0, 0.5, 1.0), float(FIRST_SIZE))
        turn = 1.0
        self._cover(state.seconds_left / 2)
        while state.seconds_left:
            if whole <= MOST_SIZE_WHOLE:
                self._solve(list(staff), days, turn, is_whole=True)
            until = monotonic() + 2 * turn
            while state.seconds_left and monotonic() < until:
                shape, size = rng.choice(list(sizes.items()))
                part = min(1, size / whole)
                count = min(len(staff), max(3, round(len(staff) * part**shape)))
                length = min(len(days), max(2, round(len(days) * part * len(staff) / count)))
                first = rng.randrange(len(days) - length + 1)
                proven = self._solve(rng.sample(staff, count), days[first : first + length])
                size *= GROWTH if proven else 1 / GROWTH
                sizes[shape] = min(MOST_SIZE, max(LEAST_SIZE, size))
            turn *= 2

    def _cover(self, seconds: float) -> None:
        """Fills what it can, week by week, at any soft cost, which annealing then brings down.

        Fitting one more shift into everyone's weekly hours can take many changes at once.
        """
        from daywork_scheduling.own.solver.dated.model import PartModel, total

        problem, state, roster = self._problem, self._state, self._roster
        until, fullest, everyone = monotonic() + seconds, state.assignments, range(len(roster.rows))
        roster.become(fullest)
        weeks = {problem.calendar.weeks[s.day] for s in roster.shifts if roster.is_open(s)}
        for left, week in enumerate(sorted(weeks, key=min)):
            if len(state.assignments) > len(fullest):
                fullest = state.assignments
            if not state.seconds_left or monotonic() > until:
                break
            part = PartModel(problem, self._clashes, fullest, everyone, week)
            share = monotonic() + (until - monotonic()) / (len(weeks) - left)
            found, _ = part.minimise(total(list(part.short.values())), self.solver, share)
            if found and len(found) > len(fullest):
                state.alternatives.append(fullest := found)

    def _solve(
        self,
        people: list[int],
        days: range,
        seconds: float = SECONDS_A_PART,
        is_whole: bool = False,
    ) -> bool:
        from daywork_scheduling.own.solver.dated.model import PartModel

        state = self._state
        part = PartModel(self._problem, self._clashes, state.assignments, set(people), days)
        until = monotonic() + min(seconds, state.seconds_left)
        found, proven = part.minimise(part.cost, self.solver, until)
        if found is not None:
            self._roster.become(found)
            state.offer(found, self._roster.objective, is_whole and proven)
        return proven

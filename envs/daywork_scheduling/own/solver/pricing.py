"""Finds rosters under the benchmark's rules by putting a price on each shift.

Employees affect each other only through cover. So each in turn takes the legal line that pays
best, and after each sweep a shift that is short of people pays more. A shift also pays more or less
at once as others leave or join it. That term, the penalty, grows over a round until the
roster settles. This is the alternating direction method of multipliers, used as a heuristic.
"""

from collections.abc import Iterator

import numpy as np

from daywork_scheduling.own.solver.lines import OFF, Floats, Line, LineFinder
from daywork_scheduling.own.solver.state import SearchState
from daywork_scheduling.world.cost import request_costs
from daywork_scheduling.world.problem import Assignment, RosterProblem

FIRST_SWEEPS, MOST_SWEEPS = 30, 600
# Each round draws its settings from these ranges, since no one choice suits every instance.
FIRST_PENALTY, LAST_PENALTY, FIRST_RATE, TREND_RATE = (1, 3), (5, 15), (0.1, 0.4), (0.05, 0.6)
LAST_RATE = 0.03
TREND_MEMORY = 0.9
SURCHARGE_RATE = 0.3
NOISE = 0.1
ENTRY_PENALTIES = (3, 10, 30, 100, 300)


class ShiftPricing:
    def __init__(self, problem: RosterProblem, state: SearchState) -> None:
        self._problem, self._state = problem, state
        days, staff = len(problem.calendar), len(problem.employees)
        self._days = np.arange(days)
        self._types = len(problem.shifts) // days
        by_shift = np.array([(s.headcount, s.demand, s.surplus_cost) for s in problem.shifts])
        self._needed, self._under, self._over = by_shift.T.reshape(3, days, -1).astype(float)
        requests = np.zeros((staff, len(problem.shifts)))
        for pair, cost in request_costs(problem).items():
            requests[pair] = cost
        self._requests = requests.reshape(staff, days, -1)
        self._all_on_requests = sum(problem.on_requests.values())
        # Steps are in hundredths of what a missing person costs, whatever the instance's scale.
        self._unit = float(self._under[self._needed * self._under > 0].mean()) / 100
        self._rng = np.random.default_rng(0)
        # Indexed by a line, it gives that line as day by type. OFF picks the last row.
        self._one_hot = np.eye(self._types + 1, self._types)
        self._finders: dict[int, LineFinder] = {}
        self._lines = np.full((staff, days), OFF)
        self._working = np.zeros_like(self._needed)
        self._prices = np.zeros_like(self._needed)
        # What each employee is charged for a type of shift, to keep within their maximum of it.
        self._surcharges = np.zeros((staff, self._types))

    def add_employee(self, index: int, finder: LineFinder) -> bool:
        """Whether a first legal line was found for the employee."""
        if not finder.is_practical:
            return False
        self._finders[index] = finder
        return any(self._reassign(index, each * self._unit, True) for each in ENTRY_PENALTIES)

    def place(self, index: int, assignments: list[Assignment]) -> None:
        line = np.full_like(self._days, OFF)
        for _, shift in assignments:
            line[shift.day] = shift.index % self._types
        self._working += self._one_hot[line] - self._one_hot[self._lines[index]]
        self._lines[index] = line

    def run(self) -> None:
        sweeps = FIRST_SWEEPS
        while self._state.seconds_left and self._finders:
            self._round(sweeps)
            sweeps = min(MOST_SWEEPS, 2 * sweeps)

    def _round(self, sweeps: int) -> None:
        state, rng = self._state, self._rng
        ranges = FIRST_PENALTY, LAST_PENALTY, FIRST_RATE, TREND_RATE
        first, last, rate, trend_rate = (np.exp(rng.uniform(*np.log(each))) for each in ranges)
        seconds, trend = state.seconds_left, np.zeros_like(self._prices)
        best, best_lines = float("inf"), self._lines
        for sweep in range(sweeps):
            if not (left := state.seconds_left):
                break
            # Near the deadline the schedule follows the clock, so that the round still ends.
            done = max(sweep / sweeps, 1 - left / seconds)
            penalty = self._unit * first * (last / first) ** done
            for index in rng.permutation(list(self._finders)):
                if state.seconds_left:
                    self._reassign(index, penalty)
            # Prices move by less as the round goes on, but a lasting shortage moves them fast.
            shortage = self._needed - self._working
            trend += (1 - TREND_MEMORY) * (shortage - trend)
            push = rate * (LAST_RATE / rate) ** done * shortage
            push += trend_rate * trend * np.minimum(1, np.abs(trend))
            self._prices = self._bounded(self._prices + penalty * push)
            if (objective := self.objective()) < best:
                best, best_lines = objective, self._lines.copy()
                state.offer(self.assignments(best_lines), objective)
        state.alternatives.append(list(self.assignments(best_lines)))

    def _bounded(self, prices: Floats) -> Floats:
        bounded: Floats = np.minimum(np.maximum(prices, -self._over), self._under)
        return bounded

    def _reassign(self, index: int, penalty: float, is_new: bool = False) -> bool:
        """Moves the employee to a better line at the current prices, if one is found."""
        held = self._one_hot[self._lines[index]]
        shortage = self._needed - self._working + held
        pay = self._bounded(self._prices + penalty * (shortage - 0.5))
        costs = self._requests[index] - pay + NOISE * self._unit * self._rng.random(pay.shape)
        line = self._within_maxima(index, costs, penalty)
        if line is None:
            return False
        change = self._one_hot[line] - held
        if is_new or (costs * change).sum() < 0:
            self._lines[index] = line
            self._working += change
        return True

    def _within_maxima(self, index: int, costs: Floats, step: float) -> Line | None:
        finder, surcharges = self._finders[index], self._surcharges[index]
        costs = costs + surcharges
        line = finder.cheapest(costs)
        if line is not None:
            excess = self._excess(line, finder)
            surcharges += (
                SURCHARGE_RATE * step * np.clip(excess / np.maximum(finder.most, 1), -1, 1)
            )
            np.maximum(surcharges, 0, out=surcharges)
        while (
            line is not None and (overused := np.flatnonzero(self._excess(line, finder) > 0)).size
        ):
            # Only the type's best days stay on offer, so it cannot be overused again.
            for kind in overused:
                days = np.flatnonzero(line == kind)
                kept = days[np.argsort(costs[days, kind])[: finder.most[kind]]]
                withdrawn = np.full(len(line), np.inf)
                withdrawn[kept] = 0
                costs[:, kind] += withdrawn
            line = finder.cheapest(costs)
        return line

    def _excess(self, line: Line, finder: LineFinder) -> Line:
        excess: Line = np.bincount(line + 1, minlength=self._types + 1)[1:] - finder.most
        return excess

    def objective(self) -> int:
        """The objective of `world.cost`, on whole arrays, since it is needed after each sweep."""
        staff, days = np.nonzero(self._lines != OFF)
        shortage = self._needed - self._working
        cover = np.where(shortage > 0, self._under, -self._over) * shortage
        requests = self._requests[staff, days, self._lines[staff, days]]
        return self._all_on_requests + round(float(cover.sum() + requests.sum()))

    def assignments(self, lines: Line | None = None) -> Iterator[Assignment]:
        shifts = self._problem.shifts
        for index, line in enumerate((self._lines if lines is None else lines).tolist()):
            for day, kind in enumerate(line):
                if kind != OFF:
                    yield index, shifts[day * self._types + kind]

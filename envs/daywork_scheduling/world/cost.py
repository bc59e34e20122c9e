"""What an instance's roster costs: the one objective of `solve`, `check` and an episode.

It is the sum of each shift's `demand` for each person it is short of and `surplus_cost` for each
one too many, the weights of unmet requests, and `soft_rule_cost`. The solvers add up the same terms
over their own variables.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from daywork_scheduling.world.problem import HOUR, Assignment, RosterProblem, Shift
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import EmployeeRow

# Small beside an open place, so that the best roster is also the fullest.
SOFT_COST, SPREAD_HOUR_COST = 5, 1


def soft_rule_cost(violations: Any, uneven_hours: Any) -> Any:
    """Of S2 to S4, and of hours past S1's limit. Takes numbers or a solver's expressions."""
    return SOFT_COST * violations + SPREAD_HOUR_COST * uneven_hours


def request_costs(problem: RosterProblem) -> dict[tuple[int, int], int]:
    """By employee's and shift's index, what holding it adds to the cost of unmet requests."""
    costs = Counter(problem.off_requests)
    costs.subtract(problem.on_requests)
    return dict(costs)


class CostedRoster(Roster):
    """A roster that keeps its objective up to date as well."""

    def __init__(self, problem: RosterProblem, assignments: Iterable[Assignment] = ()) -> None:
        cover = sum(shift.demand * shift.headcount for shift in problem.shifts)
        self.empty_cost = self._cover_and_requests = cover + sum(problem.on_requests.values())
        self._request_costs = request_costs(problem)
        # What places filled and requests granted take off the cost, and the latter if legally so.
        self._saved = self._legally_granted = 0
        super().__init__(problem, assignments)

    @property
    def objective(self) -> int:
        return self._cost(self.most_minutes - self.fewest_minutes - self.problem.max_spread)

    @property
    def legal_objective(self) -> int:
        """`objective`, but with no credit for an assignment that breaks a hard rule."""
        saved_illegally = self._saved - self.covered_demand - self._legally_granted
        return self._cost(self.excess_spread()) + saved_illegally

    def _cost(self, excess_spread: int) -> int:
        uneven_hours = -(-excess_spread // HOUR) if excess_spread > 0 and "S1" in self.rules else 0
        soft: int = soft_rule_cost(self.personal_soft_count(), uneven_hours)
        return self._cover_and_requests + soft

    def assign(self, row: EmployeeRow, shift: Shift) -> None:
        super().assign(row, shift)
        self._count(row, shift, 1)

    def remove(self, row: EmployeeRow, shift: Shift) -> None:
        self._count(row, shift, -1)
        super().remove(row, shift)

    def _count(self, row: EmployeeRow, shift: Shift, sign: int) -> None:
        pair = row.employee.index, shift.index
        needed = len(self.holders[shift]) <= shift.headcount
        cover = -shift.demand if needed else shift.surplus_cost
        self._cover_and_requests += sign * (cover + self._request_costs.get(pair, 0))
        self._saved += sign * (needed * shift.demand + self.problem.on_requests.get(pair, 0))

    def _count_legal(self, row: EmployeeRow, shift: Shift, change: int) -> None:
        super()._count_legal(row, shift, change)
        pair = row.employee.index, shift.index
        self._legally_granted += change * self.problem.on_requests.get(pair, 0)


def unavoidable_cost(problem: RosterProblem) -> int:
    """A lower bound found by counting: places with too few candidates, or too few hours for all."""
    # Sets of employees, as bits.
    free_on = [0] * len(problem.calendar)
    skilled: defaultdict[str | None, int] = defaultdict(int)
    barred: defaultdict[str, int] = defaultdict(int)
    for employee in problem.employees:
        bit = 1 << employee.index
        free_on = [each | bit * on for each, on in zip(free_on, employee.availability, strict=True)]
        for skill in (None, *employee.skills):
            skilled[skill] |= bit
        for period, most in employee.contract.max_shifts.items():
            barred[period] |= bit * (not most)
    needed = [shift for shift in problem.shifts if shift.headcount]
    cost = fillable = 0
    for shift in needed:
        candidates = free_on[shift.day] & skilled[shift.skill] & ~barred[shift.period]
        filled = min(shift.headcount, candidates.bit_count())
        cost += (shift.headcount - filled) * shift.demand
        fillable += filled
    shortest = min(shift.minutes for shift in needed)
    weeks = len({problem.calendar.weeks[shift.day] for shift in needed})
    capacity = sum(
        min(each.contract.max_minutes // shortest, each.max_week_minutes // shortest * weeks)
        for each in problem.employees
    )
    return cost + max(0, fillable - capacity) * min(shift.demand for shift in needed)

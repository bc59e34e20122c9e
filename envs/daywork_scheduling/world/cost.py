"""What an instance's roster costs: the one objective of `solve`, `check` and an episode."""

from collections import defaultdict
from collections.abc import Iterable

from daywork_scheduling.tasks import scoring
from daywork_scheduling.world.problem import HOUR, Assignment, RosterProblem, Shift
from daywork_scheduling.world.roster import EmployeeRow, Roster

# Small beside an open place, so that the best roster is also the fullest.
SOFT_COST, SPREAD_HOUR_COST = 5, 1


class CostedRoster(Roster):
    """A roster that keeps its objective up to date as well."""

    def __init__(self, problem: RosterProblem, assignments: Iterable[Assignment] = ()) -> None:
        self.empty_cost = sum(problem.on_requests.values()) + sum(
            shift.demand * shift.headcount for shift in problem.shifts
        )
        # Credit for places filled and requests granted, and the same from legal assignments only.
        self._filled = self._granted = self._legally_granted = 0
        self._charged = 0
        super().__init__(problem, assignments)

    @property
    def objective(self) -> int:
        spread = self.most_minutes - self.fewest_minutes - self.problem.max_spread
        return self._cost(self._filled + self._granted, spread)

    @property
    def legal_objective(self) -> int:
        """With no credit for an assignment that breaks a hard rule. Else it is `objective`."""
        spread = scoring.excess_spread(self) if "S1" in self.rules else 0
        return self._cost(self.covered_demand + self._legally_granted, spread)

    def _cost(self, credit: int, excess_spread: int) -> int:
        cost = self.empty_cost - credit + self._charged
        if "S1" in self.rules and excess_spread > 0:
            cost += SPREAD_HOUR_COST * -(-excess_spread // HOUR)
        return cost + SOFT_COST * scoring.personal_soft_violations(self)

    def assignments(self) -> list[Assignment]:
        return [(row.employee.index, shift) for shift, rows in self.holders.items() for row in rows]

    def become(self, assignments: Iterable[Assignment]) -> None:
        """Changes only what differs, and drops the news of violations."""
        held, wanted = set(self.assignments()), set(assignments)
        for employee, shift in held - wanted:
            self.remove(self.rows[employee], shift)
        for employee, shift in wanted - held:
            self.assign(self.rows[employee], shift)
        self.take_changes()

    def assign(self, row: EmployeeRow, shift: Shift) -> None:
        super().assign(row, shift)
        self._count(row, shift, 1)

    def remove(self, row: EmployeeRow, shift: Shift) -> None:
        self._count(row, shift, -1)
        super().remove(row, shift)

    def _count(self, row: EmployeeRow, shift: Shift, sign: int) -> None:
        if len(self.holders[shift]) > shift.headcount:
            self._charged += sign * shift.surplus_cost
        else:
            self._filled += sign * shift.demand
        pair = row.employee.index, shift.index
        self._granted += sign * self.problem.on_requests.get(pair, 0)
        self._charged += sign * self.problem.off_requests.get(pair, 0)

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

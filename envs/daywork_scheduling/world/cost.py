"""What an instance's roster costs: the one objective of `solve`, `check` and an episode.

It is the sum of each shift's `demand` for each person it is short of and `surplus_cost` for each
one too many, the weights of unmet requests, `SOFT_COST` for each soft violation, and `SHARE_COSTS`.
The solvers add up the same terms over their own variables.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from operator import mul, sub

from daywork_scheduling.world.problem import HOUR, Assignment, RosterProblem, Share, Shift
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import EmployeeRow

# Small beside an open place, so that the best roster is also the fullest.
SOFT_COST = 5
# Of each hour, night and weekend shift outside someone's fair share.
SHARE_COSTS = (1, 3, 3)


def outside(share: Share, credited: Sequence[int], held: Sequence[int]) -> list[int]:
    """Hours, rounded up, nights and weekend shifts: `credited` under the share, `held` over it."""
    amounts = zip(share, credited, held, (HOUR, 1, 1), strict=True)
    return [
        -(-(max(0, low - least) + max(0, most - high)) // unit)
        for (low, high), least, most, unit in amounts
    ]


def _share_cost(share: Share, credited: Sequence[int], held: Sequence[int]) -> int:
    return sum(map(mul, SHARE_COSTS, outside(share, credited, held)))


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
        # By employee's index, the sum of their shifts' `load`, and what it costs.
        self.loads = [[0, 0, 0] for _ in problem.shares]
        self._unfair = [_share_cost(share, (0, 0, 0), (0, 0, 0)) for share in problem.shares]
        self._unfairness = sum(self._unfair)
        self.empty_cost += self._unfairness
        super().__init__(problem, assignments)

    @property
    def objective(self) -> int:
        return self._cover_and_requests + SOFT_COST * self.personal_soft_count() + self._unfairness

    @property
    def legal_objective(self) -> int:
        """`objective`, but with no credit for an assignment that breaks a hard rule."""
        saved_illegally = self._saved - self.covered_demand - self._legally_granted
        for row in self.illegal_rows if self.loads else ():
            index = row.employee.index
            held = legal = self.loads[index]
            for shift in row.illegal:
                legal = list(map(sub, legal, shift.load))
            cost = _share_cost(self.problem.shares[index], legal, held)
            saved_illegally += cost - self._unfair[index]
        return self.objective + saved_illegally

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
        if self.loads:
            index = row.employee.index
            load = self.loads[index]
            for kind, amount in enumerate(shift.load):
                load[kind] += sign * amount
            cost = _share_cost(self.problem.shares[index], load, load)
            self._unfairness += cost - self._unfair[index]
            self._unfair[index] = cost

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
    on_leave: defaultdict[int, int] = defaultdict(int)
    for employee in problem.employees:
        bit = 1 << employee.index
        free_on = [each | bit * on for each, on in zip(free_on, employee.availability, strict=True)]
        for skill in (None, *employee.skills):
            skilled[skill] |= bit
        for index in employee.into_leave:
            on_leave[index] |= bit
        for period, most in employee.contract.max_shifts.items():
            barred[period] |= bit * (not most)
    needed = [shift for shift in problem.shifts if shift.headcount]
    cost = fillable = 0
    for shift in needed:
        candidates = free_on[shift.day] & skilled[shift.skill] & ~barred[shift.period]
        for skill in shift.also_needs:
            candidates &= skilled[skill]
        candidates &= 0 if shift.minutes > problem.max_day else ~on_leave[shift.index]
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

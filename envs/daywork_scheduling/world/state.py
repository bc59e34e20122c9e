"""What a rule is, and the part of a roster that rules read and report violations to."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from daywork_scheduling.world.problem import Employee, RosterProblem, Shift, by_start, hours

# The rule's id, the employee's index or -1, and a slot of the rule's choosing.
Key = tuple[str, int, int]


@dataclass(slots=True, eq=False)
class EmployeeRow:
    """One employee's line of the roster."""

    employee: Employee
    # Working days only.
    days: dict[int, tuple[Shift, ...]] = field(default_factory=dict)
    minutes: int = 0
    # How many hard violations each shift is part of. The other shifts are legal.
    illegal: dict[Shift, int] = field(default_factory=dict)
    legal_minutes: int = 0

    def holds(self, shift: Shift) -> bool:
        return shift in self.days.get(shift.day, ())

    def shifts(self) -> list[Shift]:
        return sorted((shift for day in self.days.values() for shift in day), key=by_start)


@dataclass(slots=True)
class Violation:
    key: Key
    rule: Rule
    row: EmployeeRow | None
    # It is reported on the first. A hard violation makes them all illegal.
    shifts: tuple[Shift, ...]

    @property
    def employee(self) -> Employee:
        assert self.row, "this violation is the whole roster's"
        return self.row.employee

    @property
    def shift(self) -> Shift:
        return self.shifts[0]

    @property
    def who(self) -> str:
        return self.employee.id

    def __str__(self) -> str:
        return self.rule.describe(self)


class Rule(ABC):
    """One roster's instance of a rule. It reports through `RosterState.judge`."""

    id: ClassVar[str]
    name: ClassVar[str]
    hard: ClassVar[bool] = True
    # What a player is told, with `{spread}`, `{rest}` and the like for the problem's limits.
    wording: ClassVar[str]
    # Whether a step's message lists a violation's shifts. A total's can be hundreds.
    names_shifts: ClassVar[bool] = True

    def __init__(self, problem: RosterProblem) -> None:
        self.problem = problem
        # Standing violations, counted by the roster.
        self.count = 0

    def statement(self) -> str:
        problem = self.problem
        spread, rest = hours(problem.max_spread), hours(problem.min_rest)
        runs = {"run": problem.max_run, "nights": problem.max_nights}
        return self.wording.format(spread=spread, rest=rest, day=hours(problem.max_day), **runs)

    @abstractmethod
    def describe(self, violation: Violation) -> str:
        """One violation in plain words."""

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        """The row has just gained or lost the shift. Judge again only what that can affect."""
        return None

    def close(self, roster: RosterState, row: EmployeeRow) -> None:
        """Judge what cannot be judged until the roster is finished."""
        return None

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        """Whether this assignment breaks the rule whatever else is held."""
        return False


class RosterState:
    def __init__(self, problem: RosterProblem) -> None:
        self.problem = problem
        self.rows = [EmployeeRow(employee) for employee in problem.employees]
        self.most_minutes = self.fewest_minutes = 0
        self.violations: dict[Key, Violation] = {}
        self.hard_count = 0
        self.illegal_rows: dict[EmployeeRow, None] = {}
        # A shift has a place for each person it needs. A legal holder covers one.
        self.covered_places = self.covered_demand = 0
        self._legal_holders: dict[Shift, int] = {}
        self._before: dict[Key, Violation | None] = {}

    def take_changes(self) -> tuple[list[Violation], list[Violation]]:
        """The violations that appeared, and those that went, since the last call."""
        added, removed = [], []
        for key, before in self._before.items():
            now = self.violations.get(key)
            if now and not before:
                added.append(now)
            elif before and not now:
                removed.append(before)
        self._before.clear()
        return added, removed

    def judge(self, rule: Rule, row: EmployeeRow, slot: int, at_fault: Sequence[Shift]) -> None:
        """For rules: flag these shifts, or with none, clear the slot."""
        if at_fault:
            self.flag(rule, row, slot, tuple(at_fault))
        elif rule.count:
            self.clear(rule, row, slot)

    def flag(
        self, rule: Rule, row: EmployeeRow | None, slot: int, shifts: tuple[Shift, ...]
    ) -> None:
        """Record a violation, in place of any that stood there."""
        key = (rule.id, row.employee.index if row else -1, slot)
        if key in self.violations:
            self.clear(rule, row, slot)
        self._before.setdefault(key, None)
        self.violations[key] = violation = Violation(key, rule, row, shifts)
        self._count_violation(violation, 1)

    def clear(self, rule: Rule, row: EmployeeRow | None, slot: int) -> None:
        """Drop a violation, if one stands there."""
        violation = self.violations.pop((rule.id, row.employee.index if row else -1, slot), None)
        if violation:
            self._before.setdefault(violation.key, violation)
            self._count_violation(violation, -1)

    def _count_violation(self, violation: Violation, change: int) -> None:
        violation.rule.count += change
        if not violation.rule.hard:
            return
        self.hard_count += change
        row = violation.row
        if row is None:
            return
        for shift in violation.shifts:
            before = row.illegal.pop(shift, 0)
            if before + change:
                row.illegal[shift] = before + change
            if not before or not before + change:
                self._count_legal(row, shift, -change)
        if row.illegal:
            self.illegal_rows[row] = None
        else:
            self.illegal_rows.pop(row, None)

    def _count_legal(self, row: EmployeeRow, shift: Shift, change: int) -> None:
        row.legal_minutes += change * shift.minutes
        before = self._legal_holders.get(shift, 0)
        after = self._legal_holders[shift] = before + change
        if before <= shift.headcount and after <= shift.headcount:
            self.covered_places += change
            self.covered_demand += change * shift.demand

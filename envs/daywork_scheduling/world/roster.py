"""Who holds which shift, with the violations and totals kept up to date after every move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from daywork_scheduling.world.problem import (
    Assignment,
    Employee,
    RosterProblem,
    Shift,
    by_start,
    with_day,
)
from daywork_scheduling.world.rulebook import RULES
from daywork_scheduling.world.rules import Rule

# The rule's id, the employee's index or -1, and a place of the rule's choosing.
Key = tuple[str, int, int]
K = TypeVar("K")
V = TypeVar("V")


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
    # It is reported on the first. A hard violation spoils them all.
    shifts: tuple[Shift, ...]

    @property
    def employee(self) -> Employee:
        assert self.row, "this violation is the whole roster's"
        return self.row.employee

    @property
    def who(self) -> str:
        return self.employee.id

    def __str__(self) -> str:
        return self.rule.describe(self)


class Handover(NamedTuple):
    """A shift changes hands. With no giver it was open; with no taker it becomes open."""

    shift: Shift
    giver: EmployeeRow | None
    taker: EmployeeRow | None


class Roster:
    """It takes any assignment and judges it. What a player may do is the game's business."""

    def __init__(self, problem: RosterProblem, assignments: Iterable[Assignment] = ()) -> None:
        self.problem = problem
        self.rules = {rule_id: RULES[rule_id](problem) for rule_id in problem.rules}
        self.rows = [EmployeeRow(employee) for employee in problem.employees]
        self.shifts = list(problem.shifts)
        self.holders: dict[Shift, tuple[EmployeeRow, ...]] = {}
        self.violations: dict[Key, Violation] = {}
        self.hard_count = 0
        self.illegal_rows: dict[EmployeeRow, None] = {}
        # A shift has a place for each person it needs. A legal holder covers one.
        self.places = sum(shift.headcount for shift in self.shifts)
        self.demand = sum(shift.demand * shift.headcount for shift in self.shifts)
        self.covered_places = self.covered_demand = 0
        # How many employees work each total of minutes, so that no move scans the staff.
        self.workloads = {0: len(self.rows)}
        self.most_minutes = self.fewest_minutes = 0
        self._legal_holders: dict[Shift, int] = {}
        self._before: dict[Key, Violation | None] = {}
        self._updates = [rule.update for rule in self.rules.values()]
        for employee, shift in assignments:
            self.assign(self.rows[employee], shift)
        self._before.clear()

    def assign(self, row: EmployeeRow, shift: Shift) -> None:
        row.days[shift.day] = (*row.days.get(shift.day, ()), shift)
        others = self.holders.get(shift)
        self.holders[shift] = tuple(sorted((*others, row), key=_by_index)) if others else (row,)
        self._set_minutes(row, row.minutes + shift.minutes)
        self._count_legal(row, shift, 1)
        for update in self._updates:
            update(self, row, shift, True)

    def remove(self, row: EmployeeRow, shift: Shift) -> None:
        _discard(row.days, shift.day, shift)
        _discard(self.holders, shift, row)
        self._set_minutes(row, row.minutes - shift.minutes)
        for update in self._updates:
            update(self, row, shift, False)
        # Only now, when the rules have dropped its violations, does it count as legal.
        self._count_legal(row, shift, -1)

    def carry_out(self, handovers: Sequence[Handover]) -> None:
        for shift, giver, _ in handovers:
            if giver:
                self.remove(giver, shift)
        for shift, _, taker in handovers:
            if taker:
                self.assign(taker, shift)

    def take_back(self, handovers: Sequence[Handover]) -> None:
        self.carry_out([Handover(shift, taker, giver) for shift, giver, taker in handovers])

    def allows(self, row: EmployeeRow, shift: Shift) -> bool:
        """Whether the employee could take the shift with no hard violation."""
        if row.holds(shift):
            return False
        before = self.hard_count
        self.assign(row, shift)
        legal = shift not in row.illegal and self.hard_count == before
        self.remove(row, shift)
        return legal

    def is_open(self, shift: Shift) -> bool:
        return len(self.holders.get(shift, ())) < shift.headcount

    def add_shift(self, shift: Shift) -> None:
        self.shifts.append(shift)
        self.places += shift.headcount
        self.demand += shift.demand * shift.headcount

    def set_unavailable(self, row: EmployeeRow, day: int) -> None:
        """The employee keeps that day's shifts, which are judged again."""
        dropped = [Handover(shift, row, None) for shift in row.days.get(day, ())]
        self.carry_out(dropped)
        availability = with_day(row.employee.availability, day, 0)
        row.employee = replace(row.employee, availability=availability)
        self.take_back(dropped)

    def close(self) -> None:
        """Judge the rules that apply only to a finished roster."""
        for rule in self.rules.values():
            rule.close(self)

    def count(self, rule_id: str) -> int:
        return self.rules[rule_id].count if rule_id in self.rules else 0

    def sorted_violations(self) -> list[Violation]:
        """In an order that does not depend on how the roster came about."""
        return [self.violations[key] for key in sorted(self.violations)]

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

    def flag(
        self, rule: Rule, row: EmployeeRow | None, place: int, shifts: tuple[Shift, ...]
    ) -> None:
        """For rules: record a violation, in place of any that stood there."""
        key = (rule.id, row.employee.index if row else -1, place)
        if key in self.violations:
            self.clear(rule, row, place)
        self._before.setdefault(key, None)
        self.violations[key] = violation = Violation(key, rule, row, shifts)
        self._count_violation(violation, 1)

    def clear(self, rule: Rule, row: EmployeeRow | None, place: int) -> None:
        """For rules: drop a violation, if one stands there."""
        violation = self.violations.pop((rule.id, row.employee.index if row else -1, place), None)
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

    def _set_minutes(self, row: EmployeeRow, minutes: int) -> None:
        workloads, before = self.workloads, row.minutes
        row.minutes = minutes
        workloads[minutes] = workloads.get(minutes, 0) + 1
        if minutes > self.most_minutes:
            self.most_minutes = minutes
        elif minutes < self.fewest_minutes:
            self.fewest_minutes = minutes
        workloads[before] -= 1
        if not workloads[before]:
            del workloads[before]
            if before == self.most_minutes:
                self.most_minutes = max(workloads)
            if before == self.fewest_minutes:
                self.fewest_minutes = min(workloads)


def _by_index(row: EmployeeRow) -> int:
    return row.employee.index


def _discard(groups: dict[K, tuple[V, ...]], key: K, member: V) -> None:
    group = groups.pop(key)
    if len(group) > 1:
        groups[key] = tuple(other for other in group if other is not member)

"""Who holds which shift, with the violations and totals kept up to date after every move."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, TypeVar

from daywork_scheduling.world.contract_rules import MAXIMUM_RULES, MINIMUM_RULES
from daywork_scheduling.world.dated_rules import DATED_ONLY
from daywork_scheduling.world.problem import Assignment, RosterProblem, Shift
from daywork_scheduling.world.rules import HARD_RULES, SOFT_RULES
from daywork_scheduling.world.state import EmployeeRow, RosterState, Rule, Violation

RULES: dict[str, type[Rule]] = {
    rule.id: rule for rule in (*HARD_RULES, *SOFT_RULES, *MAXIMUM_RULES, *MINIMUM_RULES)
} | DATED_ONLY
MOST_LISTED = 2_000
K = TypeVar("K")
V = TypeVar("V")


class Handover(NamedTuple):
    """A shift changes hands. With no giver it was open; with no taker it becomes open."""

    shift: Shift
    giver: EmployeeRow | None
    taker: EmployeeRow | None


class Roster(RosterState):
    """Takes any assignment and judges it. The game decides which moves a player may make."""

    def __init__(self, problem: RosterProblem, assignments: Iterable[Assignment] = ()) -> None:
        super().__init__(problem)
        self.rules = {rule_id: RULES[rule_id](problem) for rule_id in problem.rules}
        self.shifts = list(problem.shifts)
        self.holders: dict[Shift, tuple[EmployeeRow, ...]] = {}
        self.places = problem.places
        self.demand = sum(shift.demand * shift.headcount for shift in self.shifts)
        # How many employees work each total of minutes, so that no move scans the staff.
        self.workloads = {0: len(self.rows)}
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
        row.employee = replace(row.employee, availability=row.employee.with_day(day, 0))
        self.take_back(dropped)

    def close(self, rows: Iterable[EmployeeRow] | None = None) -> None:
        """Judge the rules that apply only to a finished roster."""
        for row in self.rows if rows is None else rows:
            for rule in self.rules.values():
                rule.close(self, row)

    def count(self, rule_id: str) -> int:
        return self.rules[rule_id].count if rule_id in self.rules else 0

    def personal_soft_count(self) -> int:
        """Soft violations other than S1, which is the whole roster's."""
        return len(self.violations) - self.hard_count - self.count("S1")

    def excess_spread(self) -> int:
        """Minutes past S1's limit. Illegal shifts count towards the most hours, not the fewest."""
        fewest = self.fewest_minutes
        for row in self.illegal_rows:
            fewest = min(fewest, row.legal_minutes)
        excess = self.most_minutes - fewest - self.problem.max_spread
        return excess if excess > 0 else 0

    def assignments(self) -> list[Assignment]:
        return [(row.employee.index, shift) for shift, rows in self.holders.items() for row in rows]

    def become(self, assignments: Iterable[Assignment]) -> None:
        """Changes only what differs, and leaves nothing for `take_changes`."""
        held, wanted = set(self.assignments()), set(assignments)
        for employee, shift in held - wanted:
            self.remove(self.rows[employee], shift)
        for employee, shift in wanted - held:
            self.assign(self.rows[employee], shift)
        self._before.clear()

    def sorted_violations(self) -> list[Violation]:
        """In an order that does not depend on how the roster came about."""
        return [self.violations[key] for key in sorted(self.violations)]

    def listed_violations(self) -> list[Violation]:
        """Those a player is shown: all, or past `MOST_LISTED` the oldest, hard ones first."""
        if len(self.violations) <= MOST_LISTED:
            return self.sorted_violations()
        standing = self.violations.values()
        hard = list(islice((v for v in standing if v.rule.hard), min(self.hard_count, MOST_LISTED)))
        return [*hard, *islice((v for v in standing if not v.rule.hard), MOST_LISTED - len(hard))]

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

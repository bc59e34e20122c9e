"""The rules. Each follows the roster move by move, and can state itself to CP-SAT.

Adding a shift never lessens the number of violations of any rule here but S1. Scoring relies on it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from itertools import chain
from typing import TYPE_CHECKING, ClassVar

from daywork_scheduling.world.problem import DAY, Employee, RosterProblem, Shift, by_start, hours

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from daywork_scheduling.own.solver.formulation import Formulation
    from daywork_scheduling.world.roster import EmployeeRow, Roster, Violation


class Rule(ABC):
    """One roster's instance of a rule. It reports through `Roster.flag` and `Roster.clear`."""

    id: ClassVar[str]
    name: ClassVar[str]
    hard: ClassVar[bool]
    # Whether news of a violation lists its shifts. Those of a total can be hundreds.
    names_shifts: ClassVar[bool] = True

    def __init__(self, problem: RosterProblem) -> None:
        self.problem = problem
        # Standing violations, counted by the roster.
        self.count = 0

    @abstractmethod
    def statement(self) -> str:
        """The rule as a player is told it."""

    @abstractmethod
    def describe(self, violation: Violation) -> str:
        """One violation in plain words."""

    @abstractmethod
    def update(self, roster: Roster, row: EmployeeRow, shift: Shift, held: bool) -> None:
        """The row has just gained or lost the shift. Judge again only what that can affect."""

    @abstractmethod
    def constrain(self, formulation: Formulation) -> None:
        """Call `Formulation.require` once for each violation that could occur."""

    def close(self, roster: Roster) -> None:
        """Judge what cannot be judged until the roster is finished."""
        return None

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        """Whether this assignment breaks the rule whatever else is held."""
        return False


class AssignmentRule(Rule):
    """A rule that looks at one assignment at a time, through `forbids`."""

    def update(self, roster: Roster, row: EmployeeRow, shift: Shift, held: bool) -> None:
        if not self.forbids(row.employee, shift):
            return
        if held:
            roster.flag(self, row, shift.index, (shift,))
        else:
            roster.clear(self, row, shift.index)

    def constrain(self, formulation: Formulation) -> None:
        for employee, holds in formulation.holds.items():
            for shift, held in holds.items():
                if self.forbids(employee, shift):
                    formulation.require(self, held == 0)


class SpacingRule(Rule):
    """A rule on the gap from one shift's end to a later one's start, which is the one flagged."""

    def __init__(self, problem: RosterProblem, forbidden_gaps: range) -> None:
        super().__init__(problem)
        self._least, self._enough = forbidden_gaps.start, forbidden_gaps.stop
        reach = 1 + -(-self._enough // DAY)
        self._nearby = tuple(range(-reach, reach + 1))

    def _clashes(self, days: Mapping[int, Sequence[Shift]], shift: Shift) -> list[Shift]:
        found = []
        day = shift.day
        for offset in self._nearby:
            if day + offset in days:
                for other in days[day + offset]:
                    later = other.start > shift.start
                    gap = other.start - shift.end if later else shift.start - other.end
                    if self._least <= gap < self._enough and other is not shift:
                        found.append(other)
        return found

    def _earlier_clashes(self, days: Mapping[int, Sequence[Shift]], shift: Shift) -> list[Shift]:
        clashes = sorted(self._clashes(days, shift), key=by_start)
        return [other for other in clashes if by_start(other) < by_start(shift)]

    def update(self, roster: Roster, row: EmployeeRow, shift: Shift, held: bool) -> None:
        if not (held or self.count) or not (clashes := self._clashes(row.days, shift)):
            return
        for judged in (shift, *clashes):
            if row.holds(judged) and (earlier := self._earlier_clashes(row.days, judged)):
                roster.flag(self, row, judged.index, (judged, *earlier))
            else:
                roster.clear(self, row, judged.index)

    def constrain(self, formulation: Formulation) -> None:
        for shift in chain.from_iterable(formulation.shifts_on.values()):
            earlier = self._earlier_clashes(formulation.shifts_on, shift)
            for holds in formulation.holds.values():
                if shift in holds and (rivals := [holds[s] for s in earlier if s in holds]):
                    # Shifts that overlap this one's start overlap each other, so one is the most.
                    room = 1 if self._enough <= 0 else len(rivals)
                    formulation.require(self, room * holds[shift] + sum(rivals) <= room)


class NoOverlap(SpacingRule):
    id, name, hard = "H1", "overlap", True

    def __init__(self, problem: RosterProblem) -> None:
        super().__init__(problem, range(-DAY, 0))

    def statement(self) -> str:
        return "nobody's shifts overlap"

    def describe(self, violation: Violation) -> str:
        who, shifts = violation.who, violation.shifts
        return f"{who}'s {shifts[0].id} overlaps {', '.join(other.id for other in shifts[1:])}"


class HasSkill(AssignmentRule):
    id, name, hard = "H2", "missing_skill", True

    def statement(self) -> str:
        return "the employee has the shift's skill"

    def describe(self, violation: Violation) -> str:
        who, shifts = violation.who, violation.shifts
        return f"{who} lacks the skill {shifts[0].skill} for {shifts[0].id}"

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        return not employee.is_qualified(shift)


class WeeklyHours(Rule):
    """No one shift is to blame, so it spoils all of the employee's shifts in that week."""

    id, name, hard = "H3", "max_hours", True

    def statement(self) -> str:
        return "hours in a week stay within the employee's max"

    def describe(self, violation: Violation) -> str:
        who, shifts = violation.who, violation.shifts
        worked = hours(sum(shift.minutes for shift in shifts))
        first_day = self.problem.calendar.names[self.problem.calendar.weeks[shifts[0].day].start]
        return f"{who} works {worked}h in the week from {first_day}, over their max"

    def update(self, roster: Roster, row: EmployeeRow, shift: Shift, held: bool) -> None:
        limit = row.employee.max_week_minutes
        if row.minutes <= limit and not self.count:
            return
        week = self.problem.calendar.weeks[shift.day]
        shifts = [each for day in week if day in row.days for each in row.days[day]]
        if sum([each.minutes for each in shifts]) > limit:
            roster.flag(self, row, week.start, tuple(sorted(shifts, key=by_start, reverse=True)))
        else:
            roster.clear(self, row, week.start)

    def constrain(self, formulation: Formulation) -> None:
        for employee in formulation.holds:
            for week in dict.fromkeys(self.problem.calendar.weeks):
                worked = formulation.minutes(employee, week)
                formulation.require(self, worked <= employee.max_week_minutes)


class IsAvailable(AssignmentRule):
    id, name, hard = "H4", "unavailable", True

    def statement(self) -> str:
        return "the employee is not off on the day the shift starts"

    def describe(self, violation: Violation) -> str:
        who, shifts = violation.who, violation.shifts
        day = self.problem.calendar.names[shifts[0].day]
        return f"{who} is off on {day} but holds {shifts[0].id}"

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        return not employee.is_available(shift)


class EvenHours(Rule):
    id, name, hard = "S1", "uneven_hours", False

    def statement(self) -> str:
        spread = hours(self.problem.max_spread)
        return f"most and fewest total hours differ by at most {spread}, idle staff included"

    def describe(self, violation: Violation) -> str:
        return f"most and fewest hours differ by more than {hours(self.problem.max_spread)}"

    def update(self, roster: Roster, row: EmployeeRow, shift: Shift, held: bool) -> None:
        uneven = roster.most_minutes - roster.fewest_minutes > self.problem.max_spread
        if uneven and not self.count:
            roster.flag(self, None, 0, ())
        elif self.count and not uneven:
            roster.clear(self, None, 0)

    def constrain(self, formulation: Formulation) -> None:
        days = range(len(self.problem.calendar))
        total = sum(shift.minutes for shift in self.problem.shifts)
        fewest = formulation.model.new_int_var(0, total, "fewest_minutes")
        above = [formulation.minutes(each, days) - fewest for each in formulation.holds]
        formulation.require(
            self,
            *(minutes >= 0 for minutes in above),
            *(minutes <= self.problem.max_spread for minutes in above),
        )


class PreferredPeriod(AssignmentRule):
    id, name, hard = "S2", "not_preferred", False

    def statement(self) -> str:
        return "the shift is in the employee's preferred period"

    def describe(self, violation: Violation) -> str:
        who, shifts = violation.who, violation.shifts
        return f"{who} does not prefer the {shifts[0].period} shift {shifts[0].id}"

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        return not employee.likes(shift)


class EnoughRest(SpacingRule):
    id, name, hard = "S3", "short_rest", False

    def __init__(self, problem: RosterProblem) -> None:
        super().__init__(problem, range(problem.min_rest))

    def statement(self) -> str:
        return f"at least {hours(self.problem.min_rest)}h rest between shifts, across midnight too"

    def describe(self, violation: Violation) -> str:
        who, shifts = violation.who, violation.shifts
        rest = hours(shifts[0].start - shifts[-1].end)
        return f"{who} rests {rest}h between {shifts[-1].id} and {shifts[0].id}"


class ShortRuns(Rule):
    """Each working day past the limit is one violation."""

    id, name, hard = "S4", "long_run", False

    def statement(self) -> str:
        return f"at most {self.problem.max_run} working days in a row"

    def describe(self, violation: Violation) -> str:
        who, shifts = violation.who, violation.shifts
        limit = self.limit(violation.employee)
        return f"{who} works {shifts[0].id} after {limit} working days in a row"

    def limit(self, employee: Employee) -> int:
        return self.problem.max_run

    def update(self, roster: Roster, row: EmployeeRow, shift: Shift, held: bool) -> None:
        days, limit = row.days, self.limit(row.employee)
        if len(days) <= limit and not self.count:
            return
        run = 0
        while run < limit and shift.day - run - 1 in days:
            run += 1
        for day in range(shift.day, shift.day + limit + 1):
            if day > shift.day and day not in days:
                break
            run = run + 1 if day in days else 0
            if run > limit:
                roster.flag(self, row, day, (min(days[day], key=by_start),))
            elif self.count:
                roster.clear(self, row, day)

    def constrain(self, formulation: Formulation) -> None:
        for employee in formulation.holds:
            limit, days = self.limit(employee), len(self.problem.calendar)
            works = [formulation.works(employee, day) for day in range(days)]
            for first in range(days - limit):
                formulation.require(self, sum(works[first : first + limit + 1]) <= limit)

"""Rules H1 to H4 and S1 to S4. Each follows the roster move by move.

Adding a shift never lessens the number of violations of any rule here but S1. Scoring relies on it.
"""

from collections.abc import Mapping, Sequence

from daywork_scheduling.world.problem import DAY, Employee, RosterProblem, Shift, by_start, hours
from daywork_scheduling.world.state import EmployeeRow, RosterState, Rule, Violation


class AssignmentRule(Rule):
    """A rule that looks at one assignment at a time, through `forbids`."""

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        if self.forbids(row.employee, shift):
            roster.judge(self, row, shift.index, (shift,) if held else ())


class SpacingRule(Rule):
    """A rule on the gap from one shift's end to a later one's start, which is the one flagged."""

    def __init__(self, problem: RosterProblem, forbidden_gaps: range) -> None:
        super().__init__(problem)
        self._least, self.enough = forbidden_gaps.start, forbidden_gaps.stop
        reach = 1 + -(-self.enough // DAY)
        self._nearby = tuple(range(-reach, reach + 1))

    def _clashes(self, days: Mapping[int, Sequence[Shift]], shift: Shift) -> list[Shift]:
        found = []
        day = shift.day
        for offset in self._nearby:
            if day + offset in days:
                for other in days[day + offset]:
                    later = other.start > shift.start
                    gap = other.start - shift.end if later else shift.start - other.end
                    if self._least <= gap < self.enough and other is not shift:
                        found.append(other)
        return found and [other for other in found if self._applies(shift, other)]

    def _applies(self, shift: Shift, other: Shift) -> bool:
        return True

    def earlier_clashes(self, days: Mapping[int, Sequence[Shift]], shift: Shift) -> list[Shift]:
        clashes = sorted(self._clashes(days, shift), key=by_start)
        return [other for other in clashes if by_start(other) < by_start(shift)]

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        if not (held or self.count) or not (clashes := self._clashes(row.days, shift)):
            return
        for judged in (shift, *clashes):
            earlier = self.earlier_clashes(row.days, judged) if row.holds(judged) else []
            roster.judge(self, row, judged.index, earlier and [judged, *earlier])


class NoOverlap(SpacingRule):
    id, name, hard = "H1", "overlap", True
    wording = "nobody's shifts overlap"

    def __init__(self, problem: RosterProblem) -> None:
        super().__init__(problem, range(-2 * DAY, 0))

    def describe(self, violation: Violation) -> str:
        others = ", ".join(other.id for other in violation.shifts[1:])
        return f"{violation.who}'s {violation.shift.id} overlaps {others}"


class HasSkill(AssignmentRule):
    id, name, hard = "H2", "missing_skill", True
    wording = "the employee has the shift's skill"

    def describe(self, violation: Violation) -> str:
        shift, has = violation.shift, violation.employee.skills
        lacking = next(each for each in (shift.skill, *shift.also_needs) if each not in has)
        return f"{violation.who} lacks the skill {lacking} for {shift.id}"

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        return not employee.is_qualified(shift)


class WeeklyHours(Rule):
    """No one shift is to blame, so all of the employee's shifts in that week are illegal."""

    id, name, hard = "H3", "max_hours", True
    wording = "hours in a week stay within the employee's max"

    def describe(self, violation: Violation) -> str:
        worked = hours(sum(shift.minutes for shift in violation.shifts))
        calendar = self.problem.calendar
        first_day = calendar.names[calendar.weeks[violation.shift.day].start]
        return f"{violation.who} works {worked}h in the week from {first_day}, over their max"

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        limit = row.employee.max_week_minutes
        if row.minutes <= limit and not self.count:
            return
        week = self.problem.calendar.weeks[shift.day]
        shifts = [each for day in week if day in row.days for each in row.days[day]]
        over = sum([each.minutes for each in shifts]) > limit
        roster.judge(self, row, week.start, sorted(shifts, key=by_start)[::-1] if over else ())


class IsAvailable(AssignmentRule):
    id, name, hard = "H4", "unavailable", True
    wording = "the employee is not off on the day the shift starts"

    def describe(self, violation: Violation) -> str:
        day = self.problem.calendar.names[violation.shift.day]
        return f"{violation.who} is off on {day} but holds {violation.shift.id}"

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        return not employee.is_available(shift)


class EvenHours(Rule):
    id, name, hard = "S1", "uneven_hours", False
    wording = "most and fewest total hours differ by at most {spread}, idle staff included"

    def describe(self, violation: Violation) -> str:
        return f"most and fewest hours differ by more than {hours(self.problem.max_spread)}"

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        uneven = roster.most_minutes - roster.fewest_minutes > self.problem.max_spread
        if uneven and not self.count:
            roster.flag(self, None, 0, ())
        elif self.count and not uneven:
            roster.clear(self, None, 0)


class PreferredPeriod(AssignmentRule):
    id, name, hard = "S2", "not_preferred", False
    wording = "the shift is in the employee's preferred period"

    def describe(self, violation: Violation) -> str:
        shift = violation.shift
        return f"{violation.who} does not prefer the {shift.period} shift {shift.id}"

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        return not employee.likes(shift)


class EnoughRest(SpacingRule):
    id, name, hard = "S3", "short_rest", False
    wording = "at least {rest}h rest between shifts, across midnight too"

    def __init__(self, problem: RosterProblem) -> None:
        super().__init__(problem, range(problem.min_rest))

    def describe(self, violation: Violation) -> str:
        later, earlier = violation.shift, violation.shifts[-1]
        rest = hours(later.start - earlier.end)
        return f"{violation.who} rests {rest}h between {earlier.id} and {later.id}"


class ShortRuns(Rule):
    """Each working day past the limit is one violation."""

    id, name, hard = "S4", "long_run", False
    wording = "at most {run} working days in a row"

    def describe(self, violation: Violation) -> str:
        limit = self.limit(violation.employee)
        return f"{violation.who} works {violation.shift.id} after {limit} working days in a row"

    def limit(self, employee: Employee) -> int:
        return self.problem.max_run

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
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


HARD_RULES = (NoOverlap, HasSkill, WeeklyHours, IsAvailable)
SOFT_RULES = (EvenHours, PreferredPeriod, EnoughRest, ShortRuns)
WEEK_RULES = tuple(rule.id for rule in (*HARD_RULES, *SOFT_RULES))

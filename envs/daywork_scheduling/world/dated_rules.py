"""The rules of a dated roster that generated ones lack. A working day is the shifts of one date."""

from daywork_scheduling.world.problem import Employee, RosterProblem, Shift, by_start, hours
from daywork_scheduling.world.rules import EnoughRest, IsAvailable, ShortRuns
from daywork_scheduling.world.state import EmployeeRow, RosterState, Rule, Violation


class OutsideLeave(IsAvailable):
    wording = "no part of a shift lies in the employee's time off"

    def describe(self, violation: Violation) -> str:
        if violation.employee.availability[violation.shift.day]:
            return f"{violation.who} holds {violation.shift.id}, which runs into their time off"
        return super().describe(violation)


class DailyRest(EnoughRest):
    id, name, hard = "H5", "min_rest", True
    wording = "at least {rest}h rest between shifts that start on different days"

    def _applies(self, shift: Shift, other: Shift) -> bool:
        return shift.day != other.day

    def describe(self, violation: Violation) -> str:
        return f"{super().describe(violation)}, under the {hours(self.problem.min_rest)}h needed"


class DailyHours(Rule):
    id, name = "H6", "max_day_hours"
    wording = "at most {day}h in the shifts that start on one day"

    def describe(self, violation: Violation) -> str:
        worked = hours(sum(shift.minutes for shift in violation.shifts))
        day, most = self.problem.calendar.names[violation.shift.day], hours(self.problem.max_day)
        return f"{violation.who} works {worked}h on {day}, over the {most}h allowed in a day"

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        return shift.minutes > self.problem.max_day

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        that_day = row.days.get(shift.day, ())
        over = sum([each.minutes for each in that_day]) > self.problem.max_day
        roster.judge(self, row, shift.day, sorted(that_day, key=by_start)[::-1] if over else ())


class DaysInARow(ShortRuns):
    id, name, hard = "H7", "max_days_in_a_row", True


class NightsInARow(Rule):
    id, name = "H8", "max_nights_in_a_row"
    wording = "at most {nights} nights in a row"

    def describe(self, violation: Violation) -> str:
        most = self.problem.max_nights
        return f"{violation.who} works {violation.shift.id} after {most} nights in a row"

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        if not shift.is_night:
            return
        most, run = self.problem.max_nights, 0
        for day in range(shift.day - most, shift.day + most + 1):
            nights = [each for each in row.days.get(day, ()) if each.is_night]
            run = run + 1 if nights else 0
            if day >= shift.day:
                roster.judge(self, row, day, [min(nights, key=by_start)] if run > most else ())


class NoSplitDays(Rule):
    """Each shift after the day's first is one violation."""

    id, name, hard = "S3", "short_rest", False
    wording = "one shift a day"

    def describe(self, violation: Violation) -> str:
        later, earlier = violation.shifts
        return f"{violation.who} works {later.id} on the same day as {earlier.id}"

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        that_day = sorted(row.days.get(shift.day, ()), key=by_start)
        if not held:
            roster.judge(self, row, shift.index, ())
        for position, each in enumerate(that_day):
            roster.judge(self, row, each.index, (each, that_day[0]) if position else ())


def can_take(problem: RosterProblem, employee: Employee, shift: Shift) -> bool:
    """Whether the hard rules would let them, if they held nothing else."""
    fits = shift.minutes <= employee.max_week_minutes and shift.minutes <= problem.max_day
    return fits and employee.is_available(shift) and employee.is_qualified(shift)


# The first two stand in for the generated rosters' rules of the same id.
DATED_ONLY: dict[str, type[Rule]] = {
    "dated H4": OutsideLeave,
    "dated S3": NoSplitDays,
    **{rule.id: rule for rule in (DailyRest, DailyHours, DaysInARow, NightsInARow)},
}

"""The hard rules of Curtois and Qu's benchmark, B1 to B9. Its days off are H4.

A maximum makes only the shifts past it illegal. An unfinished roster always falls short of a
minimum, so those are judged when it closes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from daywork_scheduling.world.problem import Employee, RosterProblem, Shift, by_start, hours
from daywork_scheduling.world.rules import ShortRuns
from daywork_scheduling.world.state import EmployeeRow, RosterState, Rule, Violation


class OneShiftADay(Rule):
    id, name = "B1", "two_shifts_a_day"
    wording = "at most one shift a day"

    def describe(self, violation: Violation) -> str:
        shifts = " and ".join(shift.id for shift in violation.shifts)
        return f"{violation.who} has more than one shift in a day: {shifts}"

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        that_day = row.days.get(shift.day, ())
        roster.judge(self, row, shift.day, sorted(that_day, key=by_start) if that_day[1:] else ())


class MayFollow(Rule):
    id, name = "B2", "may_not_follow"
    wording = "no shift on the day after one that it may not follow"

    def describe(self, violation: Violation) -> str:
        later, earlier, *_ = violation.shifts
        return f"{violation.who} has {later.id}, which may not follow {earlier.id}"

    def barred_after(self, shift: Shift) -> frozenset[str]:
        return self.problem.not_followed_by.get(shift.period, frozenset())

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        for later in (shift, *row.days.get(shift.day + 1, ())):
            before = row.days.get(later.day - 1, ()) if row.holds(later) else ()
            barring = [each for each in before if later.period in self.barred_after(each)]
            roster.judge(
                self, row, later.index, barring and [later, *sorted(barring, key=by_start)]
            )


class MostOfAType(Rule):
    id, name, names_shifts = "B3", "max_shifts", False
    wording = "no more shifts of a type than the employee's max"

    def __init__(self, problem: RosterProblem) -> None:
        super().__init__(problem)
        periods = dict.fromkeys(shift.period for shift in problem.shifts)
        self._slots = {period: slot for slot, period in enumerate(periods)}
        self._held: defaultdict[tuple[EmployeeRow, str], set[Shift]] = defaultdict(set)

    def describe(self, violation: Violation) -> str:
        period = violation.shift.period
        most = violation.employee.contract.max_shifts[period]
        worked = most + len(violation.shifts)
        return f"{violation.who} has {worked} of shift {period}, over their max of {most}"

    def forbids(self, employee: Employee, shift: Shift) -> bool:
        return employee.contract.max_shifts.get(shift.period) == 0

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        most = row.employee.contract.max_shifts.get(shift.period)
        if most is not None:
            alike = self._held[row, shift.period]
            alike ^= {shift}
            extra = sorted(alike, key=by_start)[most:] if len(alike) > most else ()
            roster.judge(self, row, self._slots[shift.period], extra)


class MostMinutes(Rule):
    id, name, names_shifts = "B4", "max_total_hours", False
    wording = "total hours stay within the employee's max"

    def describe(self, violation: Violation) -> str:
        most = hours(violation.employee.contract.max_minutes)
        return f"{violation.who} goes over their max of {most}h in all with {violation.shift.id}"

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        excess, extra = row.minutes - row.employee.contract.max_minutes, []
        for day in sorted(row.days, reverse=True) if excess > 0 else ():
            for each in sorted(row.days[day], key=by_start, reverse=True):
                if excess > 0:
                    extra.append(each)
                    excess -= each.minutes
            if excess <= 0:
                break
        roster.judge(self, row, 0, extra[::-1])


class LongestRun(ShortRuns):
    id, name, hard = "B6", "max_run", True
    wording = "no more working days in a row than the employee's max"

    def limit(self, employee: Employee) -> int:
        return employee.contract.max_run


class MostWeekends(Rule):
    id, name, names_shifts = "B9", "max_weekends", False
    wording = "no more weekends than the employee's max, where either day counts"

    def __init__(self, problem: RosterProblem) -> None:
        super().__init__(problem)
        self.weekends = problem.calendar.weekends()
        self._weekend_of = {day: each for each in self.weekends for day in each}

    def describe(self, violation: Violation) -> str:
        most = violation.employee.contract.max_weekends
        worked = most + len({self._weekend_of[shift.day] for shift in violation.shifts})
        return f"{violation.who} works {worked} weekends, over their max of {most}"

    def update(self, roster: RosterState, row: EmployeeRow, shift: Shift, held: bool) -> None:
        if shift.day in self._weekend_of:
            worked = [each for each in self.weekends if each[0] in row.days or each[-1] in row.days]
            extra = worked[row.employee.contract.max_weekends :]
            roster.judge(self, row, 0, _shifts_on(row, (day for each in extra for day in each)))


class FewestMinutes(Rule):
    id, name, names_shifts = "B5", "min_total_hours", False
    wording = "at the end, total hours reach the employee's min"

    def describe(self, violation: Violation) -> str:
        worked = hours(sum(shift.minutes for shift in violation.shifts))
        fewest = hours(violation.employee.contract.min_minutes)
        return f"{violation.who} works {worked}h in all, under their min of {fewest}h"

    def close(self, roster: RosterState, row: EmployeeRow) -> None:
        if row.minutes < row.employee.contract.min_minutes:
            roster.flag(self, row, 0, tuple(row.shifts()))


class ShortestRun(Rule):
    id, name, names_shifts = "B7", "min_run", False
    wording = (
        "at the end, each run of working days reaches the employee's min, "
        "unless it touches the first or last day"
    )

    def describe(self, violation: Violation) -> str:
        first, last = violation.shift, violation.shifts[-1]
        return (
            f"{violation.who} works {_days(last.day - first.day + 1)} in a row from {first.id}, "
            f"under their min of {violation.employee.contract.min_run}"
        )

    def close(self, roster: RosterState, row: EmployeeRow) -> None:
        for run in _runs(row):
            inside = run[0] > 0 and run[-1] < len(self.problem.calendar) - 1
            if inside and len(run) < row.employee.contract.min_run:
                roster.judge(self, row, run[0], _shifts_on(row, run))


class ShortestBreak(Rule):
    id, name, names_shifts = "B8", "min_days_off", False
    wording = "at the end, so does each run of days off"

    def describe(self, violation: Violation) -> str:
        before, after = violation.shift, violation.shifts[-1]
        return (
            f"{violation.who} has {_days(after.day - before.day - 1)} off between {before.id} "
            f"and {after.id}, under their min of {violation.employee.contract.min_days_off}"
        )

    def close(self, roster: RosterState, row: EmployeeRow) -> None:
        for before, after in pairwise(_runs(row)):
            if after[0] - before[-1] - 1 < row.employee.contract.min_days_off:
                roster.judge(self, row, after[0], _shifts_on(row, (before[-1], after[0])))


def _runs(row: EmployeeRow) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(sorted(row.days)), lambda pair: pair[1] - pair[0]):
        yield [day for _, day in run]


def _shifts_on(row: EmployeeRow, days: Iterable[int]) -> list[Shift]:
    return sorted((shift for day in days for shift in row.days.get(day, ())), key=by_start)


def _days(count: int) -> str:
    return "1 day" if count == 1 else f"{count} days"


MAXIMUM_RULES = (OneShiftADay, MayFollow, MostOfAType, MostMinutes, LongestRun, MostWeekends)
MINIMUM_RULES = (FewestMinutes, ShortestRun, ShortestBreak)

"""A rostering problem as plain data. Times are in minutes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from sys import intern
from typing import NamedTuple

HOUR = 60
DAY = 24 * HOUR
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
WEEK, SATURDAY = len(WEEKDAYS), WEEKDAYS.index("Sat")
NO_LIMIT = 10**9


@dataclass(slots=True, eq=False)
class Shift:
    """It belongs to the day it starts on, may run past midnight, and lasts at most a day."""

    index: int
    id: str
    day: int
    period: str
    # Both are counted from the midnight that begins day 0.
    start: int
    end: int
    skill: str | None = None
    demand: int = 1
    headcount: int = 1
    # What each person past the headcount costs, where cover is soft.
    surplus_cost: int = 0
    # More skills that each holder must have.
    also_needs: tuple[str, ...] = ()
    # Minutes of break, which `minutes` leaves out.
    unpaid: int = 0
    # `start` and `end` are elapsed time. These are what the clocks show, if they may change.
    clocks: tuple[int, int] | None = None
    minutes: int = field(init=False)

    def __post_init__(self) -> None:
        self.minutes = self.end - self.start - self.unpaid

    @property
    def on_the_clock(self) -> tuple[int, int]:
        return self.clocks or (self.start, self.end)

    @property
    def skill_text(self) -> str | None:
        return "+".join((self.skill, *self.also_needs)) if self.skill else None

    @property
    def is_night(self) -> bool:
        return self.period == "night"

    @property
    def is_weekend(self) -> bool:
        return self.day % WEEK >= SATURDAY

    @property
    def load(self) -> tuple[int, int, int]:
        """What it adds to each part of a `Share`."""
        return self.minutes, int(self.is_night), int(self.is_weekend)


class Share(NamedTuple):
    """The least and the most that are fair for one employee, over the whole roster."""

    minutes: tuple[int, int]
    nights: tuple[int, int]
    weekend_shifts: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Contract:
    """One employee's limits over the whole roster. Runs are in days."""

    # By period. One that is not listed has no limit.
    max_shifts: Mapping[str, int]
    min_minutes: int
    max_minutes: int
    min_run: int
    max_run: int
    min_days_off: int
    max_weekends: int


NO_CONTRACT = Contract({}, 0, NO_LIMIT, 1, NO_LIMIT, 1, NO_LIMIT)


@dataclass(slots=True, eq=False)
class Employee:
    index: int
    id: str
    name: str
    skills: tuple[str, ...]
    # One 0 or 1 a day.
    availability: tuple[int, ...]
    max_week_minutes: int
    # One, or several as in "morning or evening".
    preferred_period: str | None = None
    contract: Contract = NO_CONTRACT
    # The indices of shifts that start on one of their working days but touch their time off.
    into_leave: frozenset[int] = frozenset()

    def is_qualified(self, shift: Shift) -> bool:
        if shift.also_needs and not all(skill in self.skills for skill in shift.also_needs):
            return False
        return shift.skill is None or shift.skill in self.skills

    def is_available(self, shift: Shift) -> bool:
        return self.availability[shift.day] == 1 and shift.index not in self.into_leave

    def with_day(self, day: int, available: int) -> tuple[int, ...]:
        """Their availability with one day changed."""
        return (*self.availability[:day], available, *self.availability[day + 1 :])

    def likes(self, shift: Shift) -> bool:
        return self.preferred_period is None or shift.period in self.preferred_period


@dataclass(frozen=True, slots=True)
class Calendar:
    """For each day, its name and the days of its week."""

    names: tuple[str, ...]
    weeks: tuple[range, ...]

    def __len__(self) -> int:
        return len(self.names)

    def weekends(self) -> list[range]:
        """The days of each weekend, where day 0 is a Monday."""
        return [range(day, min(day + 2, len(self))) for day in range(SATURDAY, len(self), WEEK)]

    def days_off(self, employee: Employee) -> list[str]:
        return [name for name, on in zip(self.names, employee.availability, strict=True) if not on]


@dataclass(frozen=True, slots=True)
class RosterProblem:
    """Each employee's and shift's `index` is its position here."""

    calendar: Calendar
    employees: tuple[Employee, ...]
    shifts: tuple[Shift, ...]
    # Keys of `roster.RULES`.
    rules: tuple[str, ...]
    max_spread: int = 4 * HOUR
    min_rest: int = 11 * HOUR
    max_run: int = 5
    max_day: int = NO_LIMIT
    max_nights: int = NO_LIMIT
    # One for each employee, in a dated roster.
    shares: tuple[Share, ...] = ()
    # Assignments that must stay, and the first day on which any other can be made.
    fixed: tuple[tuple[int, Shift], ...] = ()
    first_free_day: int = 0
    # Whether a shift takes any number of people.
    soft_cover: bool = False
    # For a period, those that may not be worked on the next day.
    not_followed_by: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # By employee's and shift's index, the cost of not holding it and the cost of holding it.
    on_requests: Mapping[tuple[int, int], int] = field(default_factory=dict)
    off_requests: Mapping[tuple[int, int], int] = field(default_factory=dict)

    @property
    def places(self) -> int:
        return sum(shift.headcount for shift in self.shifts)


# An employee's index, and a shift they hold.
Assignment = tuple[int, Shift]


@lru_cache(maxsize=16)
def calendar_from_monday(days: int) -> Calendar:
    """Days are named `Mon`, `Tue`..., or `Mon1`... `Mon2` when there is more than one week."""
    names, weeks = [], []
    for day in range(days):
        week, weekday = divmod(day, WEEK)
        names.append(WEEKDAYS[weekday] + (str(week + 1) if days > WEEK else ""))
        weeks.append(range(week * WEEK, min(days, (week + 1) * WEEK)))
    return Calendar(tuple(names), tuple(weeks))


def numbered(prefix: str, index: int) -> str:
    """An id such as `emp001`. It is interned, so that thousands of open episodes share it."""
    return intern(f"{prefix}{index + 1:03}")


def hours(minutes: int) -> float:
    """Whole hours stay integers, so that they print without a decimal point."""
    return round(minutes / HOUR, 2) if minutes % HOUR else minutes // HOUR


def by_start(shift: Shift) -> tuple[int, int]:
    return shift.start, shift.index

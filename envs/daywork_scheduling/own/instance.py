"""A caller's own problem, as `reset` takes it: a dated roster, or a benchmark instance."""

import datetime
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple, Self
from unicodedata import normalize
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    RootModel,
    StringConstraints,
    Tag,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from daywork.core.fields import AnyCase
from daywork_scheduling.world.problem import DAY, HOUR, WEEK

MAX_STAFF = 500
MAX_DAYS = 53 * WEEK
MAX_SHIFTS = 15_000
MAX_SHIFTS_A_DAY = 200
MAX_SHIFT_TYPES = 40
MAX_PLACES = 40_000
MAX_REQUESTS = 30_000
MAX_SKILLS = 50
MAX_LABEL_LENGTH = 80
MAX_WEIGHT = 100_000
USUAL_MAX_HOURS = 40

Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LABEL_LENGTH)
]
Clock = Annotated[str, Field(pattern=r"^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$")]
Date = Annotated[datetime.date, Field(ge=datetime.date(1900, 1, 1), lt=datetime.date(3000, 1, 1))]
Weekday = Annotated[Literal["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], AnyCase]
Period = Annotated[Literal["morning", "afternoon", "evening", "night"], AnyCase]
Day = Annotated[int, Field(ge=0, lt=MAX_DAYS)]
Headcount = Annotated[int, Field(ge=0, le=MAX_STAFF)]
Limit = Annotated[int, Field(ge=0, le=10**9)]
Weight = Annotated[int, Field(ge=0, le=MAX_WEIGHT)]


def _weekday_or_date(value: Any, read: ValidatorFunctionWrapHandler) -> Any:
    try:
        return read(value)
    except ValidationError:
        raise ValueError("must be a date as YYYY-MM-DD, or one of Mon to Sun") from None


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Roster(_Model):
    best_known: Limit | None = Field(default=None, description="The objective that scores 1")


def _known_zone(name: str) -> str:
    # These two are files of the machine, so they would not mean the same everywhere.
    if name not in ("localtime", "posixrules"):
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name).key
    raise ValueError("must be a time zone's name, such as Europe/London")


DayOff = Annotated[Weekday | Date, WrapValidator(_weekday_or_date)]
Run = Annotated[int, Field(ge=1, le=MAX_DAYS)]


class Rules(_Model):
    min_rest_hours: float = Field(default=11, ge=0, le=48, description="Between working days")
    max_day_hours: float = Field(default=13, gt=0, le=48, description="Paid, in one working day")
    max_days_in_a_row: Run | None = None
    max_nights_in_a_row: Run | None = None
    week_starts: Weekday = "Mon"
    timezone: Annotated[Label, AfterValidator(_known_zone)] | None = Field(
        default=None, description="With none, the clocks never change"
    )


class HoursOff(_Model):
    day: DayOff
    start: Clock
    end: Clock = Field(description="On the next day, unless it is after `start`")


class Person(_Model):
    name: Label
    skills: list[Label] = Field(default=[], max_length=MAX_SKILLS)
    max_hours: float = Field(default=USUAL_MAX_HOURS, ge=0, le=168, description="In a week")
    unavailable: list[DayOff] = Field(default=[], max_length=MAX_DAYS + WEEK)
    unavailable_hours: list[HoursOff] = Field(default=[], max_length=MAX_DAYS + WEEK)
    preferred: list[Period] = Field(default=[], max_length=4)


class DatedShift(_Model):
    date: Date
    start: Clock
    end: Clock = Field(description="On the next day, unless it is after `start`")
    skill: Label | None = None
    skills: list[Label] = Field(
        default=[], max_length=MAX_SKILLS, description="Each holder needs all, and `skill` too"
    )
    count: Headcount = 1
    name: Label | None = Field(default=None, description="Such as Early")
    break_minutes: int = Field(default=0, ge=0, lt=DAY, description="Unpaid")
    pinned: list[Label] = Field(default=[], max_length=MAX_STAFF, description="Who must hold it")

    @property
    def skill_text(self) -> str:
        """Every skill that it needs, as a plan shows them."""
        return ", ".join(dict.fromkeys(filter(None, (self.skill, *self.skills))))

    @property
    def skill_keys(self) -> frozenset[str]:
        return frozenset(skill_key(each) for each in (self.skill, *self.skills) if each)


class DatedRoster(_Roster):
    """Shifts on real dates, as a workplace keeps them."""

    staff: list[Person] = Field(min_length=1, max_length=MAX_STAFF)
    shifts: list[DatedShift] = Field(min_length=1, max_length=MAX_SHIFTS)
    rules: Rules = Rules()

    def dates(self) -> list[datetime.date]:
        """From the Monday of the first shift's week to the last shift."""
        first, last = min(s.date for s in self.shifts), max(s.date for s in self.shifts)
        monday = first - datetime.timedelta(first.weekday())
        if (last - monday).days >= MAX_DAYS:
            raise ValueError(f"shifts run from {first} to {last}; the most is {MAX_DAYS} days")
        return [monday + datetime.timedelta(day) for day in range((last - monday).days + 1)]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        self.dates()
        names = _distinct("staff", (name_key(person.name) for person in self.staff))
        _check_places(sum(shift.count for shift in self.shifts))
        ((busiest, shifts),) = Counter(shift.date for shift in self.shifts).most_common(1)
        if shifts > MAX_SHIFTS_A_DAY:
            raise ValueError(f"{busiest} has {shifts} shifts; the most is {MAX_SHIFTS_A_DAY}")
        for position, shift in enumerate(self.shifts):
            if fault := _shift_fault(shift, names):
                raise EntryError("shifts", position, fault)
        return self


def _shift_fault(shift: DatedShift, names: set[str]) -> str | None:
    if shift.break_minutes >= clock_length(shift.start, shift.end):
        return f"a break of {shift.break_minutes} minutes leaves nothing of the shift"
    for name in shift.pinned:
        if name_key(name) not in names:
            return f"nobody on the staff is called {name!r}"
    if len(set(map(name_key, shift.pinned))) < len(shift.pinned):
        return "the same person is named twice"
    if len(shift.pinned) > shift.count:
        return f"it names {len(shift.pinned)} people but takes {shift.count}"
    return None


def minutes_of(clock: str) -> int:
    return int(clock[:2]) * HOUR + int(clock[3:])


def clock_length(start: str, end: str) -> int:
    return (minutes_of(end) - minutes_of(start)) % DAY or DAY


class ShiftType(_Model):
    id: Label
    minutes: int = Field(ge=1, le=DAY)
    not_followed_by: list[Label] = Field(default=[], max_length=MAX_SHIFT_TYPES)


class Worker(_Model):
    name: Label
    max_shifts: dict[Label, Limit] = Field(default={}, max_length=MAX_SHIFT_TYPES)
    max_minutes: Limit
    min_minutes: Limit = 0
    max_run: Limit = MAX_DAYS
    min_run: Limit = 1
    min_days_off: Limit = 1
    max_weekends: Limit = MAX_DAYS
    days_off: list[Day] = Field(default=[], max_length=MAX_DAYS)


# These two are arrays in JSON, since a year has tens of thousands.
class Request(NamedTuple):
    name: Label
    day: Day
    shift: Label
    weight: Weight


class Cover(NamedTuple):
    day: Day
    shift: Label
    people: Headcount
    under_weight: Weight
    over_weight: Weight


class BenchmarkRoster(_Roster):
    """Played under H4 and B1 to B9. Day 0 is a Monday, and every day has a shift of each type."""

    days: int = Field(ge=1, le=MAX_DAYS)
    shift_types: list[ShiftType] = Field(min_length=1, max_length=MAX_SHIFT_TYPES)
    staff: list[Worker] = Field(min_length=1, max_length=MAX_STAFF)
    cover: list[Cover] = Field(max_length=MAX_SHIFTS)
    on_requests: list[Request] = Field(default=[], max_length=MAX_REQUESTS)
    off_requests: list[Request] = Field(default=[], max_length=MAX_REQUESTS)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        types = _distinct("shift_types", (each.id for each in self.shift_types))
        names = _distinct("staff", (each.name for each in self.staff))
        _distinct("cover", ((each.day, each.shift) for each in self.cover))
        days = set(range(self.days))
        for position, kind in enumerate(self.shift_types):
            _known("shift_types", position, "shift", kind.not_followed_by, types)
        for position, worker in enumerate(self.staff):
            _known("staff", position, "shift", worker.max_shifts, types)
            _known("staff", position, "day", worker.days_off, days)
        for field in ("cover", "on_requests", "off_requests"):
            for position, entry in enumerate(getattr(self, field)):
                _known(field, position, "day", [entry.day], days)
                _known(field, position, "shift", [entry.shift], types)
                if field != "cover":
                    _known(field, position, "name", [entry.name], names)
        _check_places(sum(each.people for each in self.cover))
        if not any(each.people and each.under_weight for each in self.cover):
            raise ValueError("cover: no shift costs anything when it is short of people")
        return self


def _kind(data: Any) -> str:
    typed = "shift_types" in data if isinstance(data, dict) else isinstance(data, BenchmarkRoster)
    return "benchmark" if typed else "dated"


class RosterInstance(RootModel[DatedRoster | BenchmarkRoster]):
    root: Annotated[
        Annotated[DatedRoster, Tag("dated")] | Annotated[BenchmarkRoster, Tag("benchmark")],
        Discriminator(_kind),
    ]


class EntryError(ValueError):
    """A fault in one entry of a list, which a file's reader can trace to its row."""

    def __init__(self, field: str, position: int, cause: str) -> None:
        super().__init__(f"{field}.{position}: {cause}")
        self.field, self.position, self.cause = field, position, cause


def name_key(name: str) -> str:
    """Names match whatever their letter case, spacing and kind of apostrophe."""
    return " ".join(normalize("NFKC", re.sub("[‘’ʼ`´]", "'", name)).casefold().split())


def skill_key(skill: str) -> str:
    """One word, since the board lists skills with spaces between them."""
    return name_key(skill).removesuffix(".").replace(" ", "_")


def _distinct(field: str, keys: Iterable[Hashable]) -> set[Any]:
    seen = set()
    for position, key in enumerate(keys):
        if key in seen:
            raise EntryError(field, position, f"{key!r} is listed twice")
        seen.add(key)
    return seen


def _known(field: str, position: int, what: str, used: Iterable[Any], known: set[Any]) -> None:
    for each in used:
        if each not in known:
            raise EntryError(field, position, f"there is no {what} {each!r}")


def _check_places(places: int) -> None:
    if not 1 <= places <= MAX_PLACES:
        raise ValueError(f"the shifts need {places} people in all; allowed: 1 to {MAX_PLACES}")

"""Turns a dated roster into the problem that the rules judge."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from zoneinfo import ZoneInfo

from daywork_scheduling.own.instance import (
    DatedRoster,
    DatedShift,
    Person,
    clock_length,
    minutes_of,
    name_key,
    skill_key,
)
from daywork_scheduling.world.problem import (
    DAY,
    HOUR,
    NO_LIMIT,
    WEEK,
    WEEKDAYS,
    Assignment,
    Calendar,
    Employee,
    RosterProblem,
    Shift,
    by_start,
    calendar_from_monday,
    numbered,
)
from daywork_scheduling.world.roster import Roster

OPEN_PLACE_COST = 100
USUAL_RUN = 5
# The hour at which each period ends.
PERIOD_ENDS = ((4, "night"), (12, "morning"), (17, "afternoon"), (21, "evening"), (24, "night"))


def dated_problem(roster: DatedRoster) -> RosterProblem:
    # It needs NumPy, which a server of generated tasks does not load.
    from daywork_scheduling.own.shares import fair_shares

    dates, rules = roster.dates(), roster.rules
    zone = ZoneInfo(rules.timezone) if rules.timezone else datetime.UTC
    shifts = tuple(_shift(n, given, dates[0], zone) for n, given in enumerate(roster.shifts))
    leave = _Leave(dates, shifts)
    problem = RosterProblem(
        _calendar(len(dates), WEEKDAYS.index(rules.week_starts)),
        tuple(_employee(index, person, leave) for index, person in enumerate(roster.staff)),
        shifts,
        (
            *("H1", "H2", "H3", "dated H4", "H5", "H6"),
            *(["H7"] if rules.max_days_in_a_row else []),
            *(["H8"] if rules.max_nights_in_a_row else []),
            *("S2", "dated S3"),
            *([] if rules.max_days_in_a_row else ["S4"]),
        ),
        min_rest=round(rules.min_rest_hours * HOUR),
        max_day=round(rules.max_day_hours * HOUR),
        max_run=rules.max_days_in_a_row or USUAL_RUN,
        max_nights=rules.max_nights_in_a_row or NO_LIMIT,
    )
    worked = {shift.date for shift in roster.shifts}
    contracts = [
        person.max_hours * len(worked.difference(person.unavailable)) / len(worked)
        for person in roster.staff
    ]
    pins = named_in(roster, problem)
    kept = legal_part(Roster(problem), pins) if pins else []
    return replace(problem, shares=fair_shares(problem, contracts), fixed=tuple(kept))


def named_in(roster: DatedRoster, problem: RosterProblem) -> list[Assignment]:
    """Every pin, whether or not the rules allow it."""
    staff = {name_key(person.name): index for index, person in enumerate(roster.staff)}
    pairs = zip(problem.shifts, roster.shifts, strict=True)
    return [(staff[name_key(name)], shift) for shift, given in pairs for name in given.pinned]


def legal_part(roster: Roster, wanted: Iterable[Assignment]) -> list[Assignment]:
    """Adds, earliest first, those that have room and break no hard rule, and returns them."""
    kept = []
    for employee, shift in sorted(wanted, key=lambda each: by_start(each[1])):
        if roster.is_open(shift) and roster.allows(roster.rows[employee], shift):
            roster.assign(roster.rows[employee], shift)
            kept.append((employee, shift))
    return kept


def _calendar(days: int, first_weekday: int) -> Calendar:
    firsts = (day - (day - first_weekday) % WEEK for day in range(days))
    weeks = tuple(range(max(0, first), min(days, first + WEEK)) for first in firsts)
    return Calendar(calendar_from_monday(days).names, weeks)


def _shift(index: int, given: DatedShift, first: datetime.date, zone: datetime.tzinfo) -> Shift:
    # A start of 24:00 is the midnight that ends the date, so it stays the last of that day.
    day, clock = (given.date - first).days, minutes_of(given.start)
    length = clock_length(given.start, given.end)
    clocks = day * DAY + clock, day * DAY + clock + length
    midnight = datetime.datetime.combine(first, datetime.time(), zone)
    start, end = (
        round(((midnight + datetime.timedelta(minutes=at)).timestamp() - midnight.timestamp()) / 60)
        for at in clocks
    )
    # The hour that the clocks skip could leave nothing of a short shift.
    end = max(end, start + given.break_minutes + 1)
    skill, *others = sorted(given.skill_keys) or [""]
    return Shift(
        index,
        numbered("shf", index),
        day,
        _period(clock, length),
        start,
        end,
        skill or None,
        OPEN_PLACE_COST,
        given.count,
        also_needs=tuple(others),
        unpaid=given.break_minutes,
        clocks=clocks,
    )


def _period(clock: int, length: int) -> str:
    """Where most of the shift lies. Of equals, the one that it reaches first."""
    spent: Counter[str] = Counter()
    at = clock
    for midnight in (0, DAY):
        for hour, name in PERIOD_ENDS:
            until = min(midnight + hour * HOUR, clock + length)
            if until > at:
                spent[name] += until - at
                at = until
    return max(spent, key=spent.__getitem__)


def _minutes(first: int, length: int) -> int:
    """A stretch of time, with a bit for each minute."""
    return ((1 << length) - 1) << first


class _Leave:
    def __init__(self, dates: list[datetime.date], shifts: tuple[Shift, ...]) -> None:
        self.dates = dates
        # Time off may run on from the day before the first, and a shift past the last.
        around = (dates[0] + datetime.timedelta(day) for day in range(-1, len(dates) + 1))
        self._names = [(date, WEEKDAYS[date.weekday()]) for date in around]
        self._on_day: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for shift in shifts:
            start, end = shift.on_the_clock
            self._on_day[shift.day].append(
                (shift.index, _minutes(start - shift.day * DAY, end - start))
            )
        self._touching = cache(self._find_touching)

    def _find_touching(self, day: int, off: int) -> list[int]:
        return [index for index, minutes in self._on_day[day] if minutes & off]

    def shifts_into(self, person: Person, availability: tuple[int, ...]) -> frozenset[int]:
        """Those that start on a day they can work, but touch their time off."""
        off = dict.fromkeys(person.unavailable, _minutes(0, DAY))
        for part in person.unavailable_hours:
            stretch = _minutes(minutes_of(part.start), clock_length(part.start, part.end))
            off[part.day] = off.get(part.day, 0) | stretch
        days = [off.get(date, 0) | off.get(weekday, 0) for date, weekday in self._names]  # type: ignore[call-overload]
        found = []
        for day in self._on_day:
            before, today, after = days[day : day + 3]
            if availability[day] and (before or today or after):
                found += self._touching(day, before >> DAY | today | after << DAY)
        return frozenset(found)


def _employee(index: int, person: Person, leave: _Leave) -> Employee:
    off = set(person.unavailable)
    free = tuple(int(d not in off and WEEKDAYS[d.weekday()] not in off) for d in leave.dates)
    return Employee(
        index,
        numbered("emp", index),
        person.name,
        tuple(dict.fromkeys(map(skill_key, person.skills))),
        free,
        round(person.max_hours * HOUR),
        " or ".join(dict.fromkeys(person.preferred)) or None,
        into_leave=leave.shifts_into(person, free),
    )

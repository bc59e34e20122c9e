"""A staff table and a shifts table, from a workbook or a folder."""

import re
from datetime import date, timedelta
from typing import Any

from daywork.core.errors import ProtocolError
from daywork.files.source import Source
from daywork.files.table import Columns, Row
from daywork.files.values import read_weekday
from daywork_scheduling.own.files.entries import checked
from daywork_scheduling.own.instance import MAX_DAYS, USUAL_MAX_HOURS, RosterInstance, name_key
from daywork_scheduling.world.problem import HOUR, SATURDAY, WEEK, WEEKDAYS

NAME_HEADINGS = ("employee", "staff", "person", "employee name", "staff name", "full name", "who")
STAFF: Columns = {
    "name": NAME_HEADINGS,
    "skills": ("skill", "role", "roles", "qualifications"),
    "max_hours": ("max hours per week", "maximum hours", "max hrs", "weekly hours", "hours"),
    "unavailable": ("unavailability", "not available", "days off", "time off", "off"),
    "preferred": ("preference", "preferences", "prefers", "preferred shift", "preferred period"),
}
WHEN: Columns = {
    "date": ("day", "shift date"),
    "start": ("start time", "starts", "from", "begin"),
    "end": ("end time", "ends", "to", "until", "finish"),
    "skill": ("skills", "required skill", "role"),
}
SHIFTS: Columns = {**WHEN, "count": ("headcount", "people", "needed", "staff needed", "number")}
SHIFT_NEEDS = ("date", "start", "end")

_NO_PREFERENCE = {"any", "anyone", "anytime", "any time", "either", "flexible", "no preference"}
_PERIODS = {
    **dict.fromkeys(("morning", "am", "early", "earlies"), "morning"),
    **dict.fromkeys(("afternoon", "pm"), "afternoon"),
    **dict.fromkeys(("evening", "late"), "evening"),
    **dict.fromkeys(("night", "overnight"), "night"),
}
_WEEK_PARTS = {"weekend": WEEKDAYS[SATURDAY:], "weekday": WEEKDAYS[:SATURDAY]}
_AND = re.compile(r"\s+(?:and|or|&)\s+", re.I)
_RANGE = re.compile(r"\s+(?:to|until|through|-)\s+|\s*(?:–|—|\.\.)\s*|(?<=[a-z])-(?=[a-z])", re.I)


def has_shifts(source: Source) -> bool:
    return source.has_table(SHIFTS, SHIFT_NEEDS)


def read_sheets(source: Source) -> RosterInstance:
    shifts = source.table(SHIFTS, SHIFT_NEEDS, "shifts")
    staff = source.table(STAFF, ("name",), "staff")
    for name, rows in (("staff", staff), ("shifts", shifts)):
        if not rows:
            raise ProtocolError(f"{source.path}: the {name} table has no rows")
    data = {
        "staff": [_person(row, source.notes) for row in staff],
        "shifts": [_shift(row) for row in shifts],
    }
    places = {"staff": [row.place for row in staff], "shifts": [row.place for row in shifts]}
    instance = checked(source.path, data, places)
    if unset := sum(not row.has("max_hours") for row in staff):
        source.notes.append(f"{unset} of the staff have no max_hours, so {USUAL_MAX_HOURS} is used")
    return instance


def read_when(row: Row) -> dict[str, Any]:
    """What tells one shift from another, in the shifts table and in a plan."""
    start, end = row.minutes("start"), row.minutes("end")
    plain_end = re.fullmatch(r"([1-9]|1[01])([:.]\d\d)*", row.text("end"))
    if plain_end and end <= start < 13 * HOUR:
        raise row.fault(
            f"end: {row.text('end')!r} could be that afternoon or the next morning; add am or pm"
        )
    any_skill = not row.has("skill") or name_key(row.text("skill")) in _NO_PREFERENCE
    return {
        "date": row.date("date"),
        "start": _clock(start),
        "end": _clock(end),
        "skill": None if any_skill else row.text("skill"),
    }


def _clock(minutes: int) -> str:
    return f"{minutes // HOUR:02}:{minutes % HOUR:02}"


def _shift(row: Row) -> dict[str, Any]:
    if len(row.items("skill")) > 1:
        raise row.fault(f"skill: {row.text('skill')!r} is several; give each skill its own row")
    return read_when(row) | ({"count": row.integer("count")} if row.text("count") else {})


def _person(row: Row, notes: list[str]) -> dict[str, Any]:
    person = {
        "name": row.read("name", str),
        "skills": row.items("skills"),
        "unavailable": list(dict.fromkeys(_unavailable(row, notes))),
        "preferred": _preferred(row),
    }
    return person | (
        {"max_hours": row.number("max_hours", "hours")} if row.has("max_hours") else {}
    )


def _preferred(row: Row) -> list[str]:
    if name_key(row.text("preferred")) in _NO_PREFERENCE:
        return []
    words = name_key(" ".join(row.items("preferred", ",;|/&.\n"))).split()
    periods = []
    for word in words:
        if period := _PERIODS.get(word) or _PERIODS.get(word.removesuffix("s")):
            periods.append(period)
        elif word not in ("and", "or", "shift", "shifts"):
            raise row.fault(f"preferred: {word!r} is not morning, afternoon, evening or night")
    return list(dict.fromkeys(periods))


def _unavailable(row: Row, notes: list[str]) -> list[str | date]:
    days: list[str | date] = []
    for group in row.items("unavailable", ";|\n"):
        # The comma of "March 3, 2027" separates nothing.
        group = re.sub(r",\s*(?=\d{4}(?![\d./-]))", " ", group)
        weekday = None
        for item in filter(None, map(str.strip, _AND.sub(",", group).split(","))):
            found = _days(row, item)
            if isinstance(found[0], date) and found[0].weekday() == weekday:
                notes.append(f"{row.place}: {days.pop()}, {item} is read as a date, not every week")
            days += found
            weekday = read_weekday(item)
    return days


def _days(row: Row, item: str) -> list[str | date]:
    """One or more weekdays, a date, or a range of either."""
    item = re.sub(r"^every\s+", "", item, flags=re.I)
    if part := _WEEK_PARTS.get(item.lower().removesuffix("s")):
        return list(part)
    weekdays = [read_weekday(word) for word in re.split(r"[\s/]+", item)]
    if None not in weekdays:
        return [WEEKDAYS[day] for day in weekdays if day is not None]
    if len(ends := _RANGE.split(item)) == 2:
        first, last = map(read_weekday, ends)
        if first is not None and last is not None:
            return [WEEKDAYS[(first + step) % WEEK] for step in range((last - first) % WEEK + 1)]
        start, stop = (row.date("unavailable", end) for end in ends)
        if not 0 <= (stop - start).days < MAX_DAYS:
            raise row.fault(f"unavailable: {item!r} must run forwards, for at most {MAX_DAYS} days")
        return [start + timedelta(step) for step in range((stop - start).days + 1)]
    # The reader of dates would take the first of several and leave the rest.
    if len(dates := re.findall(r"\d+[./-]\d+[./-]\d+", item)) > 1:
        if dates != item.split():
            raise row.fault(f"unavailable: {item!r}: put ; between dates, or 'to' for a range")
        return [row.date("unavailable", each) for each in dates]
    return [row.date("unavailable", item)]

"""When each person cannot work: from leave, and from availability in a cell or a grid."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from daywork.files.source import Source
from daywork.files.table import Columns, Row, says_something
from daywork.files.values import check_weekday, read_weekday
from daywork_scheduling.own.files.hours import WHOLE_DAY, Hours, clock, read_ends, split_time
from daywork_scheduling.own.files.names import NAME_HEADINGS
from daywork_scheduling.own.files.spans import REASONS, Span, SpanReader, read_weekdays
from daywork_scheduling.world.problem import DAY, HOUR, WEEK, WEEKDAYS

OFF_HEADINGS = (
    *("unavailability", "not available", "days off", "day off", "time off", "off", "leave"),
    *("annual leave", "holiday", "holidays", "vacation", "pto", "absence", "absences", "away"),
    *("cannot work", "can't work", "leave dates", "unavailable dates", "unavailable days"),
)
AVAILABLE_HEADINGS = (
    *("availability", "available days", "days available", "working days", "work days"),
    *("works", "can work"),
)
PERIODS: Columns = {
    "name": NAME_HEADINGS,
    "date": ("dates", "when", "days", *OFF_HEADINGS, "unavailable"),
    "day": ("weekday",),
    "available": AVAILABLE_HEADINGS,
    "from": ("first day", "start", "start date", "date from", "from date", "first", "leave start"),
    "to": (
        *("last day", "end", "end date", "date to", "to date", "until", "last", "finish"),
        "leave end",
    ),
    "back": ("return", "returns", "return date", "back on"),
    "start_time": ("time from",),
    "end_time": ("time to",),
    "time": ("times", "part of day", "am/pm", "half day"),
    "status": ("approved", "approval"),
}

_ALWAYS = {
    *("yes", "y", "true", "1", "✓", "✔", "ok", "any", "all", "available", "always", "flexible"),
    *("all day", "any time", "anytime", "any day", "all days", "full time", "full-time"),
}
_NEVER = {"no", "n", "false", "0", "✗", "✘", "never", "none", "not available", "n/a", "-", "–"}
_EXCEPT = re.compile(r"\b(?:except|but not|not|no|never)\b", re.I)
_REFUSED = {"no", "n", "false", "rejected", "declined", "denied", "cancelled", "canceled"}
_GRANTED = {"", "yes", "y", "true", "approved", "confirmed", "booked", "granted", "taken"}
_UNDECIDED = {"pending", "requested", "submitted"}
# Someone who can work "mornings" or "nights" can work the whole of a usual shift of that kind.
_AVAILABLE_PARTS: dict[str, Hours] = {
    "day": (6 * HOUR, 20 * HOUR),
    "night": (19 * HOUR, DAY + 9 * HOUR),
}


def heading_days(heading: str, reader: SpanReader) -> list[str | date]:
    """The days that a grid's column stands for, if any."""
    day = reader.one_date(heading)
    return [day] if day else [*read_weekdays(heading)] if heading.lower()[:3] != "day" else []


def is_day_heading(heading: str) -> bool:
    with suppress(ValueError):
        return bool(heading_days(heading, SpanReader(date(2000, 1, 1), date(2000, 12, 31))))
    return True


def unavailable(row: Row, column: str, reader: SpanReader) -> list[Span]:
    return row.read(column, reader.spans) if row.has(column) else []


def outside_availability(row: Row, reader: SpanReader) -> list[Span]:
    """What the `available` cell leaves out."""
    if not row.text("available"):
        return []
    if row.text("available").lower() in _NEVER:
        return [Span(day) for day in WEEKDAYS]
    allowed, *excepted = (part.strip(" ,;") for part in _EXCEPT.split(row.text("available")))
    off = [span for part in excepted for span in row.read("available", reader.spans, part)]
    if allowed.lower() in {"", *_ALWAYS}:
        return off
    spans = row.read("available", _for_availability(reader).spans, allowed)
    if len({type(span.day) for span in spans}) > 1 and re.search(r"from|until|onward", allowed):
        raise row.fault("available: give the weekdays here, and the dates away under unavailable")
    return off + _complement(spans, reader)


def from_grid(rows: list[Row], reader: SpanReader, notes: list[str]) -> Iterator[list[Span]]:
    """For each row, the time off that its columns of weekdays or dates show."""
    days = _day_columns(rows, reader)
    marks = {row.others.get(heading, "").lower() for row in rows for heading in days}
    says_no = any(map(_is_no, marks))
    says_yes = any(not _is_no(mark) for mark in marks - {"", "x"})
    for row in rows:
        free: list[Span] = []
        for heading in days:
            cell = Row(row.place, {heading: row.others.get(heading, "")}, None)
            mark = cell.text(heading).lower()
            if mark == "x" and ("" in marks or says_no == says_yes):
                raise cell.fault(f"{heading}: 'x' could mean free or not; write yes or no")
            if not mark and says_no and says_yes:
                raise cell.fault(f"{heading} is empty, among both yes and no; write one of them")
            if mark in _ALWAYS or (mark in ("", "x") and not says_yes):
                free += [Span(day) for day in days[heading]]
            elif mark not in ("", "x") and not _is_no(mark):
                hours = _hours_in(cell, heading, _for_availability(reader))
                free += [Span(day, each) for day in days[heading] for each in hours]
        if days and not free:
            notes.append(f"{row.place}: available on none of {', '.join(days)}")
        shown = [day for each in days.values() for day in each]
        yield [Span(day, gap) for day in shown for gap in _gaps(free, day)]


def period_rows(sheet: Source, name: str) -> list[Row]:
    return sheet.table(
        PERIODS,
        ("name",),
        name,
        refuse=r"half|part|repeat|recur|cancel|except",
        fill_down=("name",),
        also_read=is_day_heading,
    )


def read_leave(rows: list[Row], reader: SpanReader, notes: list[str]) -> Iterator[list[Span]]:
    """For each row of a leave table, its time off."""
    days = _day_columns(rows, reader)
    for row in rows:
        if not _is_granted(row, notes):
            yield []
        elif days:
            yield [span for heading in days for span in _marked(row, heading, days, reader)]
        else:
            yield _period(row, reader)


def read_availability(
    rows: list[Row], reader: SpanReader, notes: list[str], people: list[str]
) -> Iterator[tuple[str, list[Span]]]:
    """Each person's time off. `people` says whose each row is."""
    if _day_columns(rows, reader):
        yield from zip(people, from_grid(rows, reader, notes), strict=True)
        return
    free: defaultdict[str, list[Span]] = defaultdict(list)
    for person, row in zip(people, rows, strict=True):
        mark = (row.text("available") or row.text("status")).lower()
        if not any(map(row.has, ("date", "day", "from"))):
            yield person, outside_availability(row, reader)
        elif _is_no(mark) or re.search("unavail|off|not|leave", row.headings.get("date", ""), re.I):
            yield person, _period(row, reader)
        elif mark in {"", *_ALWAYS}:
            free[person] += _period(row, _for_availability(reader))
        else:
            raise row.fault(f"{mark!r} is not yes or no")
    for person, spans in free.items():
        yield person, _complement(spans, reader)


def as_fields(spans: list[Span], reader: SpanReader) -> dict[str, Any]:
    """`unavailable` and `unavailable_hours`, less the dates that no shift can touch."""
    first, last = reader.first - timedelta(1), reader.last + timedelta(1)
    spans = [s for s in dict.fromkeys(spans) if isinstance(s.day, str) or first <= s.day <= last]
    return {
        "unavailable": [day for day, hours in spans if hours == WHOLE_DAY],
        "unavailable_hours": [
            {"day": day, "start": clock(start), "end": clock(end)}
            for day, (start, end) in spans
            if (start, end) != WHOLE_DAY
        ],
    }


def _for_availability(reader: SpanReader) -> SpanReader:
    return replace(reader, parts={**reader.parts, **_AVAILABLE_PARTS})


def _is_no(mark: str) -> bool:
    return mark in _NEVER or (bool(mark) and not REASONS.sub("", mark).strip())


def _day_columns(rows: list[Row], reader: SpanReader) -> dict[str, list[str | date]]:
    headings = {heading: row for row in reversed(rows) for heading in row.others if heading}
    return {
        heading: row.read("heading", lambda text: heading_days(text, reader), heading)
        for heading, row in headings.items()
        if is_day_heading(heading)
    }


def _hours_in(row: Row, column: str, reader: SpanReader) -> list[Hours]:
    found = []
    for item in row.items(column, ",;/&\n"):
        if not (hours := row.read(column, reader.hours, item.lower().removesuffix(" only"))):
            raise row.fault(f"{column}: {item!r:.100} is not yes, no or hours such as 09:00-17:00")
        found.append(hours)
    return found


def _marked(
    row: Row, heading: str, days: dict[str, list[str | date]], reader: SpanReader
) -> list[Span]:
    """In a grid of leave, any letter or word marks the day as off."""
    mark = row.others.get(heading, "").lower()
    if not says_something(mark) or mark in ("no", "n", "0", "false"):
        return []
    hours = [WHOLE_DAY]
    if not (_is_no(mark) or mark in ("x", "y", "yes", "true", "1", "✓", "h", "l", "s", "v")):
        hours = _hours_in(Row(row.place, {heading: mark}, None), heading, reader)
    return [Span(day, each) for day in days[heading] for each in hours]


def _is_granted(row: Row, notes: list[str]) -> bool:
    status = row.text("status").lower()
    if status in _UNDECIDED:
        notes.append(f"{row.place}: {status} leave is kept free")
    elif status not in _GRANTED | _REFUSED and not _is_no(status):
        raise row.fault(f"status: {status!r:.100} is not approved, pending or declined")
    return status not in _REFUSED


def _period(row: Row, reader: SpanReader) -> list[Span]:
    """One row's days, narrowed to its hours."""
    ends = [row.text("start_time"), row.text("end_time")]
    # `from` and `to` hold dates, or else the hours of the days in another column.
    if row.has("from") and row.read("from", reader.one_date, _day_of(row, "from")):
        spans = _from_to(row, reader)
    else:
        column = "date" if row.has("date") else "day" if row.has("day") else "from"
        if not row.has(column):
            raise row.fault("it names no days; give the columns name, from and to")
        if column != "from" and (row.has("to") or row.has("back")) and not row.has("from"):
            return _period(replace(row, cells={**row.cells, "from": row.text(column)}), reader)
        spans = row.read(column, reader.spans)
        if (
            column == "date"
            and row.has("day")
            and isinstance(first := spans[0].day, date)
            and read_weekday(row.text("day")) is not None
            and len(spans) == 1
        ):
            row.read("day", lambda word: check_weekday(word, first))
        if column == "from" and row.has("to"):
            spans = row.read("to", reader.spans, f"{row.text('from')} to {row.text('to')}")
        elif column != "from" and row.has("from"):
            ends = [row.text("from"), row.text("to")]
    hours = [] if row.text("time").lower() in _NEVER else _hours_in(row, "time", reader)
    if any(ends):
        hours = [row.read("time", lambda _: read_ends(*ends), "-".join(ends))]
    return [Span(span.day, each) for span in spans for each in hours or [span.hours]]


def _day_of(row: Row, column: str) -> str:
    return split_time(row.text(column))[0] or row.text(column)


def _from_to(row: Row, reader: SpanReader) -> list[Span]:
    if row.has("to"):
        return row.read("to", reader.spans, f"{row.text('from')} to {row.text('to')}")
    if row.has("back"):
        spans = row.read("back", reader.spans, f"{row.text('from')} to {row.text('back')}")
        return [span for span in spans if span.day != row.read("back", reader.one_date)]
    if row.text("date") not in ("", "1"):
        raise row.fault("it has a first day but no last; add a column called to")
    return row.read("from", reader.spans)


def _complement(free: list[Span], reader: SpanReader) -> list[Span]:
    days: list[str | date] = [*WEEKDAYS]
    if any(isinstance(span.day, date) for span in free):
        days = [span.day for span in reader.between(reader.first, reader.last)]
    return [Span(day, gap) for day in days for gap in _gaps(free, day)]


def _gaps(free: list[Span], day: str | date) -> Iterator[Hours]:
    """The hours of `day` that no span covers, counting those that began the day before."""
    weekday = day.weekday() if isinstance(day, date) else WEEKDAYS.index(day)
    today = {day, WEEKDAYS[weekday]}
    eve = {WEEKDAYS[(weekday - 1) % WEEK], day - timedelta(1) if isinstance(day, date) else None}
    covered = [span.hours for span in free if span.day in today]
    covered += [(0, span.hours[1] - DAY) for span in free if span.day in eve]
    reached = 0
    for start, end in [*sorted(covered), (DAY, DAY)]:
        if start > reached:
            yield reached, start
        reached = max(reached, end)

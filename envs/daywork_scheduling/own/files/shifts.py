"""The shifts table: dated rows, or a weekly pattern."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from itertools import pairwise
from typing import Any

from daywork.core.errors import ProtocolError
from daywork.files.source import Source
from daywork.files.table import Columns, Row, has_word
from daywork.files.values import check_weekday, read_number, read_time
from daywork_scheduling.own.files.hours import (
    TIME_RANGE,
    Hours,
    clock,
    read_ends,
    read_range,
    split_time,
)
from daywork_scheduling.own.files.names import HOLDER_HEADINGS, Names
from daywork_scheduling.own.files.spans import read_weekdays
from daywork_scheduling.own.instance import MAX_DAYS, MAX_SHIFTS, Rules, name_key, skill_key
from daywork_scheduling.world.problem import DAY, HOUR, WEEK, WEEKDAYS

WHEN: Columns = {
    "date": ("shift date", "start date"),
    "day": ("days", "weekday", "day of week"),
    "start": ("start time", "starts", "from", "begin", "shift start", "time in"),
    "end": ("end time", "ends", "to", "until", "finish", "finish time", "shift end", "time out"),
    "end_date": (),
    "time": ("times", "shift time", "shift times"),
    "shift": ("shift name", "shift type", "duty"),
    "skill": ("skills", "required skill", "required skills", "role", "position", "qualification"),
    "name": HOLDER_HEADINGS,
}
SHIFTS: Columns = {
    **WHEN,
    "count": (
        *("headcount", "people", "needed", "staff needed", "people needed", "number", "required"),
        *("staff required", "number of staff", "qty", "quantity", "places"),
    ),
    "break": (
        *("breaks", "unpaid break", "break minutes", "break mins", "break min", "break hours"),
        *("unpaid break minutes", "unpaid break mins", "lunch", "lunch break", "meal break"),
    ),
}
DATED_NEEDS = (("date", "start", "end"), ("day", "start", "end"))
# The first of these that some header has.
NEEDS = (
    *DATED_NEEDS,
    *((day, hours) for hours in ("time", "shift") for day in ("date", "day")),
    ("start", "end"),
    ("time",),
)
ANY = {"any", "anyone", "anytime", "any time", "either", "flexible", "no preference"}

_CHANGES_THE_ANSWER = (
    r"(?<!\bpaid )break|unpaid|skill|qualif|assign|cancel|status|repeat|recur|headcount|needed|"
    r"required|m(?:in|ax)(?:imum)?\b|staff\b|employee"
)
_SHIFT_NAMES = r"early|late|night|day|long|mid|morning|afternoon|evening|twilight|open|clos|[ap]m\b"
_LONGEST_SHIFT_HOURS = 16
_LONGEST_BREAK_IN_HOURS = 3


def needs_in(source: Source, columns: Columns) -> tuple[str, ...] | None:
    return next((needs for needs in NEEDS if source.has_table(columns, needs)), None)


def shift_rows(source: Source) -> list[Row]:
    return source.table(
        SHIFTS,
        needs_in(source, SHIFTS) or NEEDS[0],
        "shifts",
        refuse=_CHANGES_THE_ANSWER,
        also_read=lambda heading: bool(read_weekdays(heading)),
    )


def with_dates_filled(rows: list[Row]) -> list[Row]:
    """A row with neither a date nor a day takes those above it, as under a merged cell."""
    for above, row in pairwise(rows):
        if (
            not row.text("date")
            and row.text("day") in ("", above.text("day"))
            and not split_time(row.text("start"))[0]
        ):
            row.cells.update(date=above.text("date"), day=above.text("day"))
    return rows


def read_shifts(
    source: Source, rows: list[Row], names: Names, skills: set[str], rules: Rules
) -> list[tuple[Row, dict[str, Any]]]:
    """`skills` are the keys of those that the staff table lists, before slashes split them."""
    if _name_means_the_shift(rows, names):
        for row in rows:
            row.cells["shift"] = row.cells.pop("name", "")
    shifts: list[tuple[Row, dict[str, Any]]] = []
    is_weekly = False
    for row in with_dates_filled(rows):
        shift = _shift(row, names, skills, rules)
        weekly = _weekly_counts(row)
        is_weekly |= weekly is not None
        if weekly is None:
            shifts.append((row, shift | {"date": read_day(row)}))
        else:
            for day in _pattern_dates(source, row):
                if (count := weekly.get(WEEKDAYS[day.weekday()])) is not None:
                    shifts.append((row, shift | count | {"date": day}))
        if len(shifts) > MAX_SHIFTS:
            raise row.fault(f"that makes more than {MAX_SHIFTS} shifts")
    if not is_weekly and (source.start or source.weeks):
        raise ProtocolError(f"{source.path}: --start and --weeks go with weekdays, not dates")
    return shifts


def read_day(row: Row) -> date:
    """From the date, or else the day, or else the start. They must agree."""
    in_start, in_end = (split_time(row.text(column))[0] for column in ("start", "end"))
    if row.text("date") or not (in_start or row.text("day")):
        day = row.date("date")
    else:
        day = row.date("start", in_start) if in_start else row.date("day")
    if row.text("day"):
        row.read("day", partial(check_weekday, day=day))
    if in_start and row.date("start", in_start) != day:
        raise row.fault(f"start: {row.text('start')!r} is not on {day}")
    if ends_on := in_end or row.text("end_date"):
        end = read_hours_of(row)[1]
        if (row.date("end", ends_on) - day).days not in ((end - 1) // DAY, end // DAY):
            raise row.fault(f"end: a shift that starts on {day} at these hours ends on another day")
    return day


def read_hours_of(row: Row) -> Hours:
    if row.text("start") or row.text("end") or {"start", "end"} <= row.headings.keys():
        start, end = (row.read(each, lambda text: split_time(text)[1]) for each in ("start", "end"))
        for column, text in (("start", start), ("end", end)):
            row.read(column, read_time, text)
        try:
            return read_ends(start, end)
        except ValueError as error:
            raise row.fault(str(error)) from None
    if row.text("time") or not (found := TIME_RANGE.search(row.text("shift"))):
        if "time" not in row.headings:
            raise row.fault("the shift has no hours; add the columns start and end")
        return row.read("time", read_range)
    return row.read("shift", read_range, found[0])


def read_skills(row: Row) -> list[str]:
    skills = [] if name_key(row.text("skill")) in ANY else row.items("skill")
    return [part for skill in skills for part in re.split(r" \+ ", skill)]


def _shift(row: Row, names: Names, known_skills: set[str], rules: Rules) -> dict[str, Any]:
    start, end = read_hours_of(row)
    unpaid = _break(row) if row.has("break") else 0
    if end - start - unpaid > max(_LONGEST_SHIFT_HOURS, rules.max_day_hours) * HOUR:
        raise row.fault(
            f"{clock(start)}-{clock(end)} lasts {(end - start) / HOUR:.3g} hours; correct it, "
            "or allow it with max_day_hours in the rules"
        )
    skills = read_skills(row)
    for skill in skills:
        if re.search("/| or ", skill) and skill_key(skill) not in known_skills:
            raise row.fault(
                f"skill: {skill!r} could mean either or both; put a comma between skills that "
                "are all needed, or give those who may take it one skill in common"
            )
    # A column headed "staff" may hold how many, not who.
    counted = "name" if row.text("name").isdecimal() and not names.find(row.text("name")) else ""
    pinned = [] if counted else [names.known(row, name) for name in names.written_in(row)]
    column = "count" if row.text("count") else counted
    return {
        "start": clock(start),
        # Midnight keeps the spelling that it was given.
        "end": "00:00" if end == DAY and "24:" not in "".join(row.cells.values()) else clock(end),
        **({"skill": skills[0]} if len(skills) == 1 else {"skills": skills}),
        "count": row.integer(column) if column else max(len(pinned), 1),
        "name": TIME_RANGE.sub("", row.text("shift")).strip(" ():-") or None,
        "break_minutes": unpaid,
        "pinned": pinned,
    }


def _name_means_the_shift(rows: list[Row], names: Names) -> bool:
    cells = {row.text("name") for row in rows} - {""}
    return (
        name_key(rows[0].headings.get("name", "")) == "name"
        and "shift" not in rows[0].headings
        and all(has_word(cell, rf"(?:{_SHIFT_NAMES})(?:s|e|ing)?\b") for cell in cells)
        and not any(map(names.find, cells))
    )


def _break(row: Row) -> int:
    text = row.text("break").lower().removesuffix("unpaid").strip()
    if text in ("no", "paid"):
        return 0
    if TIME_RANGE.fullmatch(text) and ":" in text:
        start, end = row.read("break", read_range, text)
        return end - start
    heading = row.headings["break"]
    if found := re.fullmatch(r"(\d+) ?(?:m|mins?|minutes?)\.?", text):
        return int(found[1])
    if found := re.fullmatch(r"(\d) ?h(?:r|our)?s? ?(\d\d) ?(?:m|mins?|minutes)?", text):
        return int(found[1]) * HOUR + int(found[2])
    number = row.read("break", partial(read_number, unit="hours"), text)
    in_hours = bool(re.search("[h:]", text)) or has_word(heading, "h(?:ou)?r")
    in_hours |= number <= _LONGEST_BREAK_IN_HOURS and not has_word(heading, "min")
    return round(number * HOUR if in_hours else number)


def _weekly_counts(row: Row) -> dict[str, dict[str, int]] | None:
    """For each weekday of a pattern, what it changes in the shift. None for a dated row."""
    columns = {heading: days for heading in row.others if (days := read_weekdays(heading))}
    written = row.text("date") or row.text("day")
    if not columns:
        return {day: {} for day in read_weekdays(written)} or None
    if written:
        raise row.fault(f"it has both a day and a column {next(iter(columns))}; keep one")
    counts: dict[str, dict[str, int]] = {}
    for heading, days in columns.items():
        cell = Row(row.place, {heading: row.others[heading]}, None)
        if cell.text(heading).lower() in ("x", "y", "yes", "✓"):
            counts |= {day: {} for day in days}
        elif cell.has(heading) and (count := cell.integer(heading)):
            counts |= {day: {"count": count} for day in days}
    return counts


def _pattern_dates(source: Source, row: Row) -> Iterator[date]:
    if not source.start:
        raise row.fault(
            "a weekly pattern needs its first date and its length: --start YYYY-MM-DD --weeks N"
        )
    weeks = 1 if source.weeks is None else source.weeks
    if not 1 <= weeks <= MAX_DAYS // WEEK or source.start.year >= 3000:
        raise ProtocolError(f"--weeks must be 1 to {MAX_DAYS // WEEK}, and --start before 3000")
    return (source.start + timedelta(step) for step in range(weeks * WEEK))

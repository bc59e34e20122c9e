"""The staff table."""

import re
from datetime import timedelta
from typing import Any

from daywork.files.source import Source
from daywork.files.table import Columns, Row, has_word
from daywork_scheduling.own.files import leave
from daywork_scheduling.own.files.names import NAME_HEADINGS
from daywork_scheduling.own.files.shifts import ANY
from daywork_scheduling.own.files.spans import Span, SpanReader
from daywork_scheduling.own.instance import name_key, skill_key
from daywork_scheduling.world.problem import WEEKDAYS

STAFF: Columns = {
    "name": NAME_HEADINGS,
    "skills": ("skill", "role", "roles", "qualifications", "position"),
    "max_hours": (
        *("max hours per week", "maximum hours", "max hrs", "weekly hours", "hours"),
        *("contract hours", "contracted hours", "hours per week", "hours/week", "hrs/week"),
        *("max weekly hours", "max hours/week"),
    ),
    "unavailable": (),
    # Its own column, so that it may stand beside `unavailable`.
    "leave": tuple(heading for heading in leave.OFF_HEADINGS if heading != "leave"),
    "available": leave.AVAILABLE_HEADINGS,
    "first_day": ("start date", "starts", "joins", "available from"),
    "last_day": ("end date", "leaving date", "leaves", "available until"),
    "status": ("active",),
    "preferred": ("preference", "preferences", "prefers", "preferred shift", "preferred period"),
}

_CHANGES_THE_ANSWER = (
    r"(?:leave|holiday|vacation|sick)(?!.*(?:balance|entitle|allowance|left|remaining|pay))|"
    r"(?:un)?availab|absen|off\b|cannot|can t\b|restrict|fte\b|hours\b|hrs\b|skill|qualif|"
    r"m(?:in|ax)(?:imum)? (?:shift|day|night|weekend|rest)|nights?\b|weekends?\b"
)
_A_LIMIT = r"can ?not|can t\b|no\b|not\b|only|off\b|leave|holiday|away|unavail"
_A_TIME = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:days?)?\b|week(?:end|day)|night|"
    r"morning|afternoon|evening|\d+ \d+|\d+\w* (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
)
_AWAY = r"inactive|left|former|terminated|resigned|suspended|no\b|n\b|false|0|(?:on )?leave|sick"
_WORKING = r"active|yes|y\b|true|1|current|employed|full|part|[fp]t\b|perm|temp|casual|bank|student"
_PERIODS = {
    **dict.fromkeys(("morning", "am", "early", "earlies"), ("morning",)),
    **dict.fromkeys(("afternoon", "pm"), ("afternoon",)),
    **dict.fromkeys(("day", "daytime"), ("morning", "afternoon")),
    **dict.fromkeys(("evening", "late"), ("evening",)),
    **dict.fromkeys(("night", "overnight"), ("night",)),
}


def staff_rows(source: Source) -> list[Row]:
    rows = source.table(
        STAFF,
        ("name",),
        "staff",
        refuse=_CHANGES_THE_ANSWER,
        repeatable=("leave", "unavailable", "skills"),
        also_read=leave.is_day_heading,
    )
    for row in rows:
        for heading, cell in row.others.items():
            is_limit = has_word(cell, _A_LIMIT) and has_word(cell, _A_TIME)
            if is_limit and not leave.is_day_heading(heading):
                raise row.fault(
                    f"{heading}: {cell!r:.100} may change the answer, but is not read; "
                    "say it under unavailable or available, and delete it here"
                )
    return rows


def read_person(row: Row, needed: set[str]) -> dict[str, Any]:
    """A slash separates skills, unless a shift needs the whole, as with "A/V"."""
    skills = []
    for skill in row.items("skills"):
        skills += [skill] * (skill_key(skill) in needed) + re.split(r"\s*/\s*| \+ ", skill)
    person = {
        "name": row.read("name", str),
        "skills": list(dict.fromkeys(filter(None, skills))),
        "preferred": _preferred(row),
    }
    return person | (
        {"max_hours": row.number("max_hours", "hours")} if row.has("max_hours") else {}
    )


def time_off(row: Row, reader: SpanReader, notes: list[str]) -> list[Span]:
    spans = leave.unavailable(row, "unavailable", reader) + leave.unavailable(row, "leave", reader)
    spans += leave.outside_availability(row, reader)
    if row.has("first_day") and (first := row.date("first_day")) > reader.first:
        spans += reader.between(reader.first, first - timedelta(1))
    if row.has("last_day") and (last := row.date("last_day")) <= reader.last:
        spans += reader.between(last + timedelta(1), reader.last + timedelta(1))
    status = row.text("status")
    if row.has("status") and has_word(status, _AWAY):
        notes.append(f"{row.place}: given no shifts, since {row.headings['status']} is {status!r}")
        spans += [Span(day) for day in WEEKDAYS]
    elif row.has("status") and not has_word(status, _WORKING):
        raise row.fault(f"status: {status!r:.100} is not active or inactive")
    return spans


def _preferred(row: Row) -> list[str]:
    if name_key(row.text("preferred")) in ANY:
        return []
    periods: list[str] = []
    for word in name_key(" ".join(row.items("preferred", ",;|/&.\n"))).split():
        if found := _PERIODS.get(word) or _PERIODS.get(word.removesuffix("s")):
            periods += found
        elif word not in ("and", "or", "shift", "shifts"):
            raise row.fault(f"preferred: {word!r} is not morning, afternoon, evening or night")
    return list(dict.fromkeys(periods))

"""A dated plan as a grid of people by days: written for a workbook, and read back."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, get_args

from daywork.files.source import Source
from daywork.files.table import Row, says_something
from daywork.files.values import DateOrder
from daywork_scheduling.own.files.hours import TIME_RANGE, read_range
from daywork_scheduling.own.files.leave import heading_days, is_day_heading
from daywork_scheduling.own.files.names import NAME_HEADINGS, Names
from daywork_scheduling.own.files.spans import REASONS, SpanReader
from daywork_scheduling.own.instance import (
    DatedRoster,
    DatedShift,
    clock_length,
    minutes_of,
    name_key,
    skill_key,
)
from daywork_scheduling.world.problem import HOUR, WEEKDAYS, by_start
from daywork_scheduling.world.roster import Roster

_COLUMNS = {"name": NAME_HEADINGS, "hours": ("total", "total hours")}
_OPEN = "(open)"
_FREE = {"rest", "rest day", "day", "do", "rdo", "free", "x", "/"}


def plan_grid(given: DatedRoster, roster: Roster) -> list[list[Any]]:
    """A row for each person with their paid hours, and one for the open places."""
    first, last = _first_and_last(given)
    dates = [first + timedelta(step) for step in range((last - first).days + 1)]
    cells: defaultdict[tuple[str | None, date], list[str]] = defaultdict(list)
    for shift in sorted(roster.shifts, key=by_start):
        dated, holders = given.shifts[shift.index], roster.holders.get(shift, ())
        for row in holders:
            cells[row.employee.name, dated.date].append(_label(dated))
        if (short := shift.headcount - len(holders)) > 0:
            cells[None, dated.date].append(_label(dated) + f" ×{short}" * (short > 1))
    grid: list[list[Any]] = [["name", *dates, "hours"]]
    for person, row in zip(given.staff, roster.rows, strict=True):
        off = set(person.unavailable)
        days = [
            "\n".join(cells.get((person.name, day), ()))
            or ("off" if off & {day, WEEKDAYS[day.weekday()]} else None)
            for day in dates
        ]
        grid.append([person.name, *days, round(row.minutes / HOUR, 2)])
    if any(name is None for name, _ in cells):
        grid.append([_OPEN, *("\n".join(cells.get((None, day), ())) or None for day in dates)])
    return grid


def is_grid(sheet: Source) -> bool:
    """Whether a top row has `name`, or an empty corner, and then days. A corner becomes `name`."""
    headings = {"name", *NAME_HEADINGS}
    for grid in sheet.grids:
        top = [cells for cells in grid.cells if any(cells)][:10]
        dated = [cells for cells in top if any(map(is_day_heading, cells[1:10]))]
        if any(headings & set(map(name_key, cells)) for cells in dated):
            return True
        if corners := [cells for cells in dated if not cells[0]]:
            corners[-1][0] = "name"
            return True
    return False


def read_grid(
    given: DatedRoster, sheet: Source, names: Names
) -> Iterator[tuple[Row, str, list[int]]]:
    """Each name as written, with the positions of the shifts that one of its entries may mean."""
    rows = sheet.table(_COLUMNS, ("name",), "grid", also_read=is_day_heading, fill_down=("name",))
    on_day: defaultdict[date, dict[int, DatedShift]] = defaultdict(dict)
    for position, shift in enumerate(given.shifts):
        on_day[shift.date][position] = shift
    skills = {person.name: set(map(skill_key, person.skills)) for person in given.staff}
    days = _dates_of_columns(given, rows)
    for row in rows:
        if not row.text("name") and not any(row.others.values()):
            continue
        if not row.text("name") and all(map(is_day_heading, filter(None, row.others.values()))):
            continue
        row.read("name", str)
        for name in names.written_in(row):
            held = skills.get(names.find(name) or "", set())
            for heading, cell in row.others.items():
                if heading not in days:
                    if TIME_RANGE.fullmatch(cell) or re.search(r"\d:\d\d-\d", cell):
                        raise row.fault(f"{cell!r:.100} is under {heading!r}, which is not a date")
                    continue
                at = replace(row, place=f"{row.place}, {days[heading]}")
                found = [_meant(at, each, on_day[days[heading]], held) for each in _entries(cell)]
                # A shift's name on one line and its hours on the next are one entry.
                for position, meant in enumerate(found):
                    if meant and meant not in found[:position]:
                        yield at, name, meant


def _first_and_last(given: DatedRoster) -> tuple[date, date]:
    dates = [shift.date for shift in given.shifts]
    return min(dates), max(dates)


def _label(shift: DatedShift) -> str:
    skills = shift.skill_text and f"({shift.skill_text})"
    return " ".join(" ".join([shift.name or "", f"{shift.start}-{shift.end}", skills]).split())


def _dates_of_columns(given: DatedRoster, rows: list[Row]) -> dict[str, date]:
    if not rows:
        return {}
    row, reader = rows[0], SpanReader(*_first_and_last(given), rows[0].date_order)
    headings = [each for each in {h: 0 for r in rows for h in r.others} if is_day_heading(each)]
    fitting = []
    for order in () if reader.order else get_args(DateOrder):
        with suppress(ValueError):
            dates = filter(None, map(replace(reader, order=order).one_date, headings))
            if all(reader.first <= day <= reader.last for day in dates):
                fitting.append(order)
    reader = replace(reader, order=fitting[0]) if len(fitting) == 1 else reader
    every = [span.day for span in reader.between(reader.first, reader.last)]
    days = {}
    for heading in headings:
        meant = row.read("heading", lambda text: heading_days(text, reader), heading)
        meant = [
            d for d in every if isinstance(d, date) and WEEKDAYS[d.weekday()] in meant
        ] or meant
        if len(meant) > 1:
            raise row.fault(f"the heading {heading!r} fits several days; write its date")
        if isinstance(meant[0], date):
            days[heading] = meant[0]
    return days


def _entries(cell: str) -> Iterator[str]:
    for line in filter(None, map(str.strip, cell.split("\n"))):
        if len(TIME_RANGE.findall(line)) == 1 or REASONS.fullmatch(line.lower()):
            yield line
        else:
            yield from filter(None, map(str.strip, re.split(r"[,;/+&](?![^(]*\))", line)))


def _meant(row: Row, entry: str, shifts: dict[int, DatedShift], held: set[str]) -> list[int]:
    """Empty for a day off. Hours, a name and skills must all fit, where they are given."""
    key = name_key(entry)
    if exact := [at for at, shift in shifts.items() if name_key(_label(shift)) == key]:
        return exact
    if hours := TIME_RANGE.search(key):
        start, end = row.read("hours", read_range, hours[0])
        key = key.replace(hours[0], " ")
        shifts = {
            at: shift
            for at, shift in shifts.items()
            if (minutes_of(shift.start), clock_length(shift.start, shift.end))
            == (start, end - start)
        }
    words = set(re.findall(r"\w+", key))
    fitting = {at: shift for at, shift in shifts.items() if words <= _words(shift)}
    if not hours and (not fitting or not words):
        rest = REASONS.sub("", key).strip()
        if not says_something(rest) or (rest in _FREE and key != "day"):
            return []
        # "E" for Early.
        fitting = {at: s for at, s in shifts.items() if name_key(s.name or "").startswith(key)}
    named = {at: s for at, s in fitting.items() if name_key(s.name or "") == key.strip()}
    if not hours and named:
        fitting = named
    if len(set(map(_label, fitting.values()))) > 1:
        fitting = {at: s for at, s in fitting.items() if s.skill_keys <= held} or fitting
    labels = list(dict.fromkeys(map(_label, fitting.values())))
    if not labels:
        raise row.fault(f"the problem has no shift {entry!r:.100} that day")
    if len(labels) > 1:
        raise row.fault(f"{entry!r:.100} could be {' or '.join(labels[:3])}; write one of them")
    return list(fitting)


def _words(shift: DatedShift) -> set[str]:
    return set(re.findall(r"\w+", name_key(f"{shift.name or ''} {shift.skill_text}")))

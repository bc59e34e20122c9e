"""A plan as a table, and back again from a table, a grid or the benchmark's `.roster` XML."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any, get_args
from xml.etree.ElementTree import ParseError, fromstring

from daywork.core.errors import ProtocolError
from daywork.files.saving import checksum
from daywork.files.source import Source
from daywork.files.table import Columns, Row
from daywork.files.values import DateOrder
from daywork_scheduling.own.files import shifts as table
from daywork_scheduling.own.files.grid import is_grid, read_grid
from daywork_scheduling.own.files.hours import clock
from daywork_scheduling.own.files.names import HOLDER_HEADINGS, Names
from daywork_scheduling.own.instance import (
    DatedRoster,
    DatedShift,
    RosterInstance,
    clock_length,
    minutes_of,
    name_key,
    skill_key,
)
from daywork_scheduling.world.problem import Assignment, RosterProblem, Shift, by_start
from daywork_scheduling.world.roster import Roster

_DATED = ("date", "start", "end", "skill", "name")
_BENCHMARK: Columns = {"day": (), "shift": ("shift type",), "name": HOLDER_HEADINGS}
# A name this like one on the staff is a slip, not somebody from outside.
_MISTYPED = 0.8

# Where it stands, a name as written, and the positions of the shifts that it may mean.
_Entry = tuple[Row, str, list[int]]


def plan_table(instance: RosterInstance, roster: Roster) -> tuple[list[str], list[list[Any]]]:
    """A row for each assignment, and one with no name for each open place."""
    given, rows = instance.root, []
    for shift in sorted(roster.shifts, key=by_start):
        which: list[Any] = [shift.day, shift.period]
        if isinstance(given, DatedRoster):
            which = _cells(given.shifts[shift.index])
        names = [row.employee.name for row in roster.holders.get(shift, ())]
        rows += [[*which, name] for name in names + [""] * (shift.headcount - len(names))]
    return list(_DATED if isinstance(given, DatedRoster) else _BENCHMARK), rows


def read_plan(instance: RosterInstance, problem: RosterProblem, source: Source) -> list[Assignment]:
    """An assignment that the plan repeats is repeated here."""
    given, names = instance.root, Names(each.name for each in problem.employees)
    is_xml = source.text.lstrip().startswith("<")
    if isinstance(given, DatedRoster):
        if is_xml:
            raise ProtocolError(f"{source.path}: a .roster file goes with a benchmark instance")
        return _dated(given, problem, names, source)
    staff = {each.name: each.index for each in problem.employees}
    shifts = {(str(shift.day), name_key(shift.period)): shift for shift in problem.shifts}
    exact = {(str(shift.day), shift.period): shift for shift in problem.shifts}
    assignments = []
    for row in _xml_rows(source) if is_xml else source.table(_BENCHMARK, [*_BENCHMARK], "plan"):
        day, kind = str(row.integer("day")), row.read("shift", str)
        shift = exact.get((day, kind)) or shifts.get((day, name_key(kind)))
        if shift is None:
            raise row.fault(f"there is no shift {kind!r} on day {day}")
        for name in names.written_in(row):
            assignments.append((staff[name if name in staff else names.known(row, name)], shift))
    return assignments


def _cells(shift: DatedShift) -> list[Any]:
    return [shift.date.isoformat(), shift.start, shift.end, shift.skill_text]


def _dated(
    given: DatedRoster, problem: RosterProblem, names: Names, source: Source
) -> list[Assignment]:
    """From the list, the grid, or whichever of the two was edited."""
    sheets = source.sheets()
    lists = [sheet for sheet in sheets if _needs(sheet)]
    grids = [sheet for sheet in sheets if not _needs(sheet) and is_grid(sheet)]
    plans = []
    if lists or not grids:
        listed = source.among(lists)
        needs = _needs(listed) or ("date", "start", "end", "name")
        entries = _listed(given, names, listed.table(table.WHEN, needs, "plan"))
        plans.append(_assigned(problem, names, entries, source.notes))
    if grids:
        entries = read_grid(given, source.among(grids), names)
        plans.append(_assigned(problem, names, entries, source.notes))
    as_list, as_grid = (
        Counter((*_cells(given.shifts[s.index]), given.staff[person].name) for person, s in plan)
        for plan in (plans[0], plans[-1])
    )
    if as_list == as_grid:
        return plans[-1]
    saved = [g.cells[0][0] for each in sheets for g in each.grids if g.name == "checksum"]
    for unedited, edited, name in ((as_list, plans[1], "grid"), (as_grid, plans[0], "list")):
        if checksum(list(unedited.elements())) in saved:
            source.notes.append(
                f"{source.path}: the list and the grid differ; the {name} was edited, so it is used"
            )
            return edited
    day, start, end, _, who = first = min((as_list - as_grid) + (as_grid - as_list))
    more, fewer = ("list", "grid") if as_list[first] > as_grid[first] else ("grid", "list")
    raise ProtocolError(
        f"{source.path}: the {more} gives {who} {day} {start}-{end} and the {fewer} does not; "
        "make them agree, or delete the sheet that is wrong"
    )


def _needs(source: Source) -> tuple[str, ...] | None:
    options = ((*needs, "name") for needs in table.NEEDS)
    return next((each for each in options if source.has_table(table.WHEN, each)), None)


def _assigned(
    problem: RosterProblem, names: Names, entries: Iterable[_Entry], notes: list[str]
) -> list[Assignment]:
    staff = {each.name: each.index for each in problem.employees}
    taken: Counter[Shift] = Counter()
    assignments = []
    for row, name, positions in entries:
        if not names.find(name) and not names.closest(name, _MISTYPED):
            notes.append(f"{row.place}: the place counts as open, since {names.unknown(name)}")
            continue
        # Twin shifts cannot be told apart, so they are filled in order.
        alike = [problem.shifts[position] for position in positions]
        shift = next((each for each in alike if taken[each] < each.headcount), alike[-1])
        taken[shift] += 1
        assignments.append((staff[names.known(row, name)], shift))
    return assignments


def _with_date_order(rows: list[Row], given: DatedRoster) -> list[Row]:
    """A spreadsheet may save the plan's dates as 01/03/2027. Often only one reading fits."""
    if not rows or rows[0].date_order:
        return rows
    dates, fitting = {shift.date for shift in given.shifts}, []
    for order in get_args(DateOrder):
        reading = [replace(row, date_order=order) for row in rows]
        with suppress(ProtocolError):
            if all(table.read_day(row) in dates for row in reading):
                fitting.append(reading)
    return fitting[0] if len(fitting) == 1 else rows


def _listed(given: DatedRoster, names: Names, rows: list[Row]) -> Iterator[_Entry]:
    at_time: defaultdict[tuple[date, int, int], dict[int, DatedShift]] = defaultdict(dict)
    for position, shift in enumerate(given.shifts):
        length = clock_length(shift.start, shift.end)
        at_time[shift.date, minutes_of(shift.start), length][position] = shift
    for row in _with_date_order(table.with_dates_filled(rows), given):
        day, (start, end) = table.read_day(row), table.read_hours_of(row)
        skills = set(map(skill_key, table.read_skills(row)))
        then = at_time[day, start, end - start]
        alike = [
            position
            for position, shift in then.items()
            if shift.skill_keys == skills or shift.skill_text == row.text("skill")
        ]
        # The skill may be left out where the time tells which shift is meant.
        if not alike and not skills and len({each.skill_keys for each in then.values()}) == 1:
            alike = list(then)
        if not alike:
            what = f"{day} {clock(start)}-{clock(end)} {row.text('skill')}".strip()
            hint = "; check its skill" if then else ""
            raise row.fault(f"the problem has no shift {what}{hint}")
        for name in names.written_in(row):
            yield row, name, alike


def _xml_rows(source: Source) -> Iterator[Row]:
    # Entities can only be declared in a document type, and no roster needs one.
    if re.search(r"<!(DOCTYPE|ENTITY)|\x00", source.text, re.I):
        raise ProtocolError(f"{source.path}: XML with a DOCTYPE or entities is refused")
    try:
        root = fromstring(source.text.lstrip())
    except ParseError as error:
        raise ProtocolError(f"{source.path}: not valid XML: {error}") from None
    if root.tag.rpartition("}")[2] != "Roster":
        raise ProtocolError(f"{source.path}: expected <Roster>, found <{root.tag:.100}>")
    unread = len(root.findall(".//{*}Assign")) - len(root.findall("{*}Employee/{*}Assign"))
    if unread:
        raise ProtocolError(f"{source.path}: {unread} <Assign> are not in an <Employee>")
    for employee in root.iterfind("{*}Employee"):
        name = employee.get("ID", "").strip()
        if not name:
            raise ProtocolError(f"{source.path}: an <Employee> has no ID")
        for number, assign in enumerate(employee.iterfind("{*}Assign"), 1):
            cells = {
                tag.lower(): assign.findtext("{*}" + tag, "").strip() for tag in ("Day", "Shift")
            }
            place = f"{source.path}, employee {name:.100}, assignment {number}"
            yield Row(place, cells | {"name": name}, None)

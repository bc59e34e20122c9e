"""A plan as a table, and back again from a table or from the benchmark's `.roster` XML."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, get_args
from xml.etree.ElementTree import ParseError, fromstring

from daywork.core.errors import ProtocolError
from daywork.files.source import Source
from daywork.files.table import Columns, Row
from daywork.files.values import DateOrder
from daywork_scheduling.own.files.sheets import NAME_HEADINGS, SHIFT_NEEDS, WHEN, read_when
from daywork_scheduling.own.instance import (
    DatedRoster,
    RosterInstance,
    minutes_of,
    name_key,
    skill_key,
)
from daywork_scheduling.world.problem import DAY, Assignment, RosterProblem, Shift, by_start
from daywork_scheduling.world.roster import Roster

_NAME: Columns = {"name": (*NAME_HEADINGS, "names", "assigned", "assigned to")}
_DATED: Columns = {**WHEN, **_NAME}
_BENCHMARK: Columns = {"day": (), "shift": ("shift type",), **_NAME}


def plan_table(instance: RosterInstance, roster: Roster) -> tuple[list[str], list[list[Any]]]:
    """A row for each assignment, and one with no name for each open place."""
    given, rows = instance.root, []
    for shift in sorted(roster.shifts, key=by_start):
        if isinstance(given, DatedRoster):
            dated = given.shifts[shift.index]
            which: list[Any] = [dated.date.isoformat(), dated.start, dated.end, dated.skill or ""]
        else:
            which = [shift.day, shift.period]
        names = [row.employee.name for row in roster.holders.get(shift, ())]
        rows += [[*which, name] for name in names + [""] * (shift.headcount - len(names))]
    return list(_DATED if isinstance(given, DatedRoster) else _BENCHMARK), rows


def read_plan(instance: RosterInstance, problem: RosterProblem, source: Source) -> list[Assignment]:
    """An assignment that the plan repeats is repeated here."""
    given, staff = instance.root, _Staff(problem)
    is_xml = source.text.lstrip().startswith("<")
    if isinstance(given, DatedRoster):
        if is_xml:
            raise ProtocolError(f"{source.path}: a .roster file goes with a benchmark instance")
        rows = source.table(_DATED, (*SHIFT_NEEDS, "name"), "plan")
        return list(_dated(given, problem, staff, _with_date_order(rows, given)))
    shifts = {(str(shift.day), name_key(shift.period)): shift for shift in problem.shifts}
    exact = {(str(shift.day), shift.period): shift for shift in problem.shifts}
    assignments = []
    for row in _xml_rows(source) if is_xml else source.table(_BENCHMARK, [*_BENCHMARK], "plan"):
        day, kind = str(row.integer("day")), row.read("shift", str)
        shift = exact.get((day, kind)) or shifts.get((day, name_key(kind)))
        if shift is None:
            raise row.fault(f"there is no shift {kind!r} on day {day}")
        assignments += [(employee, shift) for employee in staff.named_in(row)]
    return assignments


class _Staff:
    def __init__(self, problem: RosterProblem) -> None:
        self._by_name = {name_key(each.name): each.index for each in problem.employees}
        self._by_name |= {each.name: each.index for each in problem.employees}

    def named_in(self, row: Row) -> list[int]:
        """A cell holds one name, several, or none for an open place."""
        if (whole := self._find(row.text("name"))) is not None:
            return [whole]
        found = []
        for name in row.items("name"):
            if (index := self._find(name)) is None:
                close = get_close_matches(name[:100], self._by_name, n=1)
                hint = f"; did you mean {close[0]!r}?" if close else ""
                raise row.fault(f"nobody on the staff is called {name!r:.100}{hint}")
            found.append(index)
        return found

    def _find(self, name: str) -> int | None:
        return self._by_name.get(name, self._by_name.get(name_key(name)))


def _with_date_order(rows: list[Row], given: DatedRoster) -> list[Row]:
    """A spreadsheet may save the plan's dates as 01/03/2027. Often only one reading fits."""
    if not rows or rows[0].date_order:
        return rows
    dates, fitting = {shift.date for shift in given.shifts}, []
    for order in get_args(DateOrder):
        reading = [replace(row, date_order=order) for row in rows]
        with suppress(ProtocolError):
            if all(row.date("date") in dates for row in reading):
                fitting.append(reading)
    return fitting[0] if len(fitting) == 1 else rows


def _dated(
    given: DatedRoster, problem: RosterProblem, staff: _Staff, rows: list[Row]
) -> Iterator[Assignment]:
    at_time: defaultdict[tuple[Any, ...], list[Shift]] = defaultdict(list)
    for shift, dated in zip(problem.shifts, given.shifts, strict=True):
        at_time[_time_key(dated.model_dump())].append(shift)
    taken: Counter[Shift] = Counter()
    for row in rows:
        when = read_when(row)
        skill = skill_key(when["skill"] or "") or None
        then = at_time[_time_key(when)]
        alike = [each for each in then if each.skill == skill]
        # The skill may be left out where the time tells which shift is meant.
        if not alike and not skill and len({each.skill for each in then}) == 1:
            alike = then
        if not alike:
            what = f"{when['date']} {when['start']}-{when['end']} {when['skill'] or ''}".strip()
            hint = "; check its skill" if then else ""
            raise row.fault(f"the problem has no shift {what}{hint}")
        for employee in staff.named_in(row):
            # Twin shifts cannot be told apart, so they are filled in order.
            shift = next((each for each in alike if taken[each] < each.headcount), alike[-1])
            taken[shift] += 1
            yield employee, shift


def _time_key(when: dict[str, Any]) -> tuple[Any, ...]:
    return when["date"], when["start"], minutes_of(when["end"]) % DAY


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

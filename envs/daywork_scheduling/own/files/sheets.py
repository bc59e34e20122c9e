"""A dated roster from the tables of a workbook or a folder."""

from collections import defaultdict
from typing import Any

from daywork.core.errors import ProtocolError
from daywork.files.source import Source
from daywork.files.table import Row, has_word
from daywork_scheduling.own.files import leave, shifts, staff
from daywork_scheduling.own.files.entries import checked
from daywork_scheduling.own.files.names import Names
from daywork_scheduling.own.files.rules import read_rules
from daywork_scheduling.own.files.spans import Span, SpanReader
from daywork_scheduling.own.instance import MAX_DAYS, USUAL_MAX_HOURS, RosterInstance, skill_key

# What a sheet or file holds, by the words of its name. The first that fits counts.
_KINDS = {
    "unread": r"(?:bank|public) holiday",
    "leave": r"leave\b|holiday|vacation|absen|time ?off|days? ?off|unavail|sick|pto\b|away\b",
    "availability": r"availab",
    "rules": r"rules?\b|settings?\b",
}
_CHANGES_THE_ANSWER = r"request|prefer|skill|qualif|constraint|contract|pinned|fixed|breaks?\b"


def is_dated_roster(source: Source) -> bool:
    if any(source.has_table(shifts.SHIFTS, needs) for needs in shifts.DATED_NEEDS):
        return True
    if source.may_hold_several_tables and {"staff", "shifts"} & source.table_names:
        return True
    return any(source.has_table(staff.STAFF, ("name", other)) for other in ("skills", "max_hours"))


def read_sheets(source: Source) -> RosterInstance:
    sheets: defaultdict[str, list[Source]] = defaultdict(list)
    for sheet in source.sheets():
        kinds = (kind for kind, words in _KINDS.items() if has_word(sheet.grids[0].name, words))
        sheets[next(kinds, "")].append(sheet)
    shift_rows, staff_rows = _main_tables(source, sheets[""])
    rules = read_rules(sheets["rules"], source.timezone)
    needed = {skill_key(skill) for row in shift_rows for skill in shifts.read_skills(row)}
    listed = {skill_key(skill) for row in staff_rows for skill in row.items("skills")}
    people = [staff.read_person(row, needed) for row in staff_rows]
    names = Names(person["name"] for person in people)
    dated = shifts.read_shifts(source, shift_rows, names, listed, rules)
    data: dict[str, Any] = {"staff": people, "shifts": [each for _, each in dated], "rules": rules}
    places = {"staff": [row.place for row in staff_rows], "shifts": [row.place for row, _ in dated]}
    dates = [shift["date"] for _, shift in dated]
    # Otherwise the shifts are at fault, which `checked` reports.
    if dates and (max(dates) - min(dates)).days < MAX_DAYS and 1900 <= min(dates).year < 3000:
        reader = SpanReader(min(dates), max(dates), staff_rows[0].date_order)
        off = _time_off(staff_rows, sheets, names, reader, source.notes)
        for person in people:
            person |= leave.as_fields(off[person["name"]], reader)
    instance = checked(source.path, data, places)
    source.refuse_unused(_CHANGES_THE_ANSWER, "move what it says into the staff or the shifts")
    if unset := sum(not row.has("max_hours") for row in staff_rows):
        source.notes.append(f"{unset} of the staff have no max_hours, so {USUAL_MAX_HOURS} is used")
    return instance


def _name(sheet: Source) -> str:
    return sheet.grids[0].name.lower().strip()


def _main_tables(source: Source, sheets: list[Source]) -> tuple[list[Row], list[Row]]:
    """The shifts and the staff. Either may have a column of names, or of starts and ends."""
    named = [each for each in sheets if _name(each) == "shifts"]
    shift_rows = shifts.shift_rows(
        source.among(named or [each for each in sheets if _name(each) != "staff"] or sheets)
    )
    others = [each for each in sheets if not each.is_used]
    staff_rows = staff.staff_rows(source.among(others))
    for name, rows in (("staff", staff_rows), ("shifts", shift_rows)):
        if not rows:
            raise ProtocolError(f"{source.path}: the {name} table has no rows")
    for sheet in (each for each in others if not each.is_used):
        is_plan = sheet.has_table(shifts.WHEN, ("name", "date", "start", "end"))
        if sheet.has_table(leave.PERIODS, ("name", "from", "to")) and not is_plan:
            raise ProtocolError(
                f"{sheet.grids[0].place}: it may change the answer, but is not read; "
                "call it leave or availability, or remove it"
            )
        if named and not is_plan and shifts.needs_in(sheet, shifts.SHIFTS):
            source.notes.append(f"{sheet.grids[0].place}: not used; it is not called shifts")
    return shift_rows, staff_rows


def _time_off(
    rows: list[Row],
    sheets: dict[str, list[Source]],
    names: Names,
    reader: SpanReader,
    notes: list[str],
) -> dict[str, list[Span]]:
    off = {
        row.text("name"): staff.time_off(row, reader, notes) + in_grid
        for row, in_grid in zip(rows, leave.from_grid(rows, reader, notes), strict=True)
    }
    for kind in ("leave", "availability"):
        for sheet in sheets[kind]:
            rows = leave.period_rows(sheet, kind)
            people = [names.known(row, row.read("name", str)) for row in rows]
            for person, spans in (
                zip(people, leave.read_leave(rows, reader, notes), strict=True)
                if kind == "leave"
                else leave.read_availability(rows, reader, notes, people)
            ):
                off[person] += spans
    notes += [f"{sheet.grids[0].place}: not used" for sheet in sheets["unread"]]
    return off

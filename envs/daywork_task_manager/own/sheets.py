"""A task list from CSV or a workbook."""

import re
from collections import Counter
from datetime import date, tzinfo
from typing import Any

from daywork.core.errors import ProtocolError, validate
from daywork.files.source import Source
from daywork.files.table import Row, says_something
from daywork_task_manager.own import cells, headings
from daywork_task_manager.own.entries import Entry, link, read_entries
from daywork_task_manager.own.instance import MAX_TASKS, InstanceTask, find_cycle
from daywork_task_manager.world.problem import WEEK
from daywork_task_manager.world.rules import quoted

_ANY_TITLE = "|".join(headings.TITLES)


def is_task_list(source: Source) -> bool:
    """A heading such as "Name" may be of anything, so it needs a second one of ours."""
    telling = "|".join(
        ["deadline", "due", "priority", "status", "done", "depends_on", "duration_days"]
    )
    return any(
        source.has_table(headings.COLUMNS, required)
        for required in (["title|summary"], [_ANY_TITLE, telling])
    )


def read_sheet(source: Source) -> list[InstanceTask]:
    # Beside a table with the plain heading, a sheet that only has names is of something else.
    titles = (
        "title|summary" if source.has_table(headings.COLUMNS, ["title|summary"]) else _ANY_TITLE
    )
    rows = source.table(
        headings.COLUMNS, [titles], "tasks", refuse=headings.TELLING, repeatable=headings.REPEATABLE
    )
    source.refuse_unused("depend|predecessor|prerequisite|subtask", "move it into the tasks table")
    entries = read_entries(rows, source.notes)
    planned = [entry for entry in entries if not entry.is_done]
    if len(planned) > MAX_TASKS:
        raise ProtocolError(
            f"{source.path}: has {len(planned)} open tasks; allowed: 1 to {MAX_TASKS}"
        )
    if done := len(entries) - len(planned):
        source.notes.append(f"{source.path}: not planned: {done} done")
    link(entries, source.notes)
    if cycle := find_cycle({entry: entry.needs for entry in planned}):
        titles = " needs ".join(quoted(entry.title) for entry in cycle)
        raise cycle[0].row.fault(f"depends_on forms a cycle: {titles}")
    said = Counter(cells.read_rank(entry.row.text("priority")) for entry in entries)
    if ranks := [rank for rank in said if rank is not None]:
        source.notes.append(
            f"{source.path}: the lowest priority number is taken as the most urgent"
        )
    return [_task(entry, source, ranks) for entry in planned]


def _task(entry: Entry, source: Source, ranks: list[int]) -> InstanceTask:
    row, zone = entry.row, source.timezone
    starts = [day for each in entry.lineage() for day in _starts(each.row, zone)]
    deadlines = (_dates(row, column, zone)[-1:] for column in _deadline_columns(row))
    fields: dict[str, Any] = {
        "title": entry.title,
        "depends_on": [each.title for each in entry.needs],
        "deadline": next((days[0] for days in deadlines if days), None),
        "earliest_start": max(starts, default=None),
    }
    if (rank := cells.read_rank(row.text("priority"))) is not None:
        fields["priority"] = cells.priority_of_rank(rank, ranks)
    elif row.has("priority"):
        if not (found := cells.read_priority(row.text("priority"))):
            raise row.fault(
                f"priority: {row.text('priority')!r} is not Urgent, High, Normal, Low or a number"
            )
        fields["priority"], fields["weight"] = found
    if row.has("weight"):
        fields["weight"] = row.number("weight")
    timed = "time" if re.search(rf"\d ?({cells.UNITS}|[dhmw])$", row.text("time"), re.I) else None
    if column := next(filter(row.has, headings.DURATIONS), timed):
        week = len(source.working_days or range(WEEK))
        fields["duration_days"] = row.read(
            column, lambda text: cells.read_days(text, _unit(row, column), week)
        )
    elif entry.has_subtasks:
        fields["duration_days"] = 0
    try:
        return validate(InstanceTask, fields)
    except ProtocolError as fault:
        raise row.fault(str(fault)) from None


def _deadline_columns(row: Row) -> list[str]:
    """Beside a deadline, "Date" may be that of writing, except in Todoist."""
    is_plain = row.headings.keys() & {"deadline", "due"} and "indent" not in row.headings
    return [each for each in headings.DEADLINES if not (is_plain and each == "date")]


def _unit(row: Row, column: str) -> str:
    """Of a bare number. An estimate may be in points, so it has none of its own."""
    if row.has("unit"):
        return row.text("unit")
    heading = row.headings[column].lower()
    if found := re.search(rf"({cells.UNITS}|\bh)\W*$", heading):
        return found[1]
    # Jira exports these two in seconds.
    if heading in ("original estimate", "remaining estimate") and "summary" in row.headings:
        return "seconds"
    return "days" if column == "duration_days" else ""


def _dates(row: Row, column: str, zone: tzinfo | None) -> list[date]:
    """Notion writes a span as two dates with an arrow between them."""
    days = (
        row.read(column, lambda text: cells.read_day(text, row.date_order, zone), part)
        for part in row.items(column, "→\n")
        # An agenda's start is a time of day.
        if says_something(part) and not re.fullmatch(r"\d\d?(:\d\d)+|[\d:.]+ ?[ap]m", part, re.I)
    )
    return [day for day in days if day]


def _starts(row: Row, zone: tzinfo | None) -> list[date]:
    spans = (_dates(row, each, zone) for each in headings.DEADLINES if "→" in row.text(each))
    return _dates(row, "earliest_start", zone) + [day for span in spans for day in span[:-1]]

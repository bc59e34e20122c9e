"""A task list from CSV or a workbook."""

import re
from typing import Any

from daywork.core.errors import ProtocolError, validate
from daywork.files.source import Source
from daywork.files.table import Columns, Row
from daywork_task_manager.own.instance import InstanceTask, find_cycle
from daywork_task_manager.world.rules import quoted, title_key

COLUMNS: Columns = {
    "title": ["task", "task name", "task title"],
    "priority": [],
    "deadline": ["due", "due date"],
    "depends_on": ["depends", "dependencies", "prerequisites", "after"],
    "duration_days": ["duration", "days"],
    "weight": [],
}
PRIORITIES = {"h": "High", "m": "Normal", "med": "Normal", "medium": "Normal", "l": "Low"}


def read_sheet(source: Source) -> list[InstanceTask]:
    rows: dict[str, Row] = {}
    for row in source.table(COLUMNS, ["title"], "tasks"):
        title = row.read("title", str)
        if (first := rows.setdefault(title_key(title), row)) is not row:
            raise row.fault(f"the title {quoted(title)} is also in {first.place}")
    most_pieces = max((len(_pieces(key)) for key in rows), default=1)
    needs = {key: _prerequisites(row, rows, most_pieces) for key, row in rows.items()}
    if cycle := [rows[key] for key in find_cycle(needs)]:
        titles = " needs ".join(quoted(row.text("title")) for row in cycle)
        raise cycle[0].fault(f"depends_on forms a cycle: {titles}")
    return [_task(row, [rows[k].text("title") for k in needs[key]]) for key, row in rows.items()]


def _task(row: Row, depends_on: list[str]) -> InstanceTask:
    fields: dict[str, Any] = {"title": row.text("title"), "depends_on": depends_on}
    if row.has("priority"):
        fields["priority"] = PRIORITIES.get(row.text("priority").lower(), row.text("priority"))
    if row.has("deadline"):
        fields["deadline"] = row.date("deadline")
    if row.has("duration_days"):
        fields["duration_days"] = row.integer("duration_days", "days")
    if row.has("weight"):
        fields["weight"] = row.number("weight")
    try:
        return validate(InstanceTask, fields)
    except ProtocolError as fault:
        raise row.fault(str(fault)) from None


def _pieces(text: str) -> list[str]:
    """Names at the even places, and the separators between them at the odd ones."""
    return re.split(r"([,;|\n])", text)


def _prerequisites(row: Row, rows: dict[str, Row], most_pieces: int) -> list[str]:
    """The longest titles that fit, so that a title may itself hold a comma."""
    cell = row.text("depends_on")
    pieces = _pieces(cell) if row.has("depends_on") or title_key(cell) in rows else []
    found, start = [], 0
    while start < len(pieces):
        for end in range(min(len(pieces), start + most_pieces), start, -2):
            if (key := title_key("".join(pieces[start:end]))) in rows:
                found.append(key)
                break
        else:
            if name := pieces[start].strip():
                raise row.fault(f"depends_on: no task is called {quoted(name)}")
        start = end + 1
    return found

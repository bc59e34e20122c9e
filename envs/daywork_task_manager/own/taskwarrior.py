"""A task list from `task export`."""

import re
from collections import Counter
from datetime import UTC, date, datetime, tzinfo
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, field_validator

from daywork.core.errors import validate
from daywork.core.limits import MAX_NAME_LENGTH
from daywork.files.source import Source
from daywork_task_manager.own import cells
from daywork_task_manager.own.instance import InstanceTask
from daywork_task_manager.world.problem import WEEK
from daywork_task_manager.world.rules import quoted, title_key

# "recurring" marks a template; each of its occurrences is exported as a pending task.
_NOT_PLANNED = ("completed", "deleted", "recurring")
_PRIORITIES = {"H": "High", "M": "Normal", "L": "Low"}
_ID_LENGTH = 8


class Exported(BaseModel):
    uuid: str
    description: str
    status: str
    priority: str | int | None = None
    due: datetime | None = None
    wait: datetime | None = None
    scheduled: datetime | None = None
    depends: list[str] = []
    # Not built in, but the usual names for a user's own field.
    estimate: str | float | None = Field(
        None, validation_alias=AliasChoices("estimate", "duration")
    )

    @field_validator("due", "wait", "scheduled", mode="before")
    @classmethod
    def _as_an_instant(cls, value: Any) -> Any:
        if re.fullmatch(r"\d{9,10}", str(value)):
            return datetime.fromtimestamp(int(value), UTC)
        return datetime.fromisoformat(str(value)) if value else None

    @field_validator("depends", mode="before")
    @classmethod
    def _as_a_list(cls, value: Any) -> Any:
        # Older versions write one comma-separated string, and some servers a list as a string.
        parts = value if isinstance(value, list) else [value or ""]
        return [uuid for part in parts for uuid in re.findall(r"[\w-]+", str(part))]


def _records(source: Source) -> list[Any]:
    return source.json if isinstance(source.json, list) else [source.json]


def is_export(source: Source) -> bool:
    records = _records(source)
    return not records or any(
        isinstance(each, dict) and {"uuid", "description"} <= each.keys() for each in records
    )


def read_export(source: Source) -> list[InstanceTask]:
    every = [
        validate(Exported, record, f"{source.path}, task {number}")
        for number, record in enumerate(_records(source), 1)
    ]
    planned = [task for task in every if task.status.lower() not in _NOT_PLANNED]
    skipped = Counter(task.status for task in every if task.status.lower() in _NOT_PLANNED)
    if skipped:
        counts = ", ".join(f"{count} {status}" for status, count in skipped.items())
        source.notes.append(f"{source.path}: not planned: {counts}")
    titles, exported = _titles(planned), {task.uuid for task in every}
    tasks = []
    for task in planned:
        place = f"{source.path}, {quoted(titles[task.uuid])}"
        for uuid in task.depends:
            if uuid not in exported:
                source.notes.append(f"{place} needs {uuid}, which is not exported; taken as done")
        starts = [_day(each, source.timezone) for each in (task.wait, task.scheduled) if each]
        fields: dict[str, Any] = {
            "title": titles[task.uuid],
            "deadline": task.due and _day(task.due, source.timezone),
            "earliest_start": max(starts, default=None),
            "depends_on": [titles[uuid] for uuid in task.depends if uuid in titles],
        }
        if (priority := str(task.priority or "M").upper()) in _PRIORITIES:
            fields["priority"] = _PRIORITIES[priority]
        else:
            # Its rank is in the user's settings, which the export leaves out.
            source.notes.append(f"{place}: the custom priority {task.priority} is taken as Normal")
        if task.estimate is not None:
            try:
                week = len(source.working_days or range(WEEK))
                fields["duration_days"] = cells.read_days(str(task.estimate), "", week)
            except ValueError as error:
                source.notes.append(f"{place}: its estimate is not used: {error}")
        tasks.append(validate(InstanceTask, fields, place))
    return tasks


def _day(moment: datetime, zone: tzinfo | None) -> date:
    """Taskwarrior stores the user's midnight in UTC, which may be the day before."""
    return (moment.astimezone(zone) if moment.tzinfo else moment).date()


def _titles(tasks: list[Exported]) -> dict[str, str]:
    """Descriptions may repeat or run long; such a title ends in the start of the task's UUID."""
    uses = Counter(title_key(task.description) for task in tasks)
    titles = {}
    for task in tasks:
        title = task.description.strip()
        if uses[title_key(title)] > 1 or len(title) > MAX_NAME_LENGTH:
            mark = f" ({task.uuid[:_ID_LENGTH]})"
            title = title[: MAX_NAME_LENGTH - len(mark)] + mark
        titles[task.uuid] = title
    return titles

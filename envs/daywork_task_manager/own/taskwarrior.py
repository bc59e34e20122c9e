"""A task list from `task export`."""

from collections import Counter
from datetime import datetime
from typing import Any

from pydantic import BaseModel, field_validator

from daywork.core.errors import validate
from daywork.core.limits import MAX_NAME_LENGTH
from daywork.files.source import Source
from daywork_task_manager.own.instance import InstanceTask
from daywork_task_manager.own.sheets import PRIORITIES
from daywork_task_manager.world.rules import quoted, title_key

# "recurring" marks a template; each of its occurrences is exported as a pending task.
_NOT_PLANNED = ("completed", "deleted", "recurring")
_ID_LENGTH = 8


class Exported(BaseModel):
    uuid: str
    description: str
    status: str
    priority: str | None = None
    due: datetime | None = None
    depends: list[str] = []

    @field_validator("due", mode="before")
    @classmethod
    def _in_local_time(cls, value: Any) -> Any:
        # Taskwarrior stores the user's midnight in UTC, which may be the day before.
        return datetime.fromisoformat(str(value)).astimezone() if value else None

    @field_validator("depends", mode="before")
    @classmethod
    def _as_a_list(cls, value: Any) -> Any:
        # Older versions write one comma-separated string.
        return value.replace(",", " ").split() if isinstance(value, str) else value or []


def is_export(source: Source) -> bool:
    records = source.json if isinstance(source.json, list) else []
    return any(isinstance(each, dict) and "uuid" in each for each in records)


def read_export(source: Source) -> list[InstanceTask]:
    places = (f"{source.path}, task {number}" for number in range(1, len(source.json) + 1))
    every = [validate(Exported, *pair) for pair in zip(source.json, places, strict=True)]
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
        fields = {
            "title": titles[task.uuid],
            "priority": PRIORITIES.get((task.priority or "").lower(), task.priority or None),
            "deadline": task.due and task.due.date(),
            "depends_on": [titles[uuid] for uuid in task.depends if uuid in titles],
        }
        tasks.append(validate(InstanceTask, fields, place))
    return tasks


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

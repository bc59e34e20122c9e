"""The action and the observation."""

from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from daywork.core.fields import AnyCase, Name
from daywork.core.models import DayworkAction, DayworkObservation, Verb
from daywork_task_manager.world.rules import MAX_PREREQUISITES, Priority

_DETAILS = ("priority", "deadline", "depends_on")


class TaskManagerAction(DayworkAction):
    """One command on the task list."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "command": "add",
                    "title": "Write report",
                    "priority": "High",
                    "deadline": "2026-04-15",
                },
                {"command": "complete", "title": "Write report"},
                {"command": "list"},
            ]
        }
    )
    verb_field: ClassVar[str] = "command"
    verbs: ClassVar[dict[str, Verb]] = {
        "add": Verb("Add tasks, prerequisites first.", ("title",), _DETAILS, many="tasks"),
        "complete": Verb(
            "Do tasks, in this order. This cannot be undone.", ("title",), many="titles"
        ),
        "list": Verb("Show the list."),
        "update": Verb("Set the given fields of open tasks.", ("title",), _DETAILS, many="tasks"),
        "delete": Verb("Remove open tasks.", ("title",), many="titles"),
        "submit": Verb("End the episode."),
    }

    command: Annotated[Literal["add", "complete", "list", "update", "delete", "submit"], AnyCase]
    title: Name | None = Field(default=None, description="The task's title")
    priority: Annotated[Priority, AnyCase] | None = Field(
        default=None, description="A new task is Normal by default"
    )
    deadline: Name | None = Field(default=None, description='YYYY-MM-DD or "none"')
    depends_on: list[Name] | None = Field(
        default=None, max_length=MAX_PREREQUISITES, description="Titles of prerequisites"
    )


class ListedTask(BaseModel):
    title: str
    priority: Priority
    deadline: str = Field(description='An ISO 8601 date or "none"')
    depends_on: list[str]
    completed: bool
    deadline_missed: bool = Field(description="It was completed late")
    dependency_violation: bool = Field(description="It was completed before a prerequisite")
    duration_days: int | float | None = Field(
        description="Null on drills, and on briefs until completed"
    )
    weight: float | None = Field(description="The cost of a day late; null like `duration_days`")
    project: str | None = None
    earliest_start: str | None = Field(default=None, description="It cannot begin before this date")
    late_fee: int = Field(default=0, description="Paid once if it is late at all")
    prices: dict[str, int] | None = Field(
        default=None, description="For ending in the 7 days from each date; any later day costs 9"
    )


class WorkCalendar(BaseModel):
    working_days: list[int] = Field(description="0 is Monday")
    due_at: Literal["start", "end"] = Field(description="When in its day a deadline falls")
    day_used: float = Field(description="The share of today's 8 hours that has gone")


class TaskManagerObservation(DayworkObservation):
    success: bool = Field(default=True, description="The last action was carried out")
    today: str = Field(default="", description="The simulated date")
    inbox: list[str] = Field(default_factory=list, description="A brief's messages, oldest first")
    violations: list[str] = Field(default_factory=list)
    tasks: list[ListedTask] = Field(default_factory=list)
    switch_days: int = Field(default=0, description="The days lost on changing project")
    project: str | None = Field(default=None, description="That of the last task completed")
    calendar: WorkCalendar | None = Field(default=None, description="Null without an `instance`")

"""A caller's own task list, played as `plan`."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from daywork.core.fields import AnyCase, Name
from daywork_task_manager.own.clock import MINUTES_A_DAY, Clock, OwnProblem
from daywork_task_manager.tasks.config import IsoDate, Today
from daywork_task_manager.world.problem import Job
from daywork_task_manager.world.rules import (
    MAX_PREREQUISITES,
    NO_DEADLINE,
    WEIGHTS,
    Priority,
    quoted,
    title_key,
)

MAX_TASKS = 500
MAX_DURATION_DAYS = 1_000
MAX_WEIGHT = 1_000_000

Weekday = Literal["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def find_cycle(needs: dict[Any, Any]) -> list[Any]:
    """Tasks that each need the next, ending on the first again. Empty if there is no cycle."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


class InstanceTask(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    title: Name
    priority: Annotated[Priority, AnyCase] = "Normal"
    deadline: IsoDate | None = Field(default=None, description='An ISO 8601 date, or "none"')
    depends_on: list[Name] = Field(default_factory=list, max_length=MAX_PREREQUISITES)
    duration_days: float = Field(
        default=1, ge=0, le=MAX_DURATION_DAYS, description="To the minute, of a day of 8 hours"
    )
    earliest_start: IsoDate | None = None
    weight: float | None = Field(
        default=None, ge=0, le=MAX_WEIGHT, description="By default 1, 2 or 4, by priority"
    )

    @field_validator("deadline", mode="before")
    @classmethod
    def _none_is_no_deadline(cls, value: Any) -> Any:
        return None if isinstance(value, str) and value.strip().lower() == NO_DEADLINE else value

    @field_validator("priority", "depends_on", "duration_days", mode="before")
    @classmethod
    def _null_is_default(cls, value: Any, info: Any) -> Any:
        field = cls.model_fields[info.field_name]
        return field.get_default(call_default_factory=True) if value is None else value


class Instance(BaseModel):
    model_config = ConfigDict(extra="forbid")

    today: Today
    tasks: list[InstanceTask] = Field(min_length=1, max_length=MAX_TASKS)
    due_at: Literal["start", "end"] = Field(
        default="start", description="The moment of its day at which a deadline falls"
    )
    working_days: list[Annotated[Weekday, AnyCase]] = Field(
        default=list(WEEKDAYS), min_length=1, max_length=len(WEEKDAYS)
    )

    @model_validator(mode="after")
    def _can_be_done(self) -> Self:
        jobs = self.problem().jobs
        if cycle := find_cycle({index: job.after for index, job in enumerate(jobs)}):
            titles = " needs ".join(quoted(jobs[index].title) for index in cycle)
            raise ValueError(f"the prerequisites form a cycle: {titles}")
        return self

    def problem(self) -> OwnProblem:
        places: dict[str, int] = {}
        for place, task in enumerate(self.tasks):
            if not title_key(task.title):
                raise ValueError(f"tasks.{place} has a blank title")
            if (first := places.setdefault(title_key(task.title), place)) != place:
                raise ValueError(
                    f"tasks.{place} has the duplicate title {quoted(task.title)}; see tasks.{first}"
                )
        has_parts = any(task.duration_days % 1 for task in self.tasks)
        weekdays = frozenset(map(WEEKDAYS.index, self.working_days))
        clock = Clock(self.today, weekdays, MINUTES_A_DAY if has_parts else 1, self.due_at == "end")
        jobs = tuple(self._job(task, places, clock) for task in self.tasks)
        return OwnProblem(
            self.today,
            jobs,
            is_uneven=has_parts or any(job.start for job in jobs),
            clock=clock,
            deadlines={task.title.strip(): task.deadline for task in self.tasks},
        )

    def _job(self, task: InstanceTask, places: dict[str, int], clock: Clock) -> Job:
        for title in task.depends_on:
            if title_key(title) not in places:
                raise ValueError(
                    f"{quoted(task.title)} has the unknown prerequisite {quoted(title)}"
                )
        return Job(
            task.title.strip(),
            task.priority,
            clock.ticks(task.duration_days),
            WEIGHTS[task.priority] if task.weight is None else task.weight,
            None if task.deadline is None else clock.due(task.deadline),
            tuple(dict.fromkeys(places[title_key(title)] for title in task.depends_on)),
            start=max(0, clock.morning_of(task.earliest_start)) if task.earliest_start else 0,
            ticks_a_day=clock.ticks_a_day,
        )

"""A caller's own task list, played as `plan`."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from daywork.core.fields import AnyCase, Name
from daywork_task_manager.tasks.config import IsoDate, Today
from daywork_task_manager.world.problem import Job, PlanProblem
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
    duration_days: int = Field(default=1, ge=0, le=MAX_DURATION_DAYS)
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

    @model_validator(mode="after")
    def _can_be_done(self) -> Self:
        jobs = self.problem().jobs
        if cycle := find_cycle({index: job.after for index, job in enumerate(jobs)}):
            titles = " needs ".join(quoted(jobs[index].title) for index in cycle)
            raise ValueError(f"the prerequisites form a cycle: {titles}")
        return self

    def problem(self) -> PlanProblem:
        places: dict[str, int] = {}
        for place, task in enumerate(self.tasks):
            if not title_key(task.title):
                raise ValueError(f"tasks.{place} has a blank title")
            if (first := places.setdefault(title_key(task.title), place)) != place:
                raise ValueError(
                    f"tasks.{place} has the duplicate title {quoted(task.title)}; see tasks.{first}"
                )
        return PlanProblem(self.today, tuple(self._job(task, places) for task in self.tasks))

    def _job(self, task: InstanceTask, places: dict[str, int]) -> Job:
        for title in task.depends_on:
            if title_key(title) not in places:
                raise ValueError(
                    f"{quoted(task.title)} has the unknown prerequisite {quoted(title)}"
                )
        return Job(
            task.title.strip(),
            task.priority,
            task.duration_days,
            WEIGHTS[task.priority] if task.weight is None else task.weight,
            None if task.deadline is None else (task.deadline - self.today).days,
            tuple(dict.fromkeys(places[title_key(title)] for title in task.depends_on)),
        )

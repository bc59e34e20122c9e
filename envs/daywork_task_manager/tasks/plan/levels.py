"""The settings that only `plan` has, and its ten levels."""

from typing import Any, Self

from pydantic import Field, model_validator

from daywork_task_manager.tasks.config import PlanConfig

MOST_SIMPLE_TASKS = 9


class LadderConfig(PlanConfig):
    strict: bool = Field(
        default=False, description="Score by the gap to the reference, not against random orders"
    )
    planted: bool = Field(
        default=False,
        description="Draw deadlines around a hidden order that meets them all. "
        "Each setting below implies it",
    )
    simple: bool = Field(
        default=False,
        description=f"Up to {MOST_SIMPLE_TASKS} short tasks of weight 1, with one-word titles",
    )
    projects: int = Field(default=1, ge=1, le=12, description="How many projects share the tasks")
    switch_days: int = Field(
        default=2,
        ge=1,
        le=10,
        description="The days lost on changing between projects",
    )
    start_days: bool = Field(default=False, description="Tasks have an earliest start")
    late_fee: int = Field(default=0, ge=0, le=1000, description="Added for each late task")
    prices: bool = Field(default=False, description="A task's price depends on the week it ends")

    @model_validator(mode="after")
    def _simple_is_small(self) -> Self:
        if self.simple and self.tasks > MOST_SIMPLE_TASKS:
            raise ValueError(f"simple allows at most {MOST_SIMPLE_TASKS} tasks")
        return self

    @property
    def is_planted(self) -> bool:
        """The search knows none of the later rules, so they need a planted reference."""
        rules = (self.simple, self.projects > 1, self.start_days, self.late_fee, self.prices)
        return self.planted or any(rules)


_SIMPLE = {"strict": True, "simple": True, "tightness": 1, "dependencies": 0}
# Prices come first: without them, a short rule meets every planted deadline four times in five.
_PRICES = {"strict": True, "dependencies": 0.3, "prices": True}
_PROJECTS = _PRICES | {"projects": 4}
_STARTS = _PROJECTS | {"start_days": True}
_FEES = _STARTS | {"late_fee": 10}

LEVELS: tuple[dict[str, Any], ...] = (
    _SIMPLE | {"tasks": 3},
    _SIMPLE | {"tasks": 4},
    {"strict": True, "tasks": 10},
    _PRICES | {"tasks": 12, "tightness": 0.5},
    _PROJECTS | {"tasks": 16, "tightness": 0.5},
    _STARTS | {"tasks": 24, "tightness": 0.5},
    _FEES | {"tasks": 36, "tightness": 0.62},
    _FEES | {"tasks": 54, "tightness": 0.72, "projects": 5},
    _FEES | {"tasks": 80, "tightness": 0.8, "projects": 5},
    _FEES | {"tasks": 112, "tightness": 0.85, "projects": 6},
)

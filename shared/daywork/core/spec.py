"""How an environment describes itself. Code is named as `module:attribute` and loaded on use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict

from daywork.core.errors import unknown

if TYPE_CHECKING:
    from collections.abc import Callable

    from daywork.core.game import Game, Setup
    from daywork.core.models import DayworkAction, DayworkObservation


class Config(BaseModel):
    """Base of a task's settings. Every field has a default and bounds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Task:
    id: str
    description: str
    difficulty: str
    max_steps: int
    target_score: float
    version: int = 1
    config: type[Config] = Config
    # A fixed script may solve a drill, so it stays out of headline scores.
    drill: bool = False
    # The audit holds `greedy` and `random` well below the oracle on a challenge.
    challenge: bool = False

    def step_limit(self, size: int, usual_size: int) -> int:
        """`max_steps` is for the usual size. Other sizes get it in proportion, rounded up."""
        return -(-self.max_steps * size // usual_size)


@dataclass(frozen=True)
class EnvSpec:
    """Registered under the entry-point group `daywork.envs`."""

    name: str
    description: str
    tasks: tuple[Task, ...]
    # A reset that names no task plays the one at seed mod their number.
    default_tasks: tuple[str, ...]
    environment: str
    action: str
    observation: str
    # Called with a `Setup`; returns a `Game`.
    game: str
    # An action that is always accepted and gets nothing done.
    idle_action: Mapping[str, Any]
    # The pydantic model of a caller's own problem, and the task it is played as.
    instance: str | None = None
    instance_task: str | None = None
    # The shapes of these four are in `daywork.core.policy`.
    agents: Mapping[str, str] = field(default_factory=dict)
    oracle: str | None = None
    cheats: str | None = None
    undo: str | None = None
    # `package:folder`, holding the `view.js` of the web page.
    web_view: str | None = None
    # A `daywork.files.planner.Planner`, for a user's own files.
    planner: str | None = None

    @cached_property
    def tasks_by_id(self) -> dict[str, Task]:
        return {task.id: task for task in self.tasks}

    def task(self, task_id: str) -> Task:
        if task_id not in self.tasks_by_id:
            raise unknown("task_id", task_id, self.tasks_by_id)
        return self.tasks_by_id[task_id]

    @cached_property
    def action_model(self) -> "type[DayworkAction]":
        model: type[DayworkAction] = resolve_name(self.action)
        return model

    @cached_property
    def observation_model(self) -> "type[DayworkObservation]":
        model: type[DayworkObservation] = resolve_name(self.observation)
        return model

    @cached_property
    def new_game(self) -> "Callable[[Setup], Game[Any]]":
        factory: Callable[[Setup], Game[Any]] = resolve_name(self.game)
        return factory

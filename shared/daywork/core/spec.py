"""How an environment describes itself. Code is named as `module:attribute` and loaded on use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from daywork.core.errors import unknown
from daywork.core.game import Game, Setup
from daywork.core.task import Config as Config
from daywork.core.task import Task as Task

if TYPE_CHECKING:
    from daywork.core.models import DayworkAction, DayworkObservation

_load = cache(resolve_name)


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
    # In place of `game`, for an instance.
    instance_game: str | None = None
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

    def new_game(self, setup: Setup) -> Game[Any]:
        own = setup.instance is not None and self.instance_game
        game: Game[Any] = _load(own or self.game)(setup)
        return game

"""Finds the installed environments."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from daywork.core.errors import ProtocolError, unknown
from daywork.core.spec import EnvSpec, Task

if TYPE_CHECKING:
    from daywork.core.environment import DayworkEnvironment

GROUP = "daywork.envs"
ROOT_DEFAULT = "scheduling"


@cache
def _entry_points() -> dict[str, EntryPoint]:
    found = sorted(entry_points(group=GROUP), key=lambda e: (e.name != ROOT_DEFAULT, e.name))
    return {entry.name: entry for entry in found}


def env_names() -> list[str]:
    return list(_entry_points())


@cache
def get_spec(name: str) -> EnvSpec:
    if name not in _entry_points():
        raise unknown("env", name, env_names())
    spec: EnvSpec = _entry_points()[name].load()
    return spec


def all_specs() -> list[EnvSpec]:
    return [get_spec(name) for name in env_names()]


def select_tasks(
    env: str | None = None, task: str | None = None, *, ladders: bool = False
) -> list[tuple[EnvSpec, Task]]:
    """The tasks that a command's `--env` and `--task` name. A task may be written `env/task`.

    `ladders` keeps only the tasks that have levels.
    """
    specs = [get_spec(env)] if env else all_specs()
    named = {f"{spec.name}/{each.id}": (spec, each) for spec in specs for each in spec.tasks}
    chosen = [pair for name, pair in named.items() if task in (None, name, pair[1].id)]
    if not chosen:
        raise unknown("task", task, named)
    if ladders and not (chosen := [pair for pair in chosen if pair[1].levels]):
        known = ", ".join(f"{spec.name}/{each.id}" for spec, each in select_tasks() if each.levels)
        raise ProtocolError(f"level: {task or env} has no levels; these tasks do: {known}")
    return chosen


def route(task_id: str | None) -> tuple[EnvSpec, str | None]:
    """The environment and its own task id, for a `task_id` as the server's root takes it."""
    if task_id is None:
        return get_spec(ROOT_DEFAULT), None
    env, _, own_id = task_id.strip().lower().partition("/")
    if env in _entry_points() and (not own_id or own_id in get_spec(env).tasks_by_id):
        return get_spec(env), own_id or None
    allowed = ", ".join(f"{spec.name}/{task.id}" for spec, task in select_tasks())
    raise ProtocolError(f"task_id: unknown value {task_id!r}; allowed: {allowed}")


def make(name: str) -> "DayworkEnvironment[Any, Any]":
    """A new environment in this process."""
    environment: DayworkEnvironment[Any, Any] = resolve_name(get_spec(name).environment)()
    return environment

"""The one number for a set of episodes."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

from daywork.core.registry import env_names, get_spec
from daywork.core.spec import Task

# Installing another environment must not change what Daywork's mean is a mean of.
OWN_ENVS = ("scheduling", "task_manager", "focus")


def task_name(record: dict[str, Any]) -> str:
    return f"{record['env']}/{record['task_id']}"


def env_of(task: str) -> str:
    return task.partition("/")[0]


def installed_task(task: str) -> Task | None:
    """A stored run may name an `env/task` that is no longer here."""
    env, _, task_id = task.partition("/")
    return get_spec(env).tasks_by_id.get(task_id) if env in env_names() else None


def is_drill(task: str) -> bool:
    found = installed_task(task)
    return found is not None and found.drill


def headline_of(tasks: Iterable[str]) -> tuple[str, list[str]]:
    """The headline's name and tasks: no added environment or drill, unless nothing else is left."""
    every = list(dict.fromkeys(tasks))
    own = [task for task in every if env_of(task) in OWN_ENVS] or every
    counted = [task for task in own if not is_drill(task)] or own
    left_out = ["drills"] * (counted != own) + sorted({env_of(t) for t in every if t not in own})
    return f"mean without {', '.join(left_out)}" if left_out else "mean", counted


def mean_score(records: Iterable[dict[str, Any]]) -> float | None:
    """The mean of the headline's tasks, without lost episodes."""
    scored = [record for record in records if record["score"] is not None]
    _, counted = headline_of(map(task_name, scored))
    scores = [record["score"] for record in scored if task_name(record) in counted]
    return round(fmean(scores), 6) if scores else None

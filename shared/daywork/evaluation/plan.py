"""Which episodes a run consists of."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pkgutil import resolve_name
from typing import Any

from pydantic import TypeAdapter

from daywork.core.errors import ProtocolError, validate
from daywork.core.options import ResetOptions
from daywork.core.registry import select_tasks
from daywork.core.spec import EnvSpec, Task
from daywork.core.splits import SEEDS_IN_SPLIT
from daywork.core.task import TOP_LEVEL
from daywork.evaluation.runs import Job

DEFAULT_EPISODES = 100
# As a `level`, it has each episode's level picked from the results so far.
AUTO = "auto"
DEFAULT_AUTO_EPISODES = 30
# Reads "false" as a config does.
_FLAG = TypeAdapter(bool)
_BULKY_OPTIONS = ("instance", "replay")


@dataclass(frozen=True)
class Plan:
    # The version of each `env/task`.
    tasks: dict[str, int]
    split: str
    episodes: int
    rollouts: int
    # What `reset` is given beside task, split and seed.
    options: dict[str, Any]
    # In a round of an adaptive run, the level of each job.
    levels: dict[Job, int] = field(default_factory=dict)

    @property
    def adaptive(self) -> bool:
        return self.options.get("level") == AUTO

    def options_of(self, job: Job) -> dict[str, Any]:
        return self.options | {"level": self.levels[job]} if self.adaptive else self.options

    def __len__(self) -> int:
        return len(self.tasks) * self.episodes * self.rollouts

    def __iter__(self) -> Iterator[Job]:
        # Tasks take turns, so that a run cut short has played a little of each.
        tasks = [name.split("/", 1) for name in self.tasks]
        for seed in range(self.episodes):
            for rollout in range(self.rollouts):
                for env, task_id in tasks:
                    yield Job(env, task_id, seed, rollout)


def make_plan(
    env: str | None = None,
    task: str | None = None,
    *,
    split: str = "test",
    episodes: int | None = None,
    rollouts: int = 1,
    options: Mapping[str, Any] | None = None,
) -> Plan:
    """Checks all that it can, so that a mistake is one message and not a run of lost episodes."""
    given = {name: value for name, value in (options or {}).items() if value not in (None, {})}
    adaptive = given.get("level") == AUTO
    checked = validate(ResetOptions, {"split": split, **given} | ({"level": 1} if adaptive else {}))
    if adaptive and rollouts > 1:
        raise ProtocolError("rollouts: a rating plays each problem once; raise --episodes instead")
    if checked.level and checked.instance is not None:
        raise ProtocolError("level: it shapes generated problems; leave it or instance out")
    tasks = select_tasks(env, task, ladders=bool(checked.level))
    if checked.instance is not None:
        tasks = [_task_of_instance(tasks, checked)]
    for spec, each in tasks:
        try:
            for level in range(1, TOP_LEVEL + 1) if adaptive else [checked.level]:
                each.settings(level, checked.config)
        except ProtocolError as fault:
            raise ProtocolError(f"{spec.name}/{each.id}: {fault}") from None
    # An instance is the same problem at every seed.
    usual = DEFAULT_AUTO_EPISODES if adaptive else DEFAULT_EPISODES
    episodes = episodes or (usual if checked.instance is None else 1)
    if episodes > (seeds := SEEDS_IN_SPLIT[checked.split]):
        raise ProtocolError(f"episodes: {checked.split} has {seeds} seeds")
    versions = {f"{spec.name}/{each.id}": each.version for spec, each in tasks}
    return Plan(versions, checked.split, episodes, rollouts, given)


def _task_of_instance(
    tasks: list[tuple[EnvSpec, Task]], options: ResetOptions
) -> tuple[EnvSpec, Task]:
    able = [(spec, task) for spec, task in tasks if task.id == spec.instance_task]
    if len(able) != 1:
        raise ProtocolError("instance: name one environment that takes one, and no other task")
    if options.config:
        raise ProtocolError("config: it shapes generated problems; leave it or instance out")
    spec, task = able[0]
    validate(resolve_name(spec.instance or ""), options.instance, "instance")
    return spec, task


def digest(data: Any) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def has_hints(options: Mapping[str, Any]) -> bool:
    hints = (options.get("config") or {}).get("hints", False)
    with suppress(ValueError):
        return _FLAG.validate_python(hints)
    return bool(hints)


def in_brief(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with a digest standing for each that may be megabytes."""
    return {
        name: f"sha256:{digest(value)}" if name in _BULKY_OPTIONS else value
        for name, value in options.items()
    }

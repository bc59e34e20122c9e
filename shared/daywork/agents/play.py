"""Has an agent play one episode."""

from collections.abc import Mapping
from typing import Any

from daywork.agents.base import Agent
from daywork.core.seeding import private_rng
from daywork.core.spec import EnvSpec, Task
from daywork.recording import OnStep, Recording, new_record


def play(
    env: Any,
    agent: Agent,
    spec: EnvSpec,
    task: Task,
    seed: int,
    *,
    split: str = "train",
    options: Mapping[str, Any] | None = None,
    rollout: int = 0,
    on_step: OnStep | None = None,
) -> dict[str, Any]:
    """Returns one line of `episodes.jsonl`. A failure gives an `error` and a null `score`."""
    problem = reset_options(agent, task.id, seed, split, options)
    recording = None
    try:
        recording = Recording.start(env, spec, problem)
        recording.on_step = on_step
        agent.play(recording, private_rng("agent", spec.name, task.id, split, seed, rollout))
        return recording.record(agent.name, rollout)
    except Exception as failure:
        error = f"{type(failure).__name__}: {failure}"
    if recording is None:
        return new_record(agent.name, spec, problem, rollout) | {"error": error}
    return recording.record(agent.name, rollout, error)


def reset_options(
    agent: Agent, task_id: str, seed: int, split: str, options: Mapping[str, Any] | None
) -> dict[str, Any]:
    return {"task_id": task_id, "seed": seed, "split": split, "view": agent.view, **(options or {})}

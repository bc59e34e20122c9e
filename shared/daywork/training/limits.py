"""How long an episode of a task can get."""

from collections.abc import Mapping
from typing import Any

from daywork.agents.lookup import BuiltInAgent
from daywork.core.registry import make, select_tasks
from daywork.core.seeding import private_rng
from daywork.core.spec import EnvSpec, Task
from daywork.recording import Recording

DEFAULT_REPLY_TOKENS = 256
# What a chat template puts around one reply and its result.
_FRAME_TOKENS = 32
_SAMPLE_SEEDS = range(3)
_SAMPLE_STEPS = 200


def episode_tokens(
    env: str | None = None,
    task: str | None = None,
    *,
    level: int | None = None,
    config: Mapping[str, Any] | None = None,
    reply_tokens: int = DEFAULT_REPLY_TOKENS,
) -> int:
    """Room for a full reply and its result at every step of the longest of these tasks."""
    # The last step of the budget is for the closing reply.
    return max(
        (steps + 1) * (reply_tokens + _FRAME_TOKENS + result_bytes)
        for spec, each in select_tasks(env, task, ladders=bool(level))
        for seed in _SAMPLE_SEEDS
        for steps, result_bytes in [_sample(spec, each, level, config, seed)]
    )


def most_turns(
    env: str | None, task: str | None, config: Mapping[str, Any] | None, level: int | None = None
) -> int:
    """Stops a model that calls tools past the end. It leaves room for calls that use no step."""
    return 2 * max(
        _sample(spec, each, level, config, seed)[0]
        for spec, each in select_tasks(env, task, ladders=bool(level))
        for seed in _SAMPLE_SEEDS
    )


def _sample(
    spec: EnvSpec, task: Task, level: int | None, config: Mapping[str, Any] | None, seed: int
) -> tuple[int, int]:
    """The step limit, and the mean bytes of a result. No tokenizer needs more tokens than that."""
    options = {"task_id": task.id, "seed": seed, "level": level, "config": config}
    with make(spec.name) as full, make(spec.name) as text:
        played = Recording.start(full, spec, options)
        shown = Recording.start(text, spec, options | {"view": "text"})
        policy = None
        if "greedy" in spec.agents:
            policy = BuiltInAgent("greedy").start(spec, full, private_rng("limits", seed))
        sizes: list[int] = []
        while not played.done and len(sizes) < _SAMPLE_STEPS:
            played.step(policy(played.observation) if policy else dict(spec.idle_action))
            sizes.append(len(shown.step(played.actions[-1]).text.encode()))
    return played.observation.max_steps, -(-sum(sizes) // len(sizes))

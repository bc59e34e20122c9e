"""GRPO learns only from differences between the rewards of one group."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

Steps = Sequence[Mapping[str, Any]]


def steps_without_spread(steps: Steps) -> int:
    """How many of the latest steps had no group with any spread."""
    return len(list(takewhile(lambda step: step["frac_reward_zero_std"] == 1, reversed(steps))))


def explain_no_spread(steps: Steps) -> str:
    last = steps[-1]
    if not last.get("tools/call_frequency"):
        advice = "The model calls no tool: teach it with --warm-episodes, or more of them."
    elif last["reward"] > 0:
        advice = "If it has mastered the task, choose a harder one; else raise --temperature."
    else:
        advice = (
            "Try an easier --task, --level or --config, a longer warm start, --reward dense, or "
            "more --reply-tokens or --episode-tokens."
        )
    return (
        f"no group had any reward spread in the last {steps_without_spread(steps)} steps (mean "
        f"reward {last['reward']:.2f}), so GRPO has nothing to learn from. {advice}"
    )

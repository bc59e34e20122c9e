"""`--level auto`: keeps each task where about half the rollouts pass, so that rewards differ."""

from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import Any

from transformers import TrainerCallback

from daywork.evaluation.rating import Result, next_levels
from daywork.training.adapter import Rollout

# Older groups were played by a weaker model.
_RECENT_GROUPS = 24

Steps = Sequence[Mapping[str, Any]]


def pick_levels(steps: Steps, task: str, count: int) -> list[int]:
    """For `count` groups of this task, from the log of the steps so far."""
    groups = [group for step in steps for group in step.get("groups", ()) if group["task"] == task]
    recent = groups[-_RECENT_GROUPS:]
    return next_levels([Result(g["level"], each) for g in recent for each in g["passed"]], count)


def level_reached(steps: Steps) -> int:
    levels: list[int] = [group["level"] for step in steps for group in step["groups"]]
    return median_low(levels[-_RECENT_GROUPS:])


class AutoLevel(TrainerCallback):
    """Its only memory is the trainer's log, which every checkpoint holds."""

    def __init__(self, groups: int) -> None:
        self._count = groups
        self._steps: Steps = []
        self._groups: dict[tuple[str, int], tuple[int, list[Rollout]]] = {}

    def on_step_begin(self, args: Any, state: Any, control: Any, **event: Any) -> None:
        self._steps, self._groups = state.log_history, {}

    def level_of(self, rollout: Rollout, task_id: str, seed: int) -> int:
        task = f"{rollout.spec.name}/{task_id}"
        if (task, seed) not in self._groups:
            level = pick_levels(self._steps, task, self._count)[seed % self._count]
            self._groups[task, seed] = level, []
        level, rollouts = self._groups[task, seed]
        rollouts.append(rollout)
        return level

    def on_log(self, args: Any, state: Any, control: Any, **event: Any) -> None:
        if "reward" in event["logs"]:
            state.log_history[-1]["groups"] = [
                {"task": task, "level": level, "passed": [_passed(r) for r in group if not r.error]}
                for (task, _), (level, group) in self._groups.items()
            ]


def _passed(rollout: Rollout) -> bool:
    session = rollout.session
    return rollout.spec.task(session.observation.task_id).passes(session.score)

"""Evaluate, warm start, evaluate, GRPO, evaluate. Each stage is skipped if the folder has it."""

import gc
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from daywork.core.errors import ProtocolError
from daywork.evaluation.comparison import compare
from daywork.evaluation.plan import AUTO
from daywork.training import spread, trainers, warm_data
from daywork.training.auto_level import level_reached
from daywork.training.curve import draw_curve
from daywork.training.folder import eval_folder, last_checkpoint, logged_steps, write_json
from daywork.training.held_out import HeldOut
from daywork.training.model import Learner, load
from daywork.training.results import Results, Stage
from daywork.training.settings import Settings


def train(settings: Settings, folder: Path) -> Results:
    """`folder` has been claimed for these settings."""
    if (done := len(logged_steps(last_checkpoint(folder / "grpo")))) > settings.steps:
        raise ProtocolError(f"steps: {folder} has had {done} already")
    if settings.level == AUTO and settings.eval_level is None:
        # Every stage must play the same problems, and their level is known only at the end.
        settings = settings.model_copy(update={"eval_level": _train_to_a_level(settings, folder)})
        gc.collect()
    learner = load(settings)
    held_out = HeldOut(learner, settings.at_level(settings.eval_level))
    runs = eval_folder(folder, settings)
    stages: list[Stage] = []

    def evaluate(name: str) -> None:
        score = held_out.evaluate(name, runs / name).headline.score
        assert score is not None
        gain = compare(runs / stages[-1].name, runs / name).headline.difference if stages else None
        stages.append(Stage(name, score, gain))
        print(f"{name}: mean {settings.eval_split} score {score.mean:.3f}", file=sys.stderr)

    evaluate("base")
    if settings.warms_up:
        _warm_start(learner, settings, folder / "warm-start")
        evaluate("warm-start")
    steps = _grpo(learner, settings, folder / "grpo")
    if spread.steps_without_spread(steps) >= settings.patience:
        print(f"Stopped: {spread.explain_no_spread(steps)}", file=sys.stderr)
    learner.save(folder / "adapter")
    evaluate(f"grpo-{len(steps)}")

    level = held_out.settings.highest_level
    results = Results(settings.eval_split, level, settings.eval_episodes, stages, steps)
    write_json(folder / "results.json", asdict(results))
    draw_curve(results, folder / "curve.png")
    return results


def _train_to_a_level(settings: Settings, folder: Path) -> int:
    learner = load(settings)
    if settings.warms_up:
        _warm_start(learner, settings, folder / "warm-start")
    return level_reached(_grpo(learner, settings, folder / "grpo"))


def _warm_start(learner: Learner, settings: Settings, folder: Path) -> None:
    if not (folder / "adapter").exists():
        if settings.warm_data:
            chats = warm_data.from_file(settings.warm_data)
        else:
            chats = warm_data.from_oracle(settings, folder)
        trainers.warm_start(learner, settings, warm_data.with_grpo_tools(chats), folder)
        learner.save(folder / "adapter")
    learner.restore(folder / "adapter")


def _grpo(learner: Learner, settings: Settings, folder: Path) -> list[dict[str, Any]]:
    """Returns the log of each step, those before a resumption included."""
    steps = logged_steps(last_checkpoint(folder))
    if len(steps) < settings.steps and spread.steps_without_spread(steps) < settings.patience:
        trainers.grpo(learner, settings, folder)
    checkpoint = last_checkpoint(folder)
    assert checkpoint is not None
    steps = logged_steps(checkpoint)
    if spread.steps_without_spread(steps) == len(steps):
        raise ProtocolError(spread.explain_no_spread(steps))
    learner.restore(checkpoint)
    return steps

import json
import shlex
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daywork.cli import main
from daywork.evaluation.runs import read_episodes

pytestmark = pytest.mark.train


@settings(max_examples=10)
@given(first=st.integers(1, 9), then=st.integers(1, 9), seed=st.integers(0, 99))
def test_it_finds_the_level_where_rewards_differ_and_follows_it(first, then, seed):
    from daywork.training.auto_level import level_reached, pick_levels

    rng, steps = Random(seed), []
    for skill in (first, then):
        for _ in range(40):
            groups = [
                {
                    "task": "a",
                    "level": level,
                    "passed": [rng.random() < 1 / (1 + 5 ** (level - skill)) for _ in range(8)],
                }
                for level in pick_levels(steps, "a", 2)
            ]
            steps.append({"groups": groups})
        assert level_reached(steps) == skill
    assert pick_levels(steps, "another", 2) == pick_levels([], "another", 2)


def test_a_run_resumes_at_its_level_and_is_evaluated_at_any(tiny_model, tmp_path, monkeypatch):
    from daywork.training import recipe

    # The tiny model cannot play a ladder task, and a run with no spread at all is refused.
    monkeypatch.setattr(recipe.spread, "steps_without_spread", lambda steps: 0)
    small = "--task plan --level auto --rollouts 4 --micro-batch 8 --eval-episodes 2 "
    small += "--reply-tokens 4 --episode-tokens 4 --warm-episodes 2 --muon --lora-modules q_proj"

    def train(name, flags):
        out = tmp_path / name
        flags = ["--model", tiny_model, "--out", str(out), *shlex.split(f"{small} {flags}")]
        assert main(["train", *flags]) == 0
        return json.loads((out / "results.json").read_text())

    whole = train("whole", "--steps 3")
    levels = [[group["level"] for group in step["groups"]] for step in whole["steps"]]
    assert levels[0] == [2, 3] and levels[2] == [1, 1]
    train("cut", "--steps 2")
    resumed = train("cut", "--steps 3")
    assert [s["groups"] for s in resumed["steps"]] == [s["groups"] for s in whole["steps"]]

    higher = train("whole", "--steps 3 --eval-level 4")
    assert (whole["level"], higher["level"], higher["steps"]) == (1, 4, whole["steps"])
    for level in (1, 4):
        for stage in ("base", "warm-start", "grpo-3"):
            run = tmp_path / "whole" / "eval" / f"test-t0-level{level}" / stage
            played = [(each["seed"], each["options"]["level"]) for each in read_episodes(run)]
            assert played == [(0, level), (1, level)]

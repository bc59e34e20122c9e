"""A task's behaviour changes only with its version.

After raising a version, record its episodes: `PYTHONPATH=tests python tests/core/test_golden.py`.
"""

import json
from hashlib import sha256
from pathlib import Path

import daywork
from daywork.core.registry import env_names, get_spec
from support.episodes import TASKS, actions_of, every_task, trace

GOLDEN = Path(__file__).with_name("golden")


def digest(env, task_id, actions):
    traces = [
        trace(
            daywork.make(env),
            actions,
            task_id=task_id,
            seed=1,
            view=view,
            split=split,
            reward="dense",
        )
        for view in ("full", "text")
        for split in ("train", "test")
    ]
    return sha256(json.dumps(traces, sort_keys=True).encode()).hexdigest()[:16]


def recorded(env, task_id):
    wanted = [env, task_id, get_spec(env).task(task_id).version]
    lines = map(json.loads, (GOLDEN / f"{env}.jsonl").read_text().splitlines())
    return [line for line in lines if line["task"] == wanted]


def record(env, task_id):
    task = [env, task_id, get_spec(env).task(task_id).version]
    for agent in "oracle", "random":
        actions = actions_of(env, task_id, agent=agent)
        yield {"task": task, "digest": digest(env, task_id, actions), "actions": actions}


@every_task
def test_recorded_episodes_play_as_they_did(env, task_id):
    episodes = recorded(env, task_id)
    assert episodes, "this version has no recorded episodes yet"
    for episode in episodes:
        assert digest(env, task_id, episode["actions"]) == episode["digest"], "raise the version"


if __name__ == "__main__":
    for env in env_names():
        kept = [
            line for task in TASKS if task[0] == env for line in recorded(*task) or record(*task)
        ]
        lines = (json.dumps(line, separators=(",", ":")) + "\n" for line in kept)
        (GOLDEN / f"{env}.jsonl").write_text("".join(lines))

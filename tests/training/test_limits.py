"""The token limit comes from the task, and folders that had a fixed one go on."""

import json

import pytest

from daywork import ToolSession
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.cli.train import _what_decides_the_run
from daywork.core.errors import ProtocolError
from daywork.core.registry import make, select_tasks
from daywork.training import environment_factory, episode_tokens
from daywork.training.folder import claim, default_folder, eval_folder
from daywork.training.rows import row_of
from daywork.training.settings import Settings
from support.episodes import TASKS


@pytest.mark.parametrize(("env", "task_id"), TASKS)
def test_the_oracle_s_episode_fits_even_at_a_token_for_each_byte(env, task_id):
    ((spec, task),) = select_tasks(env, task_id)
    sizes = []

    def count(action, seen):
        sizes.append(len(json.dumps(action)) + len(seen.text.encode()))

    oracle, options = get_agent("oracle"), {"view": "text"}
    assert play(make(env), oracle, spec, task, 7, options=options, on_step=count)["passed"]
    assert sum(sizes) < Settings(model="m", env=env, task=task_id).token_limit


def test_the_limit_follows_the_config_unless_it_is_given():
    assert episode_tokens(task="task_3", config={"days": 9}) > 2 * episode_tokens(task="task_3")
    assert Settings(model="m", task="task_3", episode_tokens=300).token_limit == 300


def test_a_folder_with_the_former_limit_and_an_older_task_goes_on(tmp_path):
    settings = Settings(model="m", task="task_3")
    now, folder = _what_decides_the_run(settings), tmp_path / "old"
    older = {"tasks": {"focus/task_3": 0}}
    (base := folder / "eval/test-t0/base").mkdir(parents=True)
    (base / "run.json").write_text(json.dumps({"agent": "base", "episodes": 100} | older))
    held = {name: now[name] for name in now.keys() - {"level", "lora_modules", "muon"}}
    (folder / "training.json").write_text(json.dumps(held | older | {"episode_tokens": 4096}))
    assert default_folder(tmp_path, now) == folder
    with pytest.raises(ProtocolError, match="episode_tokens was 4096"):
        claim(folder, now | {"episode_tokens": 512}).__enter__()
    with claim(folder, now):
        assert eval_folder(folder, settings) != base.parent


def test_a_level_sets_the_limit_and_reaches_the_rollout():
    assert episode_tokens(task="plan", level=1) < episode_tokens(task="plan", level=5)
    plan = Settings(model="m", env="task_manager", level=2).plan("train", 1)
    job = next(iter(plan))
    with environment_factory() as factories:
        row = row_of(plan, job)
        opening = factories[row["environment"]]().reset(**row)
    assert opening == ToolSession(job.env, task_id=job.task_id, seed=0, level=2).opening

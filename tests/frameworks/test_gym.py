import json
import subprocess
import sys

import pytest

from daywork.core.registry import get_spec, select_tasks
from support.frameworks import LADDERS, LEVEL, eval_records, model_of, scripts_of

gymnasium = pytest.importorskip("gymnasium", reason="needs the gym extra")


def as_text(reply):
    message = reply[1]["choices"][0]["message"]
    return message["content"] or json.dumps(message["tool_calls"][0]["function"])


@pytest.mark.parametrize("task", LADDERS)
def test_the_rewards_add_up_to_the_score_of_eval(task, tmp_path, monkeypatch):
    scripts = scripts_of(task, tmp_path)
    with model_of(scripts) as model:
        records = eval_records(task, model, tmp_path, monkeypatch)
    env = gymnasium.make(f"daywork:daywork/{task.split('/')[1]}-v0", level=LEVEL, split="test")
    for seed, (opening, script) in enumerate(scripts.items()):
        assert env.reset(seed=seed)[0].startswith(opening)
        _, rewards, ends, cuts, infos = zip(*(env.step(as_text(r)) for r in script), strict=True)
        assert infos[-1]["grade"] == records[seed]["grade"]
        assert sum(rewards) == pytest.approx(records[seed]["score"])
        assert ends.index(True) == len(script) - 1 and not any(cuts)
        assert env.step("{}")[1:3] == (0, True)


def test_the_step_limit_truncates():
    env = gymnasium.make("daywork:daywork/easy-v0")
    env.reset(seed=0)
    spec = get_spec("task_manager")
    steps = [env.step(json.dumps(spec.idle_action)) for _ in range(spec.task("easy").max_steps)]
    assert [step[2:4] for step in steps[-2:]] == [(False, False), (False, True)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task_id", [task.id for _, task in select_tasks()])
def test_check_env_passes(task_id):
    from gymnasium.utils.env_checker import check_env

    check_env(gymnasium.make(f"daywork:daywork/{task_id}-v0").unwrapped)


@pytest.mark.parametrize(
    "imports",
    [
        "import gymnasium, daywork",
        "import gymnasium, daywork_focus.spec",
        "import daywork; assert 'gymnasium' not in sys.modules; import gymnasium",
    ],
)
def test_the_ids_are_there_in_any_order_of_imports(imports):
    check = "gymnasium.spec('daywork/plan-v0'); assert 'openenv' not in sys.modules"
    subprocess.run([sys.executable, "-c", f"import sys; {imports}; {check}"], check=True)

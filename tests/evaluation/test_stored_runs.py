"""Runs with another reward, with hints, or with tasks that have changed or gone."""

import json

import pytest

from daywork.agents.headline import headline_of, mean_score
from daywork.agents.lookup import get_agent
from daywork.core.errors import ProtocolError
from daywork.evaluation.evaluate import evaluate
from daywork.evaluation.plan import make_plan
from daywork.evaluation.releases import release_needed
from daywork.evaluation.runs import encode
from support.evaluation import EASY, daywork, figures, records_of

GREEDY = ("eval", "--agent", "greedy", *EASY, "--episodes", 2)


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    """`compare` writes its page under the current folder."""
    monkeypatch.chdir(tmp_path)


def rewrite(run, settings, **changes):
    lines = [encode(record | changes) for record in records_of(run)]
    (run / "episodes.jsonl").write_bytes(b"".join(lines))
    held = json.loads((run / "run.json").read_text()) | settings
    (run / "run.json").write_text(json.dumps({k: v for k, v in held.items() if v is not None}))


def test_a_run_that_names_no_reward_goes_on_as_dense(tmp_path):
    def play(reward):
        plan = make_plan(task=EASY[1], episodes=1, options={"reward": reward})
        evaluate(get_agent("greedy"), plan, tmp_path)

    play("dense")
    rewrite(tmp_path, {"reward": None}, options={"view": "full"})
    with pytest.raises(ProtocolError, match='reward is "dense" there'):
        play("score")
    assert daywork(*GREEDY, "--out", tmp_path) == daywork("replay", tmp_path) == 0
    assert [record["options"]["reward"] for record in records_of(tmp_path)] == ["dense"] * 2


@pytest.mark.parametrize(("env", "version"), [("task_manager", 99), ("gone", 1)])
def test_a_changed_or_missing_task_shows_what_was_stored(tmp_path, capsys, env, version):
    release = release_needed(f"{env}/easy", version)
    messages = [{"role": "assistant", "content": "Mine"}]
    assert daywork(*GREEDY, "--out", tmp_path) == 0
    rewrite(tmp_path, {"tasks": {f"{env}/easy": version}}, env=env, version=version, score=0.25)
    found = figures(capsys, *GREEDY, "--out", tmp_path)
    assert (found["headline"]["score"]["mean"], found["played_on"]) == (0.25, release)
    assert release in (tmp_path / "report.html").read_text()
    assert figures(capsys, "compare", tmp_path, tmp_path)["headline"]["a"] == 0.25
    if env != "gone":
        rewrite(tmp_path, {}, texts=["Then", *["Answer"] * len(records_of(tmp_path)[0]["actions"])])
        assert daywork("export", tmp_path) == 0
        chat = json.loads((tmp_path / "chats.jsonl").read_text().splitlines()[0])["messages"]
        assert [chat[1]["content"], chat[3]["content"]] == ["Then", "Answer"]
        rewrite(tmp_path, {}, format=1, texts=[])
    for command in ((*GREEDY, "--episodes", 3, "--out"), ("replay",), ("export",)):
        assert daywork(*command, tmp_path) == 2
        assert release in "".join(capsys.readouterr())
    rewrite(tmp_path, {}, messages=messages)
    assert daywork("export", tmp_path) == 0
    chats = (tmp_path / "chats.jsonl").read_text().splitlines()
    assert [json.loads(line)["messages"] for line in chats] == [messages] * 2


@pytest.mark.parametrize("hints", [True, False, "false"])
def test_hints_are_marked_wherever_scores_are_shown(tmp_path, capsys, hints):
    command = ("eval", "--agent", "random", "--task", "task_1", "--episodes", 1, "--out", tmp_path)
    assert daywork(*command, "--config", json.dumps({"hints": hints})) == 0
    table = capsys.readouterr().out
    assert daywork("compare", tmp_path, tmp_path) == 0
    for shown in (table, capsys.readouterr().out, (tmp_path / "report.html").read_text()):
        assert ("with hints" in shown) == (hints is True)


def test_an_added_environment_stays_out_of_the_headline():
    tasks = ["focus/task_3", "task_manager/easy", "parcels/label"]
    assert headline_of(tasks) == ("mean without drills, parcels", ["focus/task_3"])
    assert headline_of(tasks[2:]) == ("mean", ["parcels/label"])
    own, added = {"env": "focus", "task_id": "task_3"}, {"env": "parcels", "task_id": "label"}
    assert mean_score([own | {"score": 0.2}, added | {"score": 1}]) == 0.2

"""What users stored with 0.1.0 opens whole. `frozen/stored` holds samples that it wrote."""

import json
import shutil
from pathlib import Path

import pytest

from daywork.agents.headline import installed_task
from daywork.evaluation.runs import read_episodes
from support.evaluation import daywork, figures
from support.scripted_model import ScriptedModel, fails

STORED = Path(__file__).parent / "frozen/stored"
TODAY = ("--today", "2027-03-01")
# Seeds 0 and 1.
GREEDY_SCORES = {
    "scheduling/task_easy": [1, 1],
    "scheduling/task_medium": [0.8, 0.785],
    "scheduling/task_hard": [0.6, 0.545912],
    "scheduling/task_disrupted": [0.72, 0.423077],
    "focus/task_1": [0, 0],
    "focus/task_2": [0, 0.376],
    "focus/task_3": [0, 0.060444],
    "task_manager/easy": [1, 1],
    "task_manager/medium": [1, 1],
    "task_manager/hard": [1, 1],
    "task_manager/plan": [0.896907, 0.856876],
    "task_manager/brief": [0, 0.055789],
    "task_manager/brief_live": [0, 0.003081],
}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


def test_the_copies_are_the_released_files():
    released = Path(__file__).parents[3] / "shared/data/released"
    if not released.is_dir():
        pytest.skip("../shared/data is not here; the other tests read the copies")
    assert contents(STORED) == contents(released)


def test_every_episode_is_read_with_its_score_and_actions():
    scores, steps = {}, 0
    for record in read_episodes(Path("run-greedy")):
        scores.setdefault(f"{record['env']}/{record['task_id']}", []).append(record["score"])
        steps += len(record["actions"])
    assert (scores, steps) == (GREEDY_SCORES, 621)


def test_runs_are_compared_on_their_stored_scores(capsys):
    same = figures(capsys, "compare", "run-greedy", "run-greedy")
    means = {task: sum(scores) / 2 for task, scores in GREEDY_SCORES.items()}
    assert {row["name"]: row["a"] for row in same["tasks"]} == pytest.approx(means)
    assert same["headline"]["ties"] == 18

    both = figures(capsys, "compare", "run-greedy", "run-scripted-model")
    assert (both["a"], both["b"], both["only_in_a"]) == ("greedy", "scripted", 24)
    assert (both["headline"]["ties"], both["headline"]["b"]) == (2, 1)


def is_unchanged(task):
    return installed_task(task).version == 1


@pytest.mark.parametrize("run", ["run-greedy", "run-scripted-model"])
def test_a_run_replays_or_names_the_release_that_can(run, capsys):
    same = [is_unchanged(f"{r['env']}/{r['task_id']}") for r in read_episodes(Path(run))]
    assert daywork("replay", run) == (0 if all(same) else 2)
    said = capsys.readouterr().out
    assert (f"{sum(same)} of {sum(same)} episodes match" in said) == any(same)
    assert ("Replay them with Daywork 0.1.0" in said) != all(same)


def exported(run, *options):
    assert daywork("export", run, "--min-score", 0, *options) == 0
    return [json.loads(line) for line in Path(run, "chats.jsonl").read_bytes().splitlines()]


def test_a_run_is_exported_or_names_the_release_that_can(capsys):
    unchanged = {task: scores for task, scores in GREEDY_SCORES.items() if is_unchanged(task)}
    assert daywork("export", "run-greedy", "--min-score", 0) == (0 if unchanged else 2)
    said = "".join(capsys.readouterr())
    assert ("export them with Daywork 0.1.0" in said) == (unchanged != GREEDY_SCORES)
    scores = {}
    for chat in exported("run-greedy") if unchanged else ():
        assert chat["tools"] and chat["messages"][2]["tool_calls"]
        scores.setdefault(f"{chat['env']}/{chat['task_id']}", []).append(chat["score"])
    assert scores == unchanged


def test_a_models_own_messages_are_exported():
    def said(chat):
        return [(message["role"], message["content"]) for message in chat["messages"]]

    stored = list(map(said, read_episodes(Path("run-scripted-model"))))
    assert [len(messages) for messages in stored] == [8, 8]
    assert list(map(said, exported("run-scripted-model", "--verbatim"))) == stored


def test_the_same_command_gives_the_figures_and_the_report_and_keeps_the_episodes(capsys):
    summary = figures(capsys, "eval", "--agent", "greedy", "--episodes", 2, "--out", "run-greedy")
    assert {row["name"]: row["episodes"] for row in summary["tasks"]} == dict.fromkeys(
        GREEDY_SCORES, 2
    )
    assert summary["headline"]["score"]["mean"] == pytest.approx(6.123086 / 18)
    page = Path("run-greedy/report.html").read_text("utf-8")
    assert "<b>0.340</b>" in page and all(task in page for task in GREEDY_SCORES)
    assert list(read_episodes(Path("run-greedy"))) == list(read_episodes(STORED / "run-greedy"))


def test_a_models_run_is_summed_up_without_asking_the_model_again(capsys, monkeypatch):
    with ScriptedModel(fails(400)) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        line = "eval --agent llm --task task_manager/easy --episodes 2 --out run-scripted-model"
        summary = figures(capsys, *line.split())
    assert not model.requests
    assert (summary["headline"]["score"]["mean"], summary["prompt_tokens"]) == (1, 600)


@pytest.mark.parametrize("plan", ["cafe-plan.csv", "cafe-plan.xlsx", "cafe-plan.json"])
def test_a_saved_roster_has_the_rows_and_the_open_place_it_was_saved_with(plan, capsys):
    saved = json.loads(Path("cafe-plan.json").read_bytes())
    found = figures(capsys, "check", "cafe", plan)
    # Its soft cost was counted under other rules of fairness and of a shift's period.
    assert (found["hard_violations"], found["open_places"]) == (0, 1)
    assert len(found["plan"]) == 28
    for part in ("plan", "left"):
        assert found[part] == saved[part]


def test_a_saved_task_plan_keeps_its_order_and_its_days(capsys):
    # It cost 1 when a deadline was the start of its day, and `finish` the morning after.
    found = figures(capsys, "check", "tasks.csv", "tasks-plan.csv", *TODAY)
    assert (found["objective"], found["hard_violations"]) == (0, 0)
    assert [(row["title"], row["finish"], row["days_late"]) for row in found["plan"]] == [
        ("Book the hall", "2027-03-01", 0),
        ("Agree the budget", "2027-03-03", 0),
        ("Renew the insurance", "2027-03-04", 0),
        ("Invite the speakers", "2027-03-07", 0),
        ("Design the poster", "2027-03-09", 0),
        ("Order food, drinks and cake", "2027-03-10", 0),
        ("Print the programme", "2027-03-12", 0),
        ("Tidy the store room", "2027-03-15", 0),
    ]

"""`daywork eval` and `daywork replay` with the agents that need no model."""

import json
from pathlib import Path

import pytest

from daywork.agents.lookup import get_agent
from daywork.core.errors import ProtocolError
from daywork.core.registry import select_tasks
from daywork.evaluation import scale
from daywork.evaluation.evaluate import evaluate
from daywork.evaluation.folder import open_run
from daywork.evaluation.plan import make_plan
from daywork.evaluation.runs import read_episodes
from support.episodes import TASKS
from support.evaluation import EASY, daywork, figures, records_of
from support.processes import free_port

FOCUS = ("eval", "--agent", "random", "--task", "task_1", "--episodes", 4)
FLAKY = ("eval", "--agent", "support.evaluation:fails_on_odd_seeds", *EASY, "--episodes", 4)


@pytest.fixture
def run(tmp_path):
    assert daywork(*FOCUS, "--out", tmp_path) == 0
    return tmp_path


def rewrite(folder, change):
    records = list(read_episodes(folder))
    change(records[1])
    (folder / "episodes.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in records))


def test_every_task_is_played_and_replays_and_drills_stay_out_of_the_headline(tmp_path, capsys):
    found = figures(capsys, "eval", "--agent", "greedy", "--episodes", 2, "--out", tmp_path)
    records = records_of(tmp_path)
    played = sorted((r["env"], r["task_id"], r["split"], r["seed"]) for r in records)
    assert played == sorted((*task, "test", seed) for task in TASKS for seed in (0, 1))
    drills = {(spec.name, task.id) for spec, task in select_tasks() if task.drill}
    counted = [r["score"] for r in records if (r["env"], r["task_id"]) not in drills]
    assert found["headline"]["score"]["mean"] == pytest.approx(sum(counted) / len(counted))
    assert daywork("replay", tmp_path) == 0


def test_a_small_run_starts_no_worker(tmp_path, monkeypatch):
    monkeypatch.delattr(scale, "process_pool")
    assert daywork("eval", "--agent", "greedy", *EASY, "--workers", 8, "--out", tmp_path) == 0


def test_a_lost_episode_is_in_no_mean_and_fails_the_command(tmp_path, capsys):
    assert daywork(*FLAKY, "--out", tmp_path) == 1
    output = capsys.readouterr().out
    assert "2 lost: ConnectionError: <b>odd</b>" in output and "\x1b" not in output
    assert [record["score"] for record in records_of(tmp_path)] == [0, None, 0, None]
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;odd" in page and "<b>odd" not in page and "incomplete" in page
    assert daywork("replay", tmp_path) == 0


def test_a_run_can_grow_and_keeps_what_it_had(run):
    before = (run / "episodes.jsonl").read_bytes()
    assert daywork(*FOCUS, "--episodes", 5, "--rollouts", 2, "--out", run) == 0
    assert (run / "episodes.jsonl").read_bytes().startswith(before)
    played = [(record["seed"], record["rollout"]) for record in records_of(run)]
    assert played == [(seed, rollout) for seed in range(5) for rollout in range(2)]


def test_a_line_torn_by_a_kill_is_played_again(run):
    whole = (run / "episodes.jsonl").read_bytes()
    (run / "episodes.jsonl").write_bytes(whole[:-40])
    assert len(records_of(run)) == 3
    assert daywork(*FOCUS, "--out", run) == 0
    assert (run / "episodes.jsonl").read_bytes() == whole


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("--agent", "greedy"), 'agent is "random" there and "greedy" here'),
        (("--split", "train"), "split"),
        (("--task", "task_2"), "tasks"),
        (("--config", '{"days": 2}'), "config"),
        (("--episodes", 3), "episodes"),
    ],
)
def test_other_settings_in_the_same_folder_are_refused(run, capsys, change, named):
    before = {file: file.read_bytes() for file in run.iterdir()}
    assert daywork(*FOCUS, *change, "--out", run) == 2
    assert named in capsys.readouterr().err
    assert {file: file.read_bytes() for file in run.iterdir()} == before


def test_a_second_writer_is_refused(run, capsys):
    with open_run(run, json.loads((run / "run.json").read_text())):
        assert daywork(*FOCUS, "--out", run) == 2
    assert "another run is writing" in capsys.readouterr().err


def test_a_damaged_or_foreign_file_is_refused_and_kept(run, capsys):
    rewrite(run, lambda record: record.update(score="high"))
    before = (run / "episodes.jsonl").read_bytes()
    assert daywork(*FOCUS, "--out", run) == 2
    assert "line 2: episode.score" in capsys.readouterr().err
    (run / "run.json").unlink()
    assert daywork(*FOCUS, "--out", run) == 2
    assert (run / "episodes.jsonl").read_bytes() == before


def test_the_default_folder_is_resumed_only_while_unfinished(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in (FOCUS, FOCUS, FLAKY, (*FLAKY, "--resume")):
        daywork(*command)
    names = sorted(folder.name for folder in Path(".daywork/runs").iterdir())
    assert [(name[:6], name[-1]) for name in names] == [
        ("random", "1"),
        ("random", "2"),
        ("suppor", "1"),
    ]


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (("--config", '{"dayz": 1}'), "focus/task_1: config.dayz"),
        (("--split", "dev"), "'validation'"),
        (("--episodes", 1001), "test has 1000 seeds"),
        (("--temperature", 1), "only for --agent llm"),
        (("--agent", "llm"), "API_BASE_URL"),
        (("--agent", "oracle", "--url", "http://127.0.0.1:{port}"), "in process"),
        (("--url", "http://127.0.0.1:{port}"), "no Daywork server"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, capsys, mistake, named):
    mistake = [str(part).replace("{port}", str(free_port())) for part in mistake]
    assert daywork(*FOCUS, *mistake, "--out", tmp_path / "run") == 2
    assert named in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_a_server_gives_the_same_episodes(run, url):
    assert daywork(*FOCUS, "--url", url, "--out", run / "served") == 0
    assert records_of(run / "served") == records_of(run)


def test_a_server_with_another_version_of_a_task_is_refused(tmp_path, url):
    plan = make_plan(task="task_1")
    plan.tasks["focus/task_1"] += 1
    with pytest.raises(ProtocolError, match="does not have version"):
        evaluate(get_agent("greedy"), plan, tmp_path, url=url)


def test_an_instance_is_in_each_record_and_only_its_digest_elsewhere(tmp_path):
    def play(title):
        options = {"instance": {"today": "2027-01-04", "tasks": [{"title": title}]}}
        return evaluate(get_agent("greedy"), make_plan("task_manager", options=options), tmp_path)

    assert play("Mine alone").complete
    (record,) = records_of(tmp_path)
    assert record["options"]["instance"]["tasks"][0]["title"] == "Mine alone"
    assert [f.name for f in tmp_path.iterdir() if "Mine" in f.read_text()] == ["episodes.jsonl"]
    assert daywork("replay", tmp_path) == 0
    with pytest.raises(ProtocolError, match='instance is "sha256:'):
        play("Another")
    with pytest.raises(ProtocolError, match=r"instance\.tasks\.0\.title"):
        play(None)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda r: r["rewards"].__setitem__(2, 0.987), "step 3: the reward"),
        (lambda r: r.update(score=0.987), "recorded as 0.987"),
        (lambda r: r.update(passed=not r["passed"]), "passed is"),
        (lambda r: r["options"].update(reward="none"), "cannot be played"),
        (lambda r: r["rewards"].pop(), "rewards"),
        (lambda r: (r["rewards"].pop(), r["actions"].pop()), "stop before"),
        (lambda r: (r["rewards"].append(0), r["actions"].append({})), "already over"),
    ],
)
def test_replay_finds_a_changed_record(run, capsys, change, named):
    rewrite(run, change)
    assert daywork("replay", run) == 1
    output = capsys.readouterr().out
    assert "seed 1 rollout 0" in output and named in output and "3 of 4" in output


def test_replay_of_nothing_is_no_success(tmp_path):
    assert daywork("replay", tmp_path) == 2
    (tmp_path / "episodes.jsonl").touch()
    assert daywork("replay", tmp_path) == 2

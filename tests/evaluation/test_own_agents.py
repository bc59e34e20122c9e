"""A user's agent: its faults are scored, and two of them never share a run."""

import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from daywork.agents.lookup import get_agent
from daywork.cli import inference
from daywork.evaluation.batches import play_in_batches
from daywork.evaluation.plan import make_plan
from daywork.evaluation.player import Work
from daywork.evaluation.pool import WorkerDied, process_pool
from support.evaluation import EASY, daywork, figures, records_of

MINE = ("eval", "--agent", "mine:act", *EASY, "--episodes", 2)
ADDS_THEN = """import os, sys
def act(seen):
    if seen.step_count == 0:
        return {{"command": "add", "title": "A"}}
    {}
"""
FAULTS = [
    ("raise KeyError('x')", "the agent raised KeyError: 'x' (mine.py, line 5)"),
    ("sys.exit(0)", "the agent raised SystemExit: 0"),
    ("return {'command': 'fly'}", "the agent returned a malformed action.command"),
    ("return None", "the agent returned a malformed action"),
]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(source):
        Path("mine.py").write_text(source)
        sys.modules.pop("mine", None)

    yield write
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("served", [False, True])
@pytest.mark.parametrize(("line", "reason"), FAULTS)
def test_a_fault_ends_the_episode_at_its_score(write, url, capsys, line, reason, served):
    write(ADDS_THEN.format("return {'command': 'submit'}"))
    submitted = figures(capsys, *MINE)["headline"]["score"]["mean"]
    write(ADDS_THEN.format(line))
    assert daywork(*MINE, "--out", "run", *(("--url", url) if served else ())) == 0
    assert f"2 ended early, at the score so far: {reason}" in capsys.readouterr().out
    assert [record["score"] for record in records_of(Path("run"))] == [submitted] * 2
    assert daywork("replay", "run") == 0


@pytest.mark.parametrize(("line", "reason"), FAULTS)
def test_inference_scores_a_fault(write, url, capsys, line, reason):
    write(ADDS_THEN.format(line))
    assert inference.main([*EASY, "--agent", "mine:act", "--url", url]) == 0
    said = capsys.readouterr()
    assert "[END] success=false steps=1" in said.out and reason in said.err


def test_a_constructor_that_raises_is_scored(write, capsys):
    write("class act:\n    def __init__(self): 1 / 0")
    found = figures(capsys, *MINE)
    assert (found["lost"], found["headline"]["score"]["mean"]) == (0, 0)


@pytest.mark.slow
def test_an_exit_in_a_worker_is_scored(write):
    import pickle
    from functools import partial

    from daywork.evaluation.worker import play_batch

    write(ADDS_THEN.format("sys.exit(0)"))
    plan = make_plan(task=EASY[1], episodes=1)
    agent, jobs = pickle.dumps(get_agent("mine:act")), pickle.dumps(list(plan))
    with process_pool(1) as submit:
        played = submit(partial(play_batch, agent, pickle.dumps(plan), None, jobs)).result()
    (outcome,) = pickle.loads(played).outcomes
    assert outcome.score is not None and "SystemExit" in outcome.gave_up


def test_an_agent_that_kills_its_worker_is_scored(write):
    def dies(jobs):
        raise WorkerDied("gone")

    write(ADDS_THEN.format("os._exit(1)"))
    work = Work(get_agent("mine:act"), make_plan(task=EASY[1], episodes=1))
    (played,) = play_in_batches(work, iter(work.plan), 1, [nullcontext(dies)])
    assert played.outcomes[0].score == 0 and "killed its worker" in played.outcomes[0].gave_up


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def act(:", "SyntaxError"),
        ("import sys; sys.exit(0)", "SystemExit: 0 (mine.py, line 1)"),
        ("1 / 0", "ZeroDivisionError"),
        ("act = 3", "not a function"),
    ],
)
def test_an_agent_that_cannot_be_loaded_is_one_line(write, capsys, source, said):
    write(source)
    assert daywork(*MINE) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line


def test_a_run_is_resumed_only_when_asked(write, capsys):
    def kept():
        return {file: file.read_bytes() for file in first.iterdir()}

    write(ADDS_THEN.format("if seen.seed: raise ConnectionError('my model is down')"))
    assert daywork(*MINE) == 1
    (first,) = Path(".daywork/runs").iterdir()
    before = kept()
    write("def act(seen): return {'command': 'submit'}")
    found = figures(capsys, *MINE)
    assert (found["headline"]["steps"], found["gave_up"]) == (1, {})
    assert daywork(*MINE, "--out", first) == 2
    assert "--resume" in capsys.readouterr().err
    assert kept() == before
    assert daywork(*MINE, "--out", first, "--resume") == 0
    assert ["gave_up" in record for record in records_of(first)] == [True, False]

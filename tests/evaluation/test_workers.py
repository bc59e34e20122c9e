"""Episodes shared among local processes."""

import os
import signal
import time
from contextlib import nullcontext
from functools import partial

import psutil
import pytest

from daywork.agents.lookup import get_agent
from daywork.evaluation.batches import play_in_batches
from daywork.evaluation.plan import make_plan
from daywork.evaluation.player import Player, Work
from daywork.evaluation.pool import WorkerDied, process_pool
from support.evaluation import daywork, lines_in, records_of, running, workers_in
from support.processes import eventually


def test_an_episode_that_kills_every_worker_loses_only_itself():
    work = Work(get_agent("greedy"), make_plan(task="task_manager/easy", episodes=40))

    def dies_on_seed_20(jobs):
        if any(job.seed == 20 for job in jobs):
            raise WorkerDied("out of memory")
        return Player(work).play(jobs)

    batches = play_in_batches(work, iter(work.plan), 40, [nullcontext(dies_on_seed_20)] * 3)
    scores = sorted((each.job.seed, each.score) for batch in batches for each in batch.outcomes)
    assert scores == [(seed, None if seed == 20 else 1) for seed in range(40)]


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_the_episodes_are_those_of_one_process_though_a_worker_and_the_run_are_killed(
    tmp_path, monkeypatch
):
    command = ("eval", "--agent", "support.evaluation:Watched", "--env", "focus", "--episodes", 100)
    monkeypatch.setenv("WATCH", str(tmp_path))
    (tmp_path / "die").touch()
    with running(*command, "--workers", 2, "--out", tmp_path, env={"PAUSE_S": "0.2"}):
        eventually(lambda: len(workers_in(tmp_path)) == 2, 60)
        so_far = lines_in(tmp_path)
        eventually(lambda: lines_in(tmp_path) > so_far + 10)
    assert set(workers_in(tmp_path).values()) == {"None"}
    eventually(lambda: all(map(is_gone, workers_in(tmp_path))))
    assert all(record["error"] is None for record in records_of(tmp_path))

    assert lines_in(tmp_path) < 300
    for folder in (tmp_path, tmp_path / "alone"):
        assert daywork(*command, "--workers", 1, "--resume", "--out", folder) == 0
    assert records_of(tmp_path) == records_of(tmp_path / "alone")


def test_the_pool_replaces_a_killed_worker_and_leaves_none_behind():
    with process_pool(1) as submit:
        first = submit(os.getpid).result()
        with pytest.raises(WorkerDied):
            submit(partial(os.kill, first, signal.SIGKILL)).result()
        second = submit(os.getpid).result()
        assert second != first
        submit(partial(time.sleep, 600))
    eventually(lambda: is_gone(second))


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_audit_leaves_no_worker_behind(stop):
    with running("audit", "--env", "scheduling", "--workers", 2) as run:
        children = psutil.Process(run.pid).children
        eventually(lambda: sum(each.cpu_times().user > 1 for each in children()) == 2, 90)
        workers = [each.pid for each in children()]
        run.send_signal(stop)
        assert run.wait(10) == (130 if stop == signal.SIGINT else -stop)
    eventually(lambda: all(map(is_gone, workers)), 5)


def test_what_a_worker_prints_is_shown_and_does_not_spoil_its_result(capfd):
    with process_pool(1) as submit:
        assert submit(partial(os.write, 1, b"from C\n")).result() == 7
        submit(partial(os.write, 2, b"x" * 200_000)).result(30)
        submit(partial(print, "from Python")).result()
    assert capfd.readouterr().err == f"from C\n{'x' * 200_000}from Python\n"

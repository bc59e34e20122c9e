"""Where a run's episodes are played. The episodes themselves are the same everywhere."""

import os
import pickle
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial

from daywork.agents.settings import DEFAULT_CONCURRENCY
from daywork.evaluation.batches import PlayBatch, play_in_batches
from daywork.evaluation.player import Played, Player, Work
from daywork.evaluation.pool import process_pool
from daywork.evaluation.runs import Job
from daywork.evaluation.worker import play_batch

# About what a worker spends on imports before its first episode.
_WORKER_START_S = 1.5
_TRIAL_S = 0.5


@dataclass(frozen=True)
class Scale:
    # The most processes that play, this one included. None is one for each core.
    workers: int | None = None
    # Episodes at once, where they wait for a model or a server.
    concurrency: int = DEFAULT_CONCURRENCY
    ray_address: str | None = None


def play_all(
    work: Work, jobs: Iterator[Job], count: int, scale: Scale
) -> Generator[Played, None, None]:
    if not count:
        return
    if scale.ray_address:
        from daywork.evaluation.cluster import cluster_workers

        most = scale.concurrency if work.mostly_waits else scale.workers
        with cluster_workers(work, scale.ray_address, most) as workers:
            yield from play_in_batches(work, jobs, count, workers[:count])
    elif work.mostly_waits:
        threads = [_in_this_process(work) for _ in range(min(scale.concurrency, count))]
        yield from play_in_batches(work, jobs, count, threads)
    else:
        yield from _on_local_cores(work, jobs, count, scale.workers or _core_count())


def _on_local_cores(
    work: Work, jobs: Iterator[Job], count: int, workers: int
) -> Generator[Played, None, None]:
    """Starts in this process, and adds workers once enough work remains to repay their start."""
    player, began, helpers = Player(work), time.perf_counter(), 0
    for done, job in enumerate(jobs, 1):
        yield player.play([job])
        spent, left = time.perf_counter() - began, count - done
        seconds_left = spent / done * left if spent > _TRIAL_S else 0.0
        if helpers := min(workers - 1, left, int(seconds_left / (2 * _WORKER_START_S))):
            break
    if not helpers:
        return
    agent, plan = pickle.dumps(work.agent), pickle.dumps(work.plan)
    with process_pool(helpers) as submit:

        def play(batch: list[Job]) -> Played:
            call = partial(play_batch, agent, plan, work.url, pickle.dumps(batch))
            played: Played = pickle.loads(submit(call).result())
            return played

        pooled = [nullcontext(play)] * helpers
        yield from play_in_batches(work, jobs, left, [_in_this_process(work), *pooled])


@contextmanager
def _in_this_process(work: Work) -> Iterator[PlayBatch]:
    with closing(Player(work)) as player:
        yield player.play


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

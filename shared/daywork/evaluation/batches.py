"""Hands out a run's jobs in batches, and plays a dead worker's batch again."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from queue import SimpleQueue
from threading import Event, Lock, Thread

from daywork.evaluation.player import Played, Work
from daywork.evaluation.pool import WorkerDied
from daywork.evaluation.runs import Job

PlayBatch = Callable[[list[Job]], Played]
# Plays one batch at a time: in this process, in the pool or on a cluster.
Worker = AbstractContextManager[PlayBatch]

# Long enough to hide the cost of sending a batch. Slower episodes are sent one by one.
_BATCH_S = 0.2
_MOST_BATCH_BYTES = 2**22
_WAIT_FOR_CLOSE_S = 1.0


def play_in_batches(
    work: Work, jobs: Iterator[Job], count: int, workers: Sequence[Worker]
) -> Generator[Played, None, None]:
    """Yields the `count` jobs' episodes as they end. `jobs` may stop short of that."""
    results: SimpleQueue[Played | BaseException | None] = SimpleQueue()
    lock, stopped = Lock(), Event()

    def take(size: int) -> list[Job]:
        with lock:
            return [] if stopped.is_set() else list(islice(jobs, size))

    def feed(worker: Worker) -> None:
        try:
            with worker as play:
                size = 1
                while batch := take(size):
                    began = time.perf_counter()
                    for played in _play_with_retry(work, play, batch):
                        results.put(played)
                    if not work.mostly_waits:
                        size = _next_size(size, time.perf_counter() - began, len(played.lines))
        except BaseException as error:
            results.put(error)
        results.put(None)

    # Daemons, unlike a ThreadPoolExecutor's threads, so Ctrl-C does not wait for a model's answer.
    threads = [Thread(target=feed, args=(worker,), daemon=True) for worker in workers]
    for thread in threads:
        thread.start()
    try:
        feeding = len(threads)
        while count and feeding:
            if isinstance(result := results.get(), BaseException):
                raise result
            if result is None:
                feeding -= 1
                continue
            count -= len(result.outcomes)
            yield result
    finally:
        stopped.set()
        deadline = time.monotonic() + _WAIT_FOR_CLOSE_S
        for thread in threads:
            thread.join(max(0.0, deadline - time.monotonic()))


def _play_with_retry(work: Work, play: PlayBatch, batch: list[Job]) -> Iterator[Played]:
    """The retry is job by job, so an episode that kills every worker takes no other with it."""
    try:
        yield play(batch)
    except WorkerDied:
        for job in batch:
            try:
                yield play([job])
            except WorkerDied as death:
                yield Played.of([work.killed(job, str(death))])


def _next_size(size: int, seconds: float, line_bytes: int) -> int:
    growth = min(2.0, _BATCH_S / max(seconds, 1e-6), _MOST_BATCH_BYTES / line_bytes)
    return max(1, int(size * growth))

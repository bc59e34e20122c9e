"""Worker processes on this machine, from AnyIO's pool.

Each of its workers has its own pipe. The standard library's workers share one, and that pool
hangs when a worker is killed while it sends a result.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process
from anyio.from_thread import start_blocking_portal

from daywork.evaluation.worker import call_in_worker


class WorkerDied(ChildProcessError):
    """The call is lost. The next one gets another worker."""


@contextmanager
def process_pool(size: int) -> Iterator[Callable[[Callable[[], Any]], Future[Any]]]:
    """Gives a function that submits a call. Leaving the block kills the workers."""
    limiter = CapacityLimiter(size)

    async def run(call: Callable[[], Any]) -> Any:
        try:
            result, printed = await to_process.run_sync(
                call_in_worker, pickle.dumps(call), cancellable=True, limiter=limiter
            )
        except BrokenWorkerProcess:
            raise WorkerDied("a worker process ended unexpectedly") from None
        sys.stderr.write(printed)
        return result

    with start_blocking_portal() as portal:
        try:
            yield lambda call: portal.start_task_soon(run, call)
        finally:
            portal.call(portal.stop, True)

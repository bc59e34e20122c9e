"""Slow work runs in threads, so that the event loop keeps serving steps."""

import asyncio
import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from enum import Enum, auto
from itertools import cycle
from math import inf
from typing import Any, TypeVar, cast

from daywork.core.errors import CapacityError
from daywork.server.faults import HungUp

T = TypeVar("T")
# Returns when the caller has hung up.
Hangup = Callable[[], Coroutine[Any, Any, None]]
# Work that plays actions calls this before each. It raises if the work should stop.
Check = Callable[[], None]

# After playing actions for this much CPU time, work starts again in the `LONG` queue.
LONG_AFTER_S = 0.5
MAX_WAITING_BYTES = 32 * 2**20
# Only small work may use these, so large requests cannot get it refused.
RESERVED_BYTES = 4 * 2**20


class Kind(Enum):
    """Each kind of work has its own queue and thread, and never waits for another kind."""

    SMALL = auto()
    PARSE = auto()
    NEW = auto()
    RESUMED = auto()
    REBUILT = auto()
    LONG = auto()


class _TooLong(Exception):
    pass


class _Queue:
    """Takes its newest and oldest job in turn: none waits for a whole burst, and none forever."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "daywork")
        self._jobs: OrderedDict[Future[Any], Callable[[], Any]] = OrderedDict()
        self._newest = cycle([False, True])

    def add(self, work: Callable[[], T]) -> Future[T]:
        result: Future[T] = Future()
        self._jobs[result] = work
        self._thread.submit(self._run_one)
        return result

    def drop(self, result: Future[Any]) -> None:
        self._jobs.pop(result, None)

    def _run_one(self) -> None:
        try:
            result, work = self._jobs.popitem(last=next(self._newest))
        except KeyError:
            return
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except Exception as error:
                result.set_exception(error)
                # The traceback holds this frame, and a cycle would keep the request in memory.
                del result


class Workers:
    def __init__(self) -> None:
        self._queues: defaultdict[Kind, _Queue] = defaultdict(_Queue)
        self._waiting_bytes = 0

    async def run(
        self, work: Callable[[Check], T], kind: Kind, hangup: Hangup, request_bytes: int = 0
    ) -> T:
        """`request_bytes` is the size of the request that stays in memory meanwhile."""
        limit = MAX_WAITING_BYTES + RESERVED_BYTES * (kind is Kind.SMALL)
        if request_bytes and self._waiting_bytes + request_bytes > limit:
            raise CapacityError("the server is busy with other large requests; try again shortly")
        self._waiting_bytes += request_bytes
        gone = asyncio.create_task(hangup())
        try:
            # An idle thread would start at once, even for a caller who has already left.
            await asyncio.sleep(0)
            if gone.done():
                raise HungUp
            with suppress(_TooLong):
                return await _result_unless(gone, self._queues[kind], work, LONG_AFTER_S)
            return await _result_unless(gone, self._queues[Kind.LONG], work, inf)
        finally:
            gone.cancel()
            self._waiting_bytes -= request_bytes


async def _result_unless(
    gone: asyncio.Task[None], queue: _Queue, work: Callable[[Check], T], limit_s: float
) -> T:
    stop_at: float | None = None

    def check() -> None:
        nonlocal stop_at
        if gone.done():
            raise HungUp
        now = time.thread_time()
        stop_at = stop_at or now + limit_s
        if now > stop_at:
            raise _TooLong

    job = queue.add(lambda: work(check))
    result: asyncio.Future[Any] = asyncio.wrap_future(job)
    try:
        await asyncio.wait([result, gone], return_when=asyncio.FIRST_COMPLETED)
        if not result.done():
            raise HungUp
        return cast(T, result.result())
    finally:
        queue.drop(job)
        result.cancel()
        # As in `_run_one`: these hold the error, whose traceback holds this frame.
        del job, result

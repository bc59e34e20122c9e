"""Slow work runs in a few threads, so that the event loop keeps serving steps."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from daywork.core.errors import CapacityError

T = TypeVar("T")

THREADS = 4
MAX_WAITING_BYTES = 32 * 2**20


class Workers:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS, "daywork")
        self._waiting_bytes = 0

    async def run(self, work: Callable[[], T], request_bytes: int = 0) -> T:
        """`request_bytes` is the size of the request that stays in memory meanwhile."""
        if self._waiting_bytes + request_bytes > MAX_WAITING_BYTES:
            raise CapacityError("the server is busy with other large requests; try again shortly")
        self._waiting_bytes += request_bytes
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        finally:
            self._waiting_bytes -= request_bytes

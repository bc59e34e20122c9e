"""Request bodies that are still arriving, held to a total size and a time."""

import asyncio

from starlette.types import Receive

from daywork.core.errors import CapacityError
from daywork.server.faults import HungUp, TooSlow
from daywork.server.parsing import check_size

MAX_UNFINISHED_BYTES = 32 * 2**20
UPLOAD_TIMEOUT_S = 60.0


class Uploads:
    def __init__(self) -> None:
        # The bytes held under each deadline, the longest silent first.
        self._held: dict[asyncio.Timeout, int] = {}
        self._total = 0

    async def read(self, receive: Receive, limit: int) -> bytearray:
        body, deadline = bytearray(), asyncio.timeout(UPLOAD_TIMEOUT_S)
        due = deadline.when()
        try:
            async with deadline:
                while (event := await receive())["type"] == "http.request":
                    body += event.pop("body", b"")
                    check_size(len(body), limit)
                    if not event.get("more_body"):
                        return body
                    self._hold(deadline, len(body))
            raise HungUp
        except TimeoutError:
            if deadline.when() == due:
                raise TooSlow(f"request: the body took over {UPLOAD_TIMEOUT_S:g} s") from None
            raise CapacityError("the server is busy with other uploads; try again") from None
        finally:
            self._release(deadline)

    def _hold(self, deadline: asyncio.Timeout, size: int) -> None:
        self._release(deadline)
        self._held[deadline] = size
        self._total += size
        # Refusing the newcomer instead would let a few stalled uploads keep everyone out.
        while self._total > MAX_UNFINISHED_BYTES:
            silent = next(iter(self._held))
            self._release(silent)
            if not silent.expired():
                silent.reschedule(0)

    def _release(self, deadline: asyncio.Timeout) -> None:
        self._total -= self._held.pop(deadline, 0)

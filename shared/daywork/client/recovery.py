"""How both clients survive a lost session: they replay the episode in a new one."""

import time
from abc import ABC, abstractmethod
from typing import Any

import orjson

from daywork.client.wire import ServerStopping, SessionLost, encode
from daywork.core.errors import CapacityError

DEFAULT_PATIENCE_S = 30.0
_FIRST_PAUSE_S = 0.05
_LONGEST_PAUSE_S = 2.0


class History:
    """The reset and the answered actions. An unanswered one is never in it, so none is doubled."""

    def __init__(self) -> None:
        self.options: dict[str, Any] = {}
        self._actions: list[bytes] = []
        self._last: dict[str, Any] = {}

    def add(self, kind: str, sent: bytes, answer: dict[str, Any]) -> None:
        if kind == "reset":
            seen = answer["observation"]
            # The server may have drawn the seed and chosen the task.
            self.options = orjson.loads(sent) | {key: seen[key] for key in ("task_id", "seed")}
            self._actions = [encode(action) for action in self.options.get("replay") or []]
            self._last = seen
        elif kind == "step" and not self._last["done"]:
            self._actions.append(sent)
            self._last = answer["observation"]

    def replay_options(self) -> bytes:
        return encode(self.options | {"replay": list(map(orjson.Fragment, self._actions))})

    def check_replayed(self, answer: dict[str, Any]) -> None:
        if any(answer["observation"][key] != self._last[key] for key in ("step_count", "score")):
            raise RuntimeError(
                "the server replayed this episode differently; has it been upgraded?"
            )


class RecoveringClient(ABC):
    """The retry loop, with no I/O of its own. A transport supplies the abstract methods."""

    def __init__(self, patience_s: float) -> None:
        self._patience_s = patience_s
        self._history = History()
        # Whether the server's episode may differ from the history.
        self._must_replay = False

    @abstractmethod
    async def _exchange(self, kind: str, data: bytes) -> dict[str, Any] | Exception:
        """The server's answer, or the error that it sent. Raises OSError if neither came."""

    @abstractmethod
    def _drop_session(self) -> None: ...

    @abstractmethod
    async def _sleep(self, seconds: float) -> None: ...

    async def _call(self, kind: str, data: bytes) -> dict[str, Any]:
        deadline, pause, was_there = None, 0.0, bool(self._history.options)
        while True:
            try:
                if self._must_replay:
                    await self._replay()
                # It stays set if the call is cancelled or times out.
                self._must_replay = True
                answer = await self._exchange(kind, data)
                if isinstance(answer, SessionLost) and self._history.options:
                    raise answer
                break
            # Only a replay raises `CapacityError` here: all clients return at once after a restart.
            except (OSError, SessionLost, CapacityError) as failure:
                was_there |= isinstance(failure, ServerStopping)
                deadline = deadline or time.monotonic() + self._patience_s
                if not was_there or time.monotonic() >= deadline:
                    raise ConnectionError(f"cannot reach the server: {failure!r}") from failure
                await self._sleep(pause)
                pause = min(max(2 * pause, _FIRST_PAUSE_S), _LONGEST_PAUSE_S)
        self._must_replay = False
        if isinstance(answer, Exception):
            raise answer
        self._history.add(kind, data, answer)
        return answer

    async def _replay(self) -> None:
        # The old session may or may not have taken the last step, so it is never used again.
        self._drop_session()
        if self._history.options:
            answer = await self._exchange("reset", self._history.replay_options())
            if isinstance(answer, Exception):
                raise answer
            self._history.check_replayed(answer)

"""The WebSocket client: OpenEnv's `EnvClient`, typed, with recovery by replay."""

import asyncio
from typing import Any

import orjson
from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from daywork.client import wire
from daywork.client.recovery import DEFAULT_PATIENCE_S, RecoveringClient
from daywork.core.models import DayworkState


class Client(EnvClient[Any, Any, DayworkState], RecoveringClient):
    """Plays `env` at its mount, or with no `env` any task at the root. `.sync()` makes it block.

    When the connection is lost it tries for `patience_s` to carry on in a new session.
    """

    def __init__(
        self,
        base_url: str | None = None,
        env: str | None = None,
        *,
        patience_s: float = DEFAULT_PATIENCE_S,
        **settings: Any,
    ) -> None:
        self._env = env
        self._url = wire.env_url(base_url, env) if base_url else ""
        EnvClient.__init__(self, self._url or None, **settings)
        RecoveringClient.__init__(self, patience_s)
        self._call_lock = asyncio.Lock()

    def _set_base_url(self, base_url: str) -> None:
        # A `provider` gives its address only once it has started.
        self._url = wire.env_url(base_url, self._env)
        super()._set_base_url(self._url)

    def _create_session_client(self) -> "Client":
        # `new_session` passes on only the settings that OpenEnv knows.
        client = super()._create_session_client()
        assert isinstance(client, Client)
        client._patience_s = self._patience_s
        return client

    def _step_payload(self, action: Any) -> Any:
        return action

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[Any]:
        return wire.step_result(self._url, payload)

    def _parse_state(self, payload: dict[str, Any]) -> DayworkState:
        return DayworkState(**payload)

    async def _send_and_receive(self, message: dict[str, Any]) -> dict[str, Any]:
        kind = message["type"]
        data = wire.encode(message["data"]) if "data" in message else b""
        async with self._call_lock:
            return {"data": await self._call(kind, data)}

    async def _exchange(self, kind: str, data: bytes) -> dict[str, Any] | Exception:
        await self._ensure_connected()
        assert self._ws is not None
        frame = b'{"type":"%s"%s}' % (kind.encode(), data and b',"data":' + data)
        try:
            async with asyncio.timeout(self._message_timeout):
                await self._ws.send(frame, text=True)
                reply = orjson.loads(await self._ws.recv(decode=False))
        except ConnectionClosed as closed:
            stopping = closed.rcvd and closed.rcvd.code == CloseCode.SERVICE_RESTART
            raise (wire.ServerStopping if stopping else ConnectionError)(str(closed)) from closed
        answer: dict[str, Any] = reply["data"]
        if reply["type"] == "error":
            return wire.error_of(answer["code"], answer["message"])
        return answer

    async def _sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def _drop_session(self) -> None:
        if self._ws is not None:
            # A late reply on the old socket would be taken for the answer to the next request.
            self._ws.transport.abort()
            self._ws = None

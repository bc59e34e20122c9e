"""`/ws`: OpenEnv's WebSocket protocol, as a bare ASGI app that serialises each reply once."""

import asyncio
from time import perf_counter
from typing import Any

import orjson
from starlette.types import Receive, Scope, Send

from daywork.core.errors import ProtocolError
from daywork.core.limits import MAX_ACTION_BYTES
from daywork.core.spec import EnvSpec
from daywork.server import faults
from daywork.server.mcp import answer_rpc
from daywork.server.parsing import check_size
from daywork.server.sessions import Session, SessionStore

_MAX_BUSY_S = 0.001
_TYPES = "reset, step, state, mcp, close"


def envelope(seen: dict[str, Any]) -> dict[str, Any]:
    return {"observation": seen, "reward": seen["reward"], "done": seen["done"]}


class SocketEndpoint:
    def __init__(self, store: SessionStore, mount: EnvSpec | None) -> None:
        self._store = store
        self._mount = mount

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        await send({"type": "websocket.accept"})
        session, busy_s = Session(self._mount), 0.0
        try:
            while (event := await receive())["type"] == "websocket.receive":
                started = perf_counter()
                try:
                    reply = await self._answer(session, event.get("text"))
                except Exception as error:
                    reply = _error_reply(error)
                if reply is None:
                    await send({"type": "websocket.close"})
                    return
                await send({"type": "websocket.send", "text": reply.decode()})
                # An idle socket would keep both, and each may be megabytes.
                del event, reply
                # In a burst `receive` never suspends, so other sessions would wait for all of it.
                # Yielding after every message would add to the cost of each step.
                busy_s += perf_counter() - started
                if busy_s > _MAX_BUSY_S:
                    busy_s = 0.0
                    await asyncio.sleep(0)
        finally:
            self._store.close(session)

    async def _answer(self, session: Session, text: str | None) -> bytes | None:
        if text is None:
            raise faults.InvalidJson("request: send JSON in a text frame, not a binary one")
        message = await self._store.parse(text)
        kind, data = message.pop("type", None), message.pop("data", {})
        if message:
            raise ProtocolError("request: a message has only the fields type and data")
        if kind == "reset":
            episode = await self._store.reset(session, data, len(text))
            return _observation_reply(episode.observation())
        check_size(len(text), MAX_ACTION_BYTES)
        if kind == "step":
            return _observation_reply(session.episode.step(data))
        if kind == "state":
            empty = {"episode_id": None, "step_count": 0, "observation": None}
            state = session.current.state() if session.current else empty
            return orjson.dumps({"type": "state", "data": state})
        if kind == "mcp":
            return orjson.dumps({"type": "mcp", "data": answer_rpc(data, session)})
        if kind == "close":
            return None
        raise faults.UnknownMessageType(f"type: unknown message type; allowed: {_TYPES}")


def _observation_reply(seen: dict[str, Any]) -> bytes:
    return orjson.dumps({"type": "observation", "data": envelope(seen)})


def _error_reply(error: Exception) -> bytes:
    _, code, message = faults.describe(error)
    return orjson.dumps({"type": "error", "data": {"message": message, "code": code}})

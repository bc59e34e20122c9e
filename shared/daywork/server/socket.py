"""`/ws`: OpenEnv's WebSocket protocol, as a bare ASGI app that serialises each reply once."""

import asyncio
from time import perf_counter
from typing import Any
from urllib.parse import parse_qsl

import orjson
from starlette.types import Message, Receive, Scope, Send

from daywork.core.errors import ProtocolError
from daywork.core.limits import MAX_ACTION_BYTES
from daywork.core.spec import EnvSpec
from daywork.server import faults
from daywork.server.mcp import answer_rpc
from daywork.server.parsing import check_size
from daywork.server.sessions import Session, SessionStore

_MAX_BUSY_S = 0.001
_MAX_READ_AHEAD = 64
_TYPES = "reset, step, state, mcp, close"


def envelope(seen: dict[str, Any]) -> dict[str, Any]:
    return {"observation": seen, "reward": seen["reward"], "done": seen["done"]}


class _Inbox:
    """A hang-up arrives behind the messages sent before it, so watching for one reads ahead."""

    __slots__ = ("_receive", "early")

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self.early: list[Message] = []

    async def hangup(self) -> None:
        while not self.early or self.early[-1]["type"] == "websocket.receive":
            held = sum(len(each.get("text") or each.get("bytes") or "") for each in self.early)
            if held > MAX_ACTION_BYTES or len(self.early) >= _MAX_READ_AHEAD:
                # Reading on would take memory without limit.
                await asyncio.Future()
            self.early.append(await self._receive())


class SocketEndpoint:
    def __init__(self, store: SessionStore, mount: EnvSpec | None) -> None:
        self._store = store
        self._mount = mount

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        # `MCPToolClient` resets over a socket and calls tools over HTTP, in one session.
        shared_id = dict(parse_qsl(scope["query_string"].decode("latin-1"))).get("session_id")
        await send({"type": "websocket.accept"})
        own, busy_s = Session(self._mount), 0.0
        inbox = _Inbox(receive)
        early = inbox.early
        try:
            while True:
                event = early.pop(0) if early else await receive()
                if event["type"] != "websocket.receive":
                    return
                started = perf_counter()
                try:
                    session = self._store.find(shared_id, self._mount) if shared_id else own
                    reply = await self._answer(session, event.get("text"), inbox)
                except faults.HungUp:
                    return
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
            self._store.close(own)

    async def _answer(self, session: Session, text: str | None, inbox: _Inbox) -> bytes | None:
        if text is None:
            raise faults.InvalidJson("request: send JSON in a text frame, not a binary one")
        message = await self._store.parse(text, inbox.hangup)
        kind, data = message.pop("type", None), message.pop("data", {})
        if message:
            raise ProtocolError("request: a message has only the fields type and data")
        if kind == "reset":
            episode = await self._store.reset(session, data, len(text), inbox.hangup)
            return _observation_reply(episode.observation())
        check_size(len(text), MAX_ACTION_BYTES)
        if session.packed and kind in ("step", "state", "mcp"):
            await self._store.rebuild(session, inbox.hangup)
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

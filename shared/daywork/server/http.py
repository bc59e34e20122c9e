"""Reading requests and writing replies."""

import asyncio
from typing import Any

import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from daywork.core.errors import ProtocolError
from daywork.core.limits import MAX_ACTION_BYTES
from daywork.server import faults
from daywork.server.parsing import check_size
from daywork.server.uploads import Uploads
from daywork.server.workers import Hangup


def json_reply(data: Any, status: int = 200) -> Response:
    return Response(orjson.dumps(data), status, media_type="application/json")


async def read_body(request: Request, limit: int = MAX_ACTION_BYTES) -> str:
    """The body, or `{}` for none. Reading stops at the limit."""
    check_size(int(request.headers.get("content-length", 0)), limit)
    uploads: Uploads = request.app.state.uploads
    body = await uploads.read(request.receive, limit)
    try:
        return body.decode("utf-8-sig").strip() or "{}"
    except UnicodeDecodeError:
        raise faults.InvalidJson("request: the body is not complete UTF-8 text") from None


def hangup_of(request: Request) -> Hangup:
    """For use once the body has been read, or if it is not needed."""

    async def hangup() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    return hangup


class AnswerWhenStopping:
    """A server that stops cancels the requests left, and would answer each with a plain 500."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answered = False

        async def watched_send(message: Message) -> None:
            nonlocal answered
            answered = True
            await send(message)

        try:
            await self._app(scope, receive, watched_send)
        except asyncio.CancelledError:
            if answered or scope["type"] != "http":
                raise
            fault = faults.Stopping("the server is stopping; reset with `replay` to resume")
            reply = await fault_reply(Request(scope), fault)
            await reply(scope, receive, send)


async def fault_reply(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        error = ProtocolError(f"{first['loc'][-1]}: {first['msg']}")
    status, code, message = faults.describe(error)
    return json_reply({"detail": message, "code": code}, status)

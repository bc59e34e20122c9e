"""`/chat`: plays a chat model's replies, for programs that cannot import Daywork.

It keeps no session. Each request replays the chat, so any replica answers and a retry is safe.
"""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field

from daywork.core.episode import Episode
from daywork.core.errors import ProtocolError, validate
from daywork.core.limits import MAX_MESSAGE_BYTES, MAX_REPLAY_ACTIONS
from daywork.core.options import ResetOptions
from daywork.core.registry import make, route
from daywork.core.spec import EnvSpec
from daywork.recording import Recording
from daywork.server.http import hangup_of, json_reply, read_body
from daywork.server.sessions import SessionStore
from daywork.server.workers import Kind
from daywork.tools.session import ToolSession


class _Function(BaseModel):
    name: str
    arguments: Any = None


class _Call(BaseModel):
    id: str
    function: _Function


class _Reply(BaseModel):
    content: str | None = None
    tool_calls: list[_Call] | None = None
    cut_off: bool = False


class _Chat(BaseModel, extra="forbid"):
    options: ResetOptions
    replies: list[_Reply] = Field(default=[], max_length=MAX_REPLAY_ACTIONS)


def add_chat_route(app: FastAPI, mount: EnvSpec | None, store: SessionStore) -> None:
    @app.post("/chat", include_in_schema=False)
    async def chat(request: Request) -> Response:
        body, hangup = await read_body(request, MAX_MESSAGE_BYTES), hangup_of(request)
        data = await store.parse(body, hangup)
        answer = await store.workers.run(
            lambda check: _play(validate(_Chat, data), mount, check),
            Kind.RESUMED,
            hangup,
            len(body),
        )
        return json_reply(answer)


def _play(chat: _Chat, spec: EnvSpec | None, check: Callable[[], None]) -> dict[str, Any]:
    options = chat.options
    if options.seed is None and options.index is None:
        raise ProtocolError("options.seed: needed, so that each request plays the same problem")
    if spec is None:
        spec, options.task_id = route(options.task_id)
    options.view = "text"
    episode, env = Episode(spec, options, before_replayed=check), make(spec.name)
    episode.on_step = lambda action: check()
    session = ToolSession.of(Recording(env, spec, {}, env.resume(episode)))
    first_new = 0
    for position, reply in enumerate(chat.replies):
        if session.done:
            raise ProtocolError(f"replies.{position}: the episode was over before this reply")
        first_new = len(session.messages) + 1
        session.reply(reply.model_dump(), reply.cut_off)
    answer = {"messages": session.messages[first_new:], "tools": session.tools}
    episode.abandon()
    return answer | {"done": session.done, "grade": episode.grade()}

"""`/mcp`: OpenEnv's JSON-RPC subset, which lists the actions as tools and calls them."""

from collections.abc import Callable, Mapping
from typing import Any

from openenv.core.env_server.mcp_types import JsonRpcErrorCode, JsonRpcRequest, JsonRpcResponse
from pydantic import BaseModel

from daywork.core.errors import ProtocolError, validate
from daywork.core.registry import make, route
from daywork.core.spec import EnvSpec
from daywork.recording import Recording
from daywork.server.sessions import Session, SessionStore
from daywork.server.workers import Hangup
from daywork.tools import mcp
from daywork.tools.session import ToolSession

# A call's moves are played on the event loop, so a long list is cut short.
_LONGEST_CALL_S = 0.02

Method = Callable[[dict[str, Any], Session], dict[str, Any]]


class ToolCall(BaseModel):
    name: str
    arguments: dict[str, Any] = {}


def rpc_error(code: JsonRpcErrorCode, message: str) -> dict[str, Any]:
    return JsonRpcResponse.error_response(code, message).model_dump()


async def answer_http_rpc(
    data: dict[str, Any],
    session_id: str | None,
    mount: EnvSpec | None,
    store: SessionStore,
    hangup: Hangup,
) -> dict[str, Any]:
    """OpenEnv's clients open a session by a method, and then name it in `params`."""
    params = data.get("params")
    if isinstance(params, dict) and params.get("session_id") is not None:
        session_id = str(params["session_id"])
    session = store.find(session_id, mount) if session_id else Session(mount)
    await store.rebuild(session, hangup)

    def create(params: dict[str, Any], session: Session) -> dict[str, Any]:
        return {"session_id": store.open(mount).id}

    def close(params: dict[str, Any], session: Session) -> dict[str, Any]:
        if not session.id:
            raise ProtocolError("params.session_id: name the session to close")
        store.close(session)
        return {"session_id": session.id, "closed": True}

    more = {"openenv/session/create": create, "openenv/session/close": close}
    return answer_rpc(data, session, more)


def answer_rpc(data: Any, session: Session, more: Mapping[str, Method] = {}) -> dict[str, Any]:
    try:
        request = validate(JsonRpcRequest, data)
    except ProtocolError as fault:
        return rpc_error(JsonRpcErrorCode.INVALID_REQUEST, str(fault))
    methods = {"tools/list": _list_tools, "tools/call": _call_tool, **more}
    # Echoed as it came: the model would turn 1e19 into an integer too long to serialise.
    request_id = data.get("id")
    try:
        if request.method not in methods:
            allowed = f"method: allowed: {', '.join(methods)}"
            reply = rpc_error(JsonRpcErrorCode.METHOD_NOT_FOUND, allowed)
        else:
            result = methods[request.method](request.params, session)
            reply = JsonRpcResponse.success(result).model_dump()
    except ProtocolError as fault:
        reply = rpc_error(JsonRpcErrorCode.INVALID_PARAMS, str(fault))
    return reply | {"id": request_id}


def _list_tools(params: dict[str, Any], session: Session) -> dict[str, Any]:
    spec = session.current.spec if session.current else session.mount or route(None)[0]
    return {"tools": mcp.list_tools(spec, session.current.task.verbs if session.current else ())}


def _call_tool(params: dict[str, Any], session: Session) -> dict[str, Any]:
    call, episode = validate(ToolCall, params, "params"), session.episode
    env = make(episode.spec.name)
    tools = ToolSession.of(Recording(env, episode.spec, {}, env.resume(episode)))
    tools.time_limit_s = _LONGEST_CALL_S
    return mcp.call_tool(tools, call.name, call.arguments)

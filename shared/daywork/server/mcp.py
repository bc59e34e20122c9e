"""`/mcp`: OpenEnv's JSON-RPC subset, which lists the actions as tools and calls them."""

from typing import Any

from openenv.core.env_server.mcp_types import JsonRpcErrorCode, JsonRpcRequest, JsonRpcResponse
from pydantic import BaseModel

from daywork.core.errors import ProtocolError, validate
from daywork.core.registry import make, route
from daywork.recording import Recording
from daywork.server.sessions import Session
from daywork.tools import mcp
from daywork.tools.session import ToolSession

# A call's moves are played on the event loop, so a long list is cut short.
_LONGEST_CALL_S = 0.02


class ToolCall(BaseModel):
    name: str
    arguments: dict[str, Any] = {}


def rpc_error(code: JsonRpcErrorCode, message: str) -> dict[str, Any]:
    return JsonRpcResponse.error_response(code, message).model_dump()


def answer_rpc(data: Any, session: Session) -> dict[str, Any]:
    try:
        request = validate(JsonRpcRequest, data)
    except ProtocolError as fault:
        return rpc_error(JsonRpcErrorCode.INVALID_REQUEST, str(fault))
    methods = {"tools/list": _list_tools, "tools/call": _call_tool}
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

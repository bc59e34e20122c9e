"""Stateful HTTP: the routes that play an episode."""

from typing import Any

from fastapi import FastAPI, Request, Response
from openenv.core.env_server.mcp_types import JsonRpcErrorCode, JsonRpcResponse

from daywork.core.errors import ProtocolError
from daywork.core.limits import MAX_MESSAGE_BYTES
from daywork.core.models import Grade
from daywork.server import swagger
from daywork.server.faults import InvalidJson, NoEpisode
from daywork.server.http import hangup_of, json_reply, read_body
from daywork.server.mcp import answer_http_rpc, rpc_error
from daywork.server.parsing import parse_object
from daywork.server.sessions import Session, SessionStore
from daywork.server.site import Site
from daywork.server.socket import envelope

# The last two are OpenEnv's, and mean nothing here.
_STEP_FIELDS = {"action", "timeout_s", "request_id"}


def add_episode_routes(app: FastAPI, site: Site, store: SessionStore) -> None:
    # One cookie a site, so that the four Swagger pages do not share an episode.
    cookie = f"daywork_{site.name}"
    reset_result, step_result, state_result = swagger.result_models(site)

    def described(model: Any, extra: dict[str, Any] = swagger.SESSION_PARAMETER) -> dict[str, Any]:
        responses = {200: {"model": model}, **swagger.FAULTS_OR_FULL}
        return {"tags": ["Episode"], "responses": responses, "openapi_extra": extra}

    def named_id(request: Request) -> str | None:
        return request.query_params.get("session_id") or request.cookies.get(cookie)

    def session_of(request: Request) -> Session:
        if session_id := named_id(request):
            return store.find(session_id, site.mount)
        raise NoEpisode(
            "no session: POST /reset, then send its session_id as ?session_id=, or its cookie"
        )

    async def unpacked(request: Request) -> Session:
        session = session_of(request)
        if session.packed:
            await store.rebuild(session, hangup_of(request))
        return session

    @app.post("/reset", **described(reset_result, swagger.reset_body(app, site)))
    async def reset(request: Request) -> Response:
        """Start an episode in a new session, or in the one named by `session_id`."""
        if stray := request.query_params.keys() - {"session_id"}:
            raise ProtocolError(f"{min(stray)[:80]}: reset options go in the JSON body")
        body = await read_body(request, MAX_MESSAGE_BYTES)
        options = await store.parse(body, hangup_of(request))
        reuses = request.query_params.get("session_id")
        session = session_of(request) if reuses else Session(site.mount)
        episode = await store.reset(session, options, len(body), hangup_of(request))
        store.keep(session)
        reply = json_reply(envelope(episode.observation()) | {"session_id": session.id})
        # A Space shows the app in another site's frame, where only such a cookie is kept.
        framed = request.headers.get("x-forwarded-proto", request.scope["scheme"]) == "https"
        reach = "SameSite=None; Secure; Partitioned" if framed else "SameSite=Lax"
        reply.headers["Set-Cookie"] = f"{cookie}={session.id}; Path=/; HttpOnly; {reach}"
        return reply

    @app.post("/step", **described(step_result, swagger.step_body(app, site)))
    async def step(request: Request) -> Response:
        """Play one action, bare or wrapped in `action`."""
        body = parse_object(await read_body(request))
        if "action" in body and (stray := body.keys() - _STEP_FIELDS):
            raise ProtocolError(
                f"{min(stray)[:80]}: unknown field beside action; name a session with ?session_id="
            )
        session = await unpacked(request)
        observation = session.episode.step(body.get("action", body))
        if observation["done"]:
            store.keep(session)
        return json_reply(envelope(observation))

    @app.get("/state", **described(state_result))
    async def state(request: Request) -> Response:
        """The current observation. Changes nothing."""
        return json_reply((await unpacked(request)).episode.state())

    @app.get("/grader", **described(Grade))
    async def grader(request: Request) -> Response:
        """The grade for what has been done so far."""
        return json_reply((await unpacked(request)).episode.grade())

    @app.delete("/session", **described(dict[str, bool]))
    async def close_session(request: Request) -> Response:
        """Free the session now, instead of when it has been idle."""
        store.close(session_of(request))
        return json_reply({"closed": True})

    @app.post("/mcp", **described(JsonRpcResponse, swagger.MCP_BODY), summary="MCP")
    async def mcp(request: Request) -> Response:
        """JSON-RPC: `tools/list`, and `tools/call` on the session's episode."""
        try:
            body = parse_object(await read_body(request))
        except InvalidJson as fault:
            return json_reply(rpc_error(JsonRpcErrorCode.PARSE_ERROR, str(fault)))
        hangup = hangup_of(request)
        return json_reply(await answer_http_rpc(body, named_id(request), site.mount, store, hangup))

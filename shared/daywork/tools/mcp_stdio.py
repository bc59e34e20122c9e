"""One episode as a standard MCP server on standard input and output."""

import asyncio
import json
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from daywork.core.explanation import shown
from daywork.tools import mcp
from daywork.tools.session import ToolSession

# Many hosts show a model nothing of a server but its tools, so the opening text is one too.
READ_TASK = types.Tool(
    name="read_task",
    description="Call this first. Returns the goal, the rules and the problem as it was at the "
    "start. It uses no step and changes nothing.",
    inputSchema={"type": "object", "properties": {}},
    annotations=types.ToolAnnotations(readOnlyHint=True),
)
_INSTRUCTIONS = (
    f"One episode of a task. Call {READ_TASK.name}, then play by calling the other tools until "
    "the episode is over."
)


def serve_episode(
    session: ToolSession, save: Callable[[ToolSession], None] = lambda session: None
) -> None:
    """Returns when the client closes standard input. `save` runs before each call is answered."""
    opening = _story_so_far(session)
    spec, first = session.recording.spec, session.observation

    def tell_operator(news: str) -> None:
        print(f"{spec.name}/{first.task_id} seed {first.seed}: {news}", file=sys.stderr)

    async def list_tools() -> list[types.Tool]:
        return [READ_TASK, *map(types.Tool.model_validate, mcp.list_tools(spec, session.verbs))]

    # It never awaits, so calls that arrive together are still played one by one.
    async def call_tool(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if name.strip().lower() == READ_TASK.name:
            save(session)
            return types.CallToolResult(content=[types.TextContent(type="text", text=opening)])
        was_done = session.done
        result = mcp.call_tool(session, name, arguments)
        save(session)
        if session.done and not was_done:
            tell_operator(f"score {shown(session.score, 3)}")
        return types.CallToolResult.model_validate(result)

    server: Server[Any, Any] = Server(f"daywork-{spec.name}", version("daywork"), _INSTRUCTIONS)
    server.list_tools()(list_tools)  # type: ignore[no-untyped-call]
    # The session checks the arguments, as on every interface: it forgives letter case.
    server.call_tool(validate_input=False)(call_tool)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    tell_operator(f"going on after step {first.step_count}" if first.step_count else "ready")
    asyncio.run(serve())


def _story_so_far(session: ToolSession) -> str:
    """The opening, and the moves made before this process took the episode up."""
    played = zip(session.recording.actions, session.recording.texts[1:], strict=True)
    moves = [f"> {json.dumps(action)}\n{answer}" for action, answer in played]
    return "\n".join([session.opening, *["Played already:"] * bool(moves), *moves])

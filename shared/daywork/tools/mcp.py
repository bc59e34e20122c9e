"""A tool session in the shapes of the Model Context Protocol."""

from typing import Any

from daywork.core.spec import EnvSpec
from daywork.tools.schemas import tools_of
from daywork.tools.session import ToolSession


def list_tools(spec: EnvSpec, verbs: tuple[str, ...]) -> list[dict[str, Any]]:
    return [
        {"name": tool.name, "description": tool.description, "inputSchema": tool.parameters}
        for tool in tools_of(spec.action_model, verbs)
    ]


def call_tool(session: ToolSession, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    text = session.call(name, arguments)
    # Some hosts show the model the structured part alone, so it holds the text as well.
    of_this_call = {"text": text, "reward": session.reward, "error": session.error}
    seen = session.observation.model_dump(mode="json", exclude={"metadata", "reward_components"})
    return {
        "content": [{"type": "text", "text": text}],
        "structuredContent": seen | of_this_call,
        "isError": session.error is not None,
    }

"""An action model as tools: one for each verb. Chat models, TRL and MCP all use these."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from daywork.core.errors import unknown, validate
from daywork.core.models import DayworkAction


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    # JSON Schema of the arguments.
    parameters: dict[str, Any]


@cache
def tools_of(model: type[DayworkAction]) -> tuple[Tool, ...]:
    schema = model.model_json_schema()
    always = [name for name in schema["required"] if name != model.verb_field]
    tools = []
    for name, verb in model.verbs.items():
        required = list(dict.fromkeys([*verb.required, *always]))
        properties = {key: _plain(schema["properties"][key]) for key in (*required, *verb.optional)}
        parameters = {"type": "object", "properties": properties, "required": required}
        tools.append(Tool(name, verb.description, parameters))
    return tuple(tools)


def chat_tools(model: type[DayworkAction]) -> list[dict[str, Any]]:
    return [{"type": "function", "function": asdict(tool)} for tool in tools_of(model)]


def action_from_call(
    model: type[DayworkAction], name: str, arguments: Mapping[str, Any]
) -> DayworkAction:
    if name.strip().lower() not in model.verbs:
        raise unknown("tool", name, model.verbs)
    return validate(model, {**arguments, model.verb_field: name})


def call_from_action(action: DayworkAction) -> tuple[str, dict[str, Any]]:
    arguments = action.as_json()
    arguments.pop(action.verb_field, None)
    return getattr(action, action.verb_field), arguments


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    """Drop what costs tokens and tells a model nothing: titles, null and generous lengths."""
    choices = [each for each in schema.get("anyOf", []) if each.get("type") != "null"]
    if len(choices) == 1:
        schema = {**choices[0], **{key: value for key, value in schema.items() if key != "anyOf"}}
    plain = {
        key: value
        for key, value in schema.items()
        if key not in ("title", "maxLength", "maxItems") and value is not None
    }
    return plain | ({"items": _plain(plain["items"])} if "items" in plain else {})

"""An action model as tools: one for each verb. Chat models, TRL and MCP all use these."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from daywork.core.errors import ProtocolError, unknown
from daywork.core.models import DayworkAction


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    # JSON Schema of the arguments.
    parameters: dict[str, Any]


@cache
def fields_of(model: type[DayworkAction], verbs: tuple[str, ...] = ()) -> dict[str, dict[str, Any]]:
    """For each of a task's `verbs`, or else of all, the JSON Schema of one action's fields."""
    schema = model.model_json_schema()
    always = [name for name in schema["required"] if name != model.verb_field]
    schemas = {}
    for name in verbs or model.verbs:
        verb = model.verbs[name]
        required = list(dict.fromkeys([*verb.required, *always]))
        properties = {key: _plain(schema["properties"][key]) for key in (*required, *verb.optional)}
        schemas[name] = _object(properties, required)
    return schemas


@cache
def tools_of(model: type[DayworkAction], verbs: tuple[str, ...] = ()) -> tuple[Tool, ...]:
    tools = []
    for name, schema in fields_of(model, verbs).items():
        verb = model.verbs[name]
        if verb.many:
            only = _only_field(model, name)
            items = schema["properties"][only] if only else schema
            schema = _object({verb.many: {"type": "array", "items": items}}, [verb.many])
        tools.append(Tool(name, verb.description, schema))
    return tuple(tools)


def chat_tools(model: type[DayworkAction], verbs: tuple[str, ...] = ()) -> list[dict[str, Any]]:
    return [{"type": "function", "function": asdict(tool)} for tool in tools_of(model, verbs)]


def moves_of_call(model: type[DayworkAction], name: str, arguments: dict[str, Any]) -> list[Any]:
    """The call's actions, not yet validated. One item's fields may stand for a list."""
    verb = name.strip().lower()
    if verb not in model.verbs:
        raise unknown("tool", name, model.verbs)
    many, only = model.verbs[verb].many, _only_field(model, verb)
    if not many or many not in arguments:
        return [arguments | {model.verb_field: verb}]
    items = arguments[many]
    if not isinstance(items, list) or not items or len(arguments) > 1:
        raise ProtocolError(f"{verb} takes one argument, {many}: a list of one item or more")
    items = [{only: item} if only and not isinstance(item, dict) else item for item in items]
    return [item | {model.verb_field: verb} if isinstance(item, dict) else item for item in items]


def calls_of_actions(actions: Iterable[DayworkAction]) -> list[tuple[str, dict[str, Any]]]:
    """The fewest calls that play these actions in order."""
    calls: list[tuple[str, dict[str, Any]]] = []
    for action in actions:
        fields, verb = action.as_json(), getattr(action, action.verb_field)
        fields.pop(action.verb_field, None)
        many, only = action.verbs[verb].many, _only_field(type(action), verb)
        if not many:
            calls.append((verb, fields))
            continue
        if not calls or calls[-1][0] != verb:
            calls.append((verb, {many: []}))
        calls[-1][1][many].append(fields[only] if only and list(fields) == [only] else fields)
    return calls


def _only_field(model: type[DayworkAction], verb: str) -> str | None:
    """Where an action has one field, a list holds its bare values."""
    names = fields_of(model)[verb]["properties"]
    return next(iter(names)) if len(names) == 1 else None


def _object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required}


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

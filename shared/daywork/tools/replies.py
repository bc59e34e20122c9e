"""Reads the tool calls in a chat model's reply."""

import json
import re
from typing import Any

from daywork.core.errors import ProtocolError
from daywork.core.models import DayworkAction
from daywork.tools.schemas import fields_of

_MOST_OBJECTS_TRIED = 50


def json_instructions(model: type[DayworkAction], verbs: tuple[str, ...] = ()) -> str:
    """How to act without tool calls."""
    listed = "; ".join(
        f"{verb}({', '.join(schema['properties'])})"
        for verb, schema in fields_of(model, verbs).items()
    )
    return f'Reply with one JSON object: "{model.verb_field}" and that action\'s fields: {listed}.'


def parse_arguments(arguments: Any) -> dict[str, Any]:
    """A call's arguments come as an object, or as JSON text of one."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments or "{}")
        except (ValueError, RecursionError) as error:
            raise ProtocolError(f"the arguments are not valid JSON: {error}") from None
    if not isinstance(arguments, dict | None):
        raise ProtocolError("the arguments must be a JSON object")
    return arguments or {}


def call_in_text(model: type[DayworkAction], text: str) -> tuple[str, Any] | None:
    """The first action in plain text: bare, wrapped in `action`, or written as a tool call."""
    # Actions weighed while thinking are not the answer.
    answer = text.rpartition("</think>")[2].partition("<think>")[0]
    for _, brace in zip(range(_MOST_OBJECTS_TRIED), re.finditer("{", answer), strict=False):
        try:
            found, _ = json.JSONDecoder().raw_decode(answer, brace.start())
        except (ValueError, RecursionError):
            continue
        if model.verb_field in found:
            return str(found.pop(model.verb_field)), found
        if isinstance(found.get("name"), str):
            return found["name"], found.get("arguments", found.get("parameters"))
    return None

"""JSON from clients, held to the stated limits."""

from typing import Any

import orjson

from daywork.core.errors import ProtocolError
from daywork.core.limits import MAX_KEYS, MAX_MESSAGE_BYTES, MAX_NESTING, MAX_VALUES
from daywork.server.faults import InvalidJson, TooLarge

# Below this length, a message cannot hold too many values or keys.
_SHORT_MESSAGE = 4 * MAX_KEYS


def check_size(size: int, limit: int = MAX_MESSAGE_BYTES) -> None:
    if size > limit:
        raise TooLarge(f"request: larger than {limit} bytes")


def parse_object(text: str) -> dict[str, Any]:
    containers = text.count("{") + text.count("[")
    # Counted before parsing, since tiny values cost a hundred times their length in memory.
    if len(text) > MAX_VALUES and containers + text.count(",") > MAX_VALUES:
        raise TooLarge(f"request: more than {MAX_VALUES} values")
    try:
        data = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InvalidJson(f"request: invalid JSON: {error}") from None
    if type(data) is not dict:
        raise ProtocolError("request: must be a JSON object")
    if containers > MAX_NESTING or len(text) > _SHORT_MESSAGE:
        _check_shape(data)
    return data


def _check_shape(data: dict[str, Any]) -> None:
    level: list[Any] = [data]
    for _ in range(MAX_NESTING):
        if any(type(each) is dict and len(each) > MAX_KEYS for each in level):
            raise TooLarge(f"request: an object has more than {MAX_KEYS} keys")
        level = [
            child
            for each in level
            for child in (each.values() if type(each) is dict else each)
            if isinstance(child, dict | list)
        ]
    if level:
        raise TooLarge(f"request: nested deeper than {MAX_NESTING}")

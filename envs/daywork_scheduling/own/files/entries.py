"""Checks what a reader gathered, and traces a fault to the row or line that it came from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from daywork.core.errors import ProtocolError
from daywork_scheduling.own.instance import EntryError, RosterInstance


def checked(
    path: Path, data: dict[str, Any], places: Mapping[str, Sequence[str]]
) -> RosterInstance:
    """`places` says where each entry of each list in `data` stands."""
    try:
        return RosterInstance.model_validate(data)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, EntryError):
        raise ProtocolError(f"{places[cause.field][cause.position]}: {cause.cause}")
    place, where = str(path), list(fault["loc"][1:])
    if len(where) > 1:
        place, where = places[str(where[0])][int(where[1])], where[2:]
    field = f"{where[0]}: " if where and isinstance(where[0], str) else ""
    value = (
        f", not {fault['input']!r:.100}" if isinstance(fault["input"], str | int | float) else ""
    )
    raise ProtocolError(f"{place}: {field}{cause or fault['msg']}{value}")

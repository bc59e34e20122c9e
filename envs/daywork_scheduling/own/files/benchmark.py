"""The text format of Curtois and Qu's shift scheduling benchmark."""

import re
from collections.abc import Callable
from typing import Any

from daywork.core.errors import ProtocolError, unknown
from daywork.files.source import Source
from daywork_scheduling.own.files.entries import checked
from daywork_scheduling.own.instance import RosterInstance

_LIMITS = ("max_minutes", "min_minutes", "max_run", "min_run", "min_days_off", "max_weekends")
_REQUIRED = ("SECTION_HORIZON", "SECTION_SHIFTS", "SECTION_STAFF", "SECTION_COVER")


def is_benchmark(source: Source) -> bool:
    return bool(re.search(r"^[ \t]*SECTION_(HORIZON|SHIFTS|STAFF)", source.text, re.I | re.M))


def read_benchmark(source: Source) -> RosterInstance:
    sections = _sections(source)
    data: dict[str, Any] = {}
    places: dict[str, list[str]] = {}
    for title, (field, read) in _SECTIONS.items():
        data[field], places[field] = [], []
        for place, line in sections.get(title, []):
            try:
                data[field].append(read([cell.strip() for cell in line.rstrip(",").split(",")]))
            except ValueError as error:
                raise ProtocolError(f"{place}: {error}") from None
            places[field].append(place)
    if len(data["days"]) != 1:
        raise ProtocolError(f"{source.path}: SECTION_HORIZON needs one line, the number of days")
    (data["days"],) = data["days"]
    staff = {worker["name"]: worker for worker in data["staff"]}
    for place, (name, days) in zip(places["days_off"], data.pop("days_off"), strict=True):
        if name not in staff:
            raise ProtocolError(f"{place}: there is no name {name!r}")
        if late := [day for day in days if day >= data["days"]]:
            raise ProtocolError(f"{place}: there is no day {late[0]}")
        staff[name].setdefault("days_off", []).extend(days)
    return checked(source.path, data, places)


def _sections(source: Source) -> dict[str, list[tuple[str, str]]]:
    """Under each title, its lines and their places."""
    sections: dict[str, list[tuple[str, str]]] = {}
    lines = None
    for number, whole in enumerate(source.text.split("\n"), 1):
        place, line = f"{source.path}, line {number}", re.split(r"(?:^|\s)#", whole)[0].strip()
        if line.upper().startswith("SECTION_"):
            title = line.upper().rstrip(",")
            if title not in _SECTIONS:
                raise unknown(place, line, _SECTIONS)
            lines = sections.setdefault(title, [])
        elif line.strip(","):
            if lines is None:
                raise ProtocolError(f"{place}: it is in no section; a comment starts with #")
            lines.append((place, line))
    if missing := [title for title in _REQUIRED if title not in sections]:
        raise ProtocolError(f"{source.path}: it has no {' and no '.join(missing)}")
    return sections


def _horizon(cells: list[str]) -> int:
    return _number(*_exactly(cells, "days"))


def _shift_type(cells: list[str]) -> dict[str, Any]:
    cells = [*cells, ""] if len(cells) == 2 else cells
    name, minutes, banned = _exactly(cells, "id, minutes, shifts that may not follow")
    return {"id": name, "minutes": _number(minutes), "not_followed_by": _parts(banned)}


def _worker(cells: list[str]) -> dict[str, Any]:
    name, most, *limits = _exactly(cells, ", ".join(("id", "max_shifts", *_LIMITS)))
    max_shifts = {}
    for part in _parts(most):
        kind, equals, count = map(str.strip, part.partition("="))
        if not equals or kind in max_shifts:
            raise ValueError(f"{part!r}: give each shift's maximum once, as in E=14|L=7")
        max_shifts[kind] = _number(count)
    numbers = dict(zip(_LIMITS, map(_number, limits), strict=True))
    return {"name": name, "max_shifts": max_shifts, **numbers}


def _days_off(cells: list[str]) -> tuple[str, list[int]]:
    return cells[0], [_number(day) for day in cells[1:]]


def _request(cells: list[str]) -> list[Any]:
    name, day, shift, weight = _exactly(cells, "id, day, shift, weight")
    return [name, _number(day), shift, _number(weight)]


def _cover(cells: list[str]) -> list[Any]:
    day, shift, *numbers = _exactly(cells, "day, shift, people, weight under, weight over")
    return [_number(day), shift, *map(_number, numbers)]


def _exactly(cells: list[str], wanted: str) -> list[str]:
    if len(cells) != wanted.count(",") + 1:
        raise ValueError(f"found {len(cells)} values; expected: {wanted}")
    return cells


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in cell.split("|") if part.strip()]


def _number(cell: str) -> int:
    # One published file writes zero as -0.
    if not re.fullmatch(r"[0-9]{1,10}|-0", cell):
        raise ValueError(f"{cell!r:.100} is not a whole number of 0 or more")
    return int(cell)


_SECTIONS: dict[str, tuple[str, Callable[[list[str]], Any]]] = {
    "SECTION_HORIZON": ("days", _horizon),
    "SECTION_SHIFTS": ("shift_types", _shift_type),
    "SECTION_STAFF": ("staff", _worker),
    "SECTION_DAYS_OFF": ("days_off", _days_off),
    "SECTION_SHIFT_ON_REQUESTS": ("on_requests", _request),
    "SECTION_SHIFT_OFF_REQUESTS": ("off_requests", _request),
    "SECTION_COVER": ("cover", _cover),
}

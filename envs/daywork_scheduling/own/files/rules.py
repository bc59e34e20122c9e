"""The optional table of rules: a row for each, or a column for each."""

import re
from datetime import tzinfo
from typing import Any

from pydantic import ValidationError
from tzlocal import get_localzone_name

from daywork.core.errors import ProtocolError
from daywork.files.source import Source
from daywork.files.table import Grid, Row
from daywork_scheduling.own.files.spans import read_weekdays
from daywork_scheduling.own.instance import Rules

_HEADINGS = {"rule", "rules", "setting", "settings", "name", "key", "option", "parameter"}


def read_rules(sheets: list[Source], zone: tzinfo | None) -> Rules:
    """`zone` is the user's, where that may not be the machine's."""
    given: dict[str, Any] = {}
    for sheet in sheets:
        for rule, row in _entries(max(sheet.used_grids(), key=_rules_named)):
            if rule in given:
                raise row.fault(f"{rule} is set twice")
            if row.has(rule):
                given[rule] = _value(rule, row)
    if "timezone" not in given:
        try:
            return Rules(**given, timezone=str(zone) if zone else get_localzone_name())
        except (KeyError, ValueError):
            raise ProtocolError(
                "this machine's time zone has no name; set timezone in rules.csv or a rules sheet"
            ) from None
    return Rules(**given)


def _key(text: str) -> str:
    words = re.sub(r"(min|max)imum", r"\1", text.lower())
    return re.sub(r"[\W_]", "", words).replace("startson", "starts")


_RULES = {_key(rule): rule for rule in Rules.model_fields} | {"weekstart": "week_starts"}


def _rules_named(grid: Grid) -> tuple[int, int]:
    """The separator that fits shows most rules, and values beside them."""
    cells = [cell for row in grid.cells for cell in row]
    return sum(_key(cell) in _RULES for cell in cells), len(cells)


def _entries(grid: Grid) -> list[tuple[str, Row]]:
    if grid.fault:
        raise ProtocolError(f"{grid.place}, {grid.fault}")
    filled = [(number, cells) for number, cells in enumerate(grid.cells, 1) if any(cells)]
    # A title has no value beside it, and names no rule.
    while filled[1:] and sum(map(bool, filled[0][1])) == 1:
        if _key("".join(filled[0][1])) in _RULES:
            break
        del filled[0]
    margin = min((next(i for i, cell in enumerate(row) if cell) for _, row in filled), default=0)
    lines = [(number, cells[margin:]) for number, cells in filled]
    if (
        len(lines) == 2
        and not any(_key(cell) in _RULES for cell in lines[1][1])
        and all(_key(cell) in _RULES for cell in lines[0][1][:2] if cell)
    ):
        pairs = zip(lines[0][1], lines[1][1], strict=False)
        lines = [(lines[1][0], list(pair)) for pair in pairs if any(pair)]
    entries = []
    for number, (name, *rest) in lines:
        place, rule = f"{grid.place}, row {number}", _RULES.get(_key(name))
        if rule and rest[1:] and rest[1].isdecimal():
            raise ProtocolError(f"{place}: {rule} has two values; write a decimal with a point")
        if rule:
            entries.append((rule, Row(place, {rule: rest[0] if rest else ""}, None)))
        elif _key(name) not in _HEADINGS:
            known = ", ".join(Rules.model_fields)
            raise ProtocolError(f"{place}: there is no rule {name!r:.100}; the rules are {known}")
    return entries


def _value(rule: str, row: Row) -> Any:
    value: Any = row.text(rule)
    if rule.endswith("hours"):
        value = row.number(rule, "hours")
    elif rule.endswith("row"):
        value = row.integer(rule, rule.split("_")[1])
    elif rule == "week_starts":
        value = " ".join(read_weekdays(value)) or value
    try:
        Rules.model_validate({rule: value})
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise row.fault(f"{rule}: {cause}, not {row.text(rule)!r:.100}") from None
    return value

"""A table found in a grid of cells, and rows that name themselves when they are at fault."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TypeVar

from daywork.core.errors import ProtocolError
from daywork.files import values

T = TypeVar("T")

# Each column's name, and other headings that mean it.
Columns = Mapping[str, Sequence[str]]

_ROWS_ABOVE_HEADER = 30
_TOTALS = {"total", "totals", "sum", "grandtotal"}
_SUM = re.compile(r"[\d.,]+|=SUM.*")
_NOTHING = {"", "-", "–", "—", "none", "n/a", "#n/a", "null"}


@dataclass(frozen=True)
class Grid:
    path: Path
    # The file, and the sheet if it has them.
    place: str
    name: str
    cells: list[list[str]]
    first_row: int = 1
    # Why the cells stop short. It matters only if a table is read from this grid.
    fault: str = ""


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, str]
    date_order: values.DateOrder | None
    # Each column's heading as it is written, and the cells under headings that are not ours.
    headings: Mapping[str, str] = field(default_factory=dict)
    others: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_total(self) -> bool:
        """A label such as "Total", and after it nothing but numbers, at least one."""
        label, *sums = [cell for cell in self.cells.values() if cell] or [""]
        return _key(label) in _TOTALS and bool(sums) and all(map(_SUM.fullmatch, sums))

    def fault(self, cause: str) -> ProtocolError:
        return ProtocolError(f"{self.place}: {cause}")

    def text(self, column: str) -> str:
        """Empty if the cell is, or if the table has no such column."""
        return self.cells.get(column, "")

    def has(self, column: str) -> bool:
        """Whether the cell holds more than a dash or "none"."""
        return says_something(self.text(column))

    def items(self, column: str, separators: str = ",;|\n") -> list[str]:
        parts = (
            re.split(f"[{re.escape(separators)}]", self.text(column)) if self.has(column) else []
        )
        return [part.strip() for part in parts if part.strip()]

    def read(self, column: str, reader: Callable[[str], T], text: str | None = None) -> T:
        """Reads the cell, or `text` that is a part of it. A `ValueError` gains row and column."""
        text = self.text(column) if text is None else text
        if not text:
            raise self.fault(f"{column} is empty")
        try:
            return reader(text)
        except ValueError as error:
            raise self.fault(f"{column}: {error}") from None

    def date(self, column: str, text: str | None = None) -> date:
        return self.read(column, lambda each: values.read_date(each, self.date_order), text)

    def minutes(self, column: str) -> int:
        return self.read(column, values.read_time)

    def number(self, column: str, unit: str = "") -> float:
        return self.read(column, lambda text: values.read_number(text, unit))

    def integer(self, column: str, unit: str = "") -> int:
        if not (number := self.number(column, unit)).is_integer():
            raise self.fault(f"{column}: {self.text(column)!r} is not a whole number")
        return int(number)


@dataclass(frozen=True)
class Header:
    grid: Grid
    index: int
    # The column at each position, or None where the heading is not one of ours.
    names: list[str | None]

    @property
    def fit(self) -> tuple[int, int]:
        """Higher is better: the columns found, then how few rows run past the header."""
        spill = sum(any(row[len(self.names) :]) for row in self.grid.cells[self.index :])
        return len(set(self.names) - {None}), -spill

    @property
    def other_headings(self) -> list[str]:
        headings = zip(self.grid.cells[self.index], self.names, strict=True)
        return [heading for heading, name in headings if heading and not name]

    def rows(
        self, date_order: values.DateOrder | None, repeatable: Sequence[str] = ()
    ) -> Iterator[Row]:
        if self.grid.fault:
            raise ProtocolError(f"{self.grid.place}, {self.grid.fault}")
        headings = self.grid.cells[self.index]
        for name in filter(None, self.names):
            if self.names.count(name) > 1 and name not in repeatable:
                twins = [h for h, n in zip(headings, self.names, strict=True) if n == name]
                raise ProtocolError(f"{self.grid.place}: {' and '.join(twins)} both mean {name}")
        written = {name: text for name, text in zip(self.names, headings, strict=True) if name}
        for index, cells in enumerate(self.grid.cells[self.index + 1 :], self.index + 1):
            is_header_again = cells == headings and len(cells) > 1
            if not any(cells) or is_header_again or cells == ["```"]:
                continue
            named: dict[str, str] = {}
            others: dict[str, str] = {}
            for column, heading, cell in zip(self.names, headings, cells, strict=False):
                into, key = (named, column) if column else (others, heading)
                into[key] = f"{into.get(key, '')}\n{cell}".strip()
            place = f"{self.grid.place}, row {index + self.grid.first_row}"
            row = Row(place, named, date_order, written, others)
            if stray := next(filter(None, cells[len(headings) :]), None):
                raise row.fault(f"{stray!r} is under no heading; quote a cell that has a separator")
            yield row


def headers_in(grid: Grid, columns: Columns, required: Sequence[str]) -> Iterator[Header]:
    """The top rows that have every required column, less data that happens to hold a heading.

    In `required`, "a|b" asks for either.
    """
    # A column's own name wins over another heading for it, which is then an unused column.
    own = {_key(name): name for name in columns}
    other = {_key(heading): name for name, headings in columns.items() for heading in headings}
    filled = (index for index, cells in enumerate(grid.cells) if any(cells))
    most_named = 0
    for index, _ in zip(filled, range(_ROWS_ABOVE_HEADER), strict=False):
        keys = [_key(cell) for cell in grid.cells[index]]
        taken = {own[key] for key in keys if key in own}
        names = [
            own.get(key) or (other.get(key) if other.get(key) not in taken else None)
            for key in keys
        ]
        named = len(set(names) - {None})
        width, width_above = (sum(map(bool, grid.cells[max(at, 0)])) for at in (index, index - 1))
        continues_a_table = named == 1 and index > 0 and 1 < width <= width_above
        has_required = all(set(each.split("|")) & set(names) for each in required)
        if has_required and named >= most_named and not continues_a_table:
            yield Header(grid, index, names)
        most_named = max(most_named, named)


def has_word(text: str, words: str) -> bool:
    """Whether a word of a heading or a sheet's name starts with a match of the pattern `words`."""
    spaced = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", text)
    return bool(words and re.search(rf"\b(?:{words})", spaced, re.I))


def says_something(cell: str) -> bool:
    return cell.lower() not in _NOTHING


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())

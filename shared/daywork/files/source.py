"""A file or folder that a user named."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from daywork.core.errors import ProtocolError
from daywork.files import grids
from daywork.files.table import Columns, Grid, Header, Row, headers_in
from daywork.files.values import DateOrder, date_orders_shown

MAX_FILE_BYTES = 20 * 2**20
_WORKBOOKS = (".xlsx", ".xlsm")
_TABLES = (".csv", ".tsv", *_WORKBOOKS)


@dataclass
class Source:
    path: Path
    # Left out, a reader uses the date in the file, or else the real one.
    today: date | None = None
    date_order: DateOrder | None = None
    # What was read but not used, for the user to see.
    notes: list[str] = field(default_factory=list)
    files_used: set[Path] = field(default_factory=set)

    @cached_property
    def text(self) -> str:
        """Empty for a folder or a workbook."""
        is_text = not self.path.is_dir() and self.path.suffix.lower() not in _WORKBOOKS
        return _read_text(self.path) if is_text else ""

    @cached_property
    def json(self) -> Any:
        """None unless the file is JSON."""
        if self.path.suffix.lower() != ".json" and not self.text.lstrip().startswith(
            ("{", "[{", "[\n")
        ):
            return None
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise ProtocolError(f"{self.path}: not valid JSON: {error}") from None

    @property
    def may_hold_several_tables(self) -> bool:
        """A folder or a workbook."""
        return self.path.is_dir() or is_zipfile(self.path)

    def has_table(self, columns: Columns, required: Sequence[str]) -> bool:
        return bool(self._headers(columns, required))

    def table(self, columns: Columns, required: Sequence[str], name: str) -> list[Row]:
        """The rows under the header with these columns. Of several, the one called `name` wins."""
        if isinstance(self.json, dict) and self.json.get("plan") == []:
            return []
        found = self._headers(columns, required)
        named = [each for each in found if each[0].grid.name.lower() == name] or found
        if not named:
            raise ProtocolError(
                f"{self.path}: found no {name} table; its header needs {', '.join(required)}"
            )
        if len(named) > 1:
            places = " and ".join(each[0].grid.place for each in named)
            raise ProtocolError(f"{places} could each be the {name}; call the right one {name}")
        header = self._best_header(named[0])
        self.files_used.add(header.grid.path)
        self.notes += [
            f"{each[0].grid.place}: not used; the {name} are read from {header.grid.place}"
            for each in found
            if each is not named[0]
        ]
        rows = list(header.rows(self._settled_date_order))
        if rows and rows[-1].is_total:
            self.notes.append(f"{rows.pop().place}: left out as a row of totals")
        return rows

    def _headers(self, columns: Columns, required: Sequence[str]) -> list[list[Header]]:
        """The rows that could be the header, for each file or sheet that has any."""
        found: dict[str, list[Header]] = {}
        for grid in self._grids:
            for header in headers_in(grid, columns, required):
                found.setdefault(grid.place, []).append(header)
        return list(found.values())

    def _best_header(self, headers: list[Header]) -> Header:
        header = max(headers, key=lambda each: each.fit)
        grid, number = header.grid, header.index + header.grid.first_row
        if any(each.index < header.index and each.fit[0] > 1 for each in headers):
            raise ProtocolError(f"{grid.place}, row {number}: a second header; make it one table")
        if any(map(any, grid.cells[: header.index])):
            self.notes.append(
                f"{grid.place}: what stands above the header in row {number} is not used"
            )
        if header.other_headings:
            self.notes.append(f"{grid.place}: columns not used: {', '.join(header.other_headings)}")
        return header

    @cached_property
    def _grids(self) -> list[Grid]:
        if self.json is not None:
            records = self.json.get("plan") if isinstance(self.json, dict) else self.json
            if isinstance(records, list) and all(isinstance(each, dict) for each in records):
                return [grids.records_grid(self.path, records)]
            return []
        if not self.path.is_dir():
            # A pipe can be read only once.
            return grids.csv_grids(self.path, self.text) if self.text else _grids_of(self.path)
        # Spreadsheets leave lock files, whose names start with a dot or a tilde.
        files = [p for p in sorted(self.path.iterdir()) if not p.name.startswith((".", "~"))]
        return [
            grid for path in files if path.suffix.lower() in _TABLES for grid in _grids_of(path)
        ]

    @cached_property
    def _settled_date_order(self) -> DateOrder | None:
        if self.date_order:
            return self.date_order
        shown = date_orders_shown(cell for g in self._grids for row in g.cells for cell in row)
        return shown.pop() if len(shown) == 1 else None


def _grids_of(path: Path) -> list[Grid]:
    if path.suffix.lower() in _WORKBOOKS:
        return grids.workbook_grids(_small_enough(path))
    return grids.csv_grids(path, _read_text(path))


def _small_enough(path: Path) -> Path:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ProtocolError(f"{path}: larger than {MAX_FILE_BYTES} bytes")
    return path


def _read_text(path: Path) -> str:
    try:
        return _small_enough(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ProtocolError(f"{path}: not UTF-8 text; save it as CSV UTF-8 or as .xlsx") from None

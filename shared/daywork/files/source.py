"""A file or folder that a user named."""

import io
import json
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import date, tzinfo
from functools import cached_property
from itertools import pairwise
from math import inf
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from charset_normalizer import from_bytes

from daywork.core.errors import ProtocolError
from daywork.files.grids import csv_grids, records_grid, workbook_grids
from daywork.files.table import Columns, Grid, Header, Row, has_word, headers_in, says_something
from daywork.files.values import DateOrder, date_orders_shown

MAX_FILE_BYTES = 20 * 2**20
_WORKBOOKS = (".xlsx", ".xlsm")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_TABLES = (".csv", ".tsv", *_WORKBOOKS)


@dataclass
class Source:
    path: Path
    # Left out, a reader uses the date in the file, or else the real one.
    today: date | None = None
    date_order: DateOrder | None = None
    # For task lists: the weekdays worked (0 is Monday), and the duration of a task with none.
    working_days: frozenset[int] | None = field(default=None, kw_only=True)
    default_duration: str | None = field(default=None, kw_only=True)
    # For a weekly pattern of shifts: its first date, and how long it runs.
    start: date | None = field(default=None, kw_only=True)
    weeks: int | None = field(default=None, kw_only=True)
    # What was read but not used, for the user to see.
    notes: list[str] = field(default_factory=list)
    files_used: set[Path] = field(default_factory=set)
    # Left out, an instant falls on its date in this machine's zone.
    timezone: tzinfo | None = field(default=None, kw_only=True)
    _places_used: set[str] = field(default_factory=set, init=False)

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
            # Taskwarrior can write an object on each line, with no brackets around them.
            lines = [line.strip().rstrip(",") for line in self.text.split("\n") if line.strip()]
            if len(lines) > 1 and all(line[:1] + line[-1:] == "{}" for line in lines):
                return json.loads(f"[{','.join(lines)}]")
            return json.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise ProtocolError(f"{self.path}: not valid JSON: {error}") from None

    @property
    def may_hold_several_tables(self) -> bool:
        """A folder or a workbook."""
        return self.path.is_dir() or is_zipfile(self.path)

    @property
    def table_names(self) -> set[str]:
        """Of the sheets or files, in lower case."""
        return {grid.name.lower() for grid in self.grids}

    def sheets(self) -> list["Source"]:
        """Each sheet or file as a source of its own, which shares this one's notes."""
        places: dict[str, list[Grid]] = {}
        for grid in self.grids:
            places.setdefault(grid.place, []).append(grid)
        return [self._limited_to(each) for each in places.values() if _has_cells(each[0])]

    def among(self, sheets: Iterable["Source"]) -> "Source":
        return self._limited_to([grid for sheet in sheets for grid in sheet.grids])

    def _limited_to(self, kept: list[Grid]) -> "Source":
        part = copy(self)
        part.grids, part._settled_date_order = kept, self._settled_date_order
        return part

    @property
    def is_used(self) -> bool:
        return any(grid.place in self._places_used for grid in self.grids)

    def used_grids(self) -> list[Grid]:
        """For a reader of cells that are under no header."""
        self.files_used.update(grid.path for grid in self.grids)
        self._places_used.update(grid.place for grid in self.grids)
        return self.grids

    def has_table(self, columns: Columns, required: Sequence[str]) -> bool:
        return bool(self._headers(columns, required))

    def table(
        self,
        columns: Columns,
        required: Sequence[str],
        name: str,
        *,
        refuse: str = "",
        fill_down: Sequence[str] = (),
        repeatable: Sequence[str] = (),
        also_read: Callable[[str], bool] = lambda heading: False,
    ) -> list[Row]:
        """The rows under the header with these columns. Of several, the one called `name` wins.

        `refuse` is a pattern for `has_word`: an unused column with such a heading would change the
        answer, so it must be empty. An empty cell of `fill_down` takes the one above. A column in
        `repeatable` may come several times, and its cells are then joined as lines. The caller
        reads the headings that `also_read` accepts, from `Row.others`.
        """
        if isinstance(self.json, dict) and self.json.get("plan") == []:
            return []
        found = self._headers(columns, required)
        named = [each for each in found if each[0].grid.name.lower() == name] or found
        if not named:
            raise ProtocolError(
                f"{self.path}: found no {name} table; its header needs "
                + ", ".join(required).replace("|", " or ")
            )
        if len(named) > 1:
            places = " and ".join(each[0].grid.place for each in named)
            raise ProtocolError(f"{places} could each be the {name}; call the right one {name}")
        header = self._best_header(named[0])
        if unused := [each for each in header.other_headings if not also_read(each)]:
            self.notes.append(f"{header.grid.place}: columns not used: {', '.join(unused)}")
        self.files_used.add(header.grid.path)
        self._places_used.add(header.grid.place)
        self.notes += [
            f"{each[0].grid.place}: not used; the {name} are read from {header.grid.place}"
            for each in found
            if each is not named[0]
        ]
        rows = list(header.rows(self._settled_date_order, repeatable))
        if rows and rows[-1].is_total:
            self.notes.append(f"{rows.pop().place}: left out as a row of totals")
        for above, row in pairwise(rows):
            row.cells.update({each: above.text(each) for each in fill_down if not row.text(each)})
        for heading in (each for each in unused if has_word(each, refuse)):
            if filled := [row for row in rows if says_something(row.others.get(heading, ""))]:
                raise filled[0].fault(
                    f"the column {heading!r} may change the answer, but is not read; "
                    f"delete it, or give it one of these headings: {', '.join(columns)}"
                )
        return rows

    def refuse_unused(self, words: str, advice: str) -> None:
        """Refuses a filled sheet or file that no table came from, if `has_word` in its name."""
        for grid in self.grids:
            is_unused = grid.place not in self._places_used and _has_cells(grid)
            if is_unused and has_word(grid.name, words):
                raise ProtocolError(
                    f"{grid.place}: it may change the answer, but is not read; {advice}"
                )

    def _headers(self, columns: Columns, required: Sequence[str]) -> list[list[Header]]:
        """The rows that could be the header, for each file or sheet that has any."""
        found: dict[str, list[Header]] = {}
        for grid in self.grids:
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
        return header

    @cached_property
    def grids(self) -> list[Grid]:
        if self.json is not None:
            records = self.json.get("plan") if isinstance(self.json, dict) else self.json
            if isinstance(records, list) and all(isinstance(each, dict) for each in records):
                return [records_grid(self.path, records)]
            return []
        if not self.path.is_dir():
            # A pipe can be read only once.
            return csv_grids(self.path, self.text) if self.text else _grids_of(self.path)
        # Spreadsheets leave lock files, whose names start with a dot or a tilde.
        files = [p for p in sorted(self.path.iterdir()) if not p.name.startswith((".", "~"))]
        return [
            grid for path in files if path.suffix.lower() in _TABLES for grid in _grids_of(path)
        ]

    @cached_property
    def _settled_date_order(self) -> DateOrder | None:
        if self.date_order:
            return self.date_order
        shown = date_orders_shown(cell for g in self.grids for row in g.cells for cell in row)
        return shown.pop() if len(shown) == 1 else None


def _has_cells(grid: Grid) -> bool:
    return bool(grid.fault) or any(map(any, grid.cells))


def _grids_of(path: Path) -> list[Grid]:
    if path.suffix.lower() in _WORKBOOKS:
        return workbook_grids(_small_enough(path))
    return csv_grids(path, _read_text(path))


def _small_enough(path: Path) -> Path:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ProtocolError(f"{path}: larger than {MAX_FILE_BYTES} bytes")
    return path


def _read_text(path: Path) -> str:
    data = _small_enough(path).read_bytes()
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    # The library's own ranking takes short UTF-8 such as "£5" for Windows text.
    found = min(readings, key=lambda each: each.encoding == "cp1252", default=None)
    if found is None:
        raise ProtocolError(f"{path}: cannot be read as text; save it as CSV UTF-8 or as .xlsx")
    return io.StringIO(str(found), newline=None).read()

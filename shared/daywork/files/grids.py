"""CSV text, workbooks and JSON records as grids of plain text."""

import csv
import io
import re
import unicodedata
import warnings
from contextlib import closing
from datetime import datetime, time, timedelta
from math import prod
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from daywork.core.errors import ProtocolError
from daywork.files.table import Grid

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CELLS = 2_000_000
_MAX_FORMATTED_CELLS = 10 * MAX_CELLS
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([^"']+)""")
SEPARATORS = ",;\t|"
# A spreadsheet runs a CSV cell that starts like this, unless an apostrophe comes first.
FORMULA_START = re.compile(r"'*[=+\-@\t\r]")


def csv_grids(path: Path, text: str) -> list[Grid]:
    """One for each separator. The caller takes the one in which its header fits best."""
    return [_csv_grid(path, text, separator) for separator in SEPARATORS]


def _csv_grid(path: Path, text: str, separator: str) -> Grid:
    rows, is_whole = _csv_rows(text, separator, strict=True)
    fault = ""
    if not is_whole:
        # Loose quotation marks are forgiven within a line, but must not swallow the lines below.
        loose, is_whole = _csv_rows(text, separator, strict=False)
        if is_whole and not any("\n" in cell for row in loose[len(rows) :] for cell in row):
            rows = loose
        else:
            fault = f"row {len(rows) + 1}: a quotation mark is never closed, or closed in mid-cell"
    cells = [[_unguarded(plain_text(cell)) for cell in row] for row in rows]
    return Grid(path, str(path), path.stem, cells, fault=fault)


def _csv_rows(text: str, separator: str, strict: bool) -> tuple[list[list[str]], bool]:
    lines = io.StringIO(f"{text}\n", newline="")
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict))
    except csv.Error:
        return rows, False
    return rows, True


def workbook_grids(path: Path) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES} bytes")
            if _merged_cells(archive) > MAX_CELLS:
                raise ValueError(f"it merges more than {MAX_CELLS} cells")
        with warnings.catch_warnings(action="ignore"):
            results = load_workbook(path, data_only=True)
            with closing(load_workbook(path, read_only=True)) as book:
                typed = {sheet.title: _typed_cells(sheet) for sheet in book.worksheets}
    except (BadZipFile, KeyError, ValueError, SyntaxError, TypeError) as error:
        raise ProtocolError(f"{path}: cannot be read as a workbook: {error}") from None
    grids = []
    for sheet in results.worksheets:
        place = f"{path}, sheet {sheet.title}"
        entries = typed[sheet.title]
        height, width = (max((at[axis] + 1 for at in entries), default=0) for axis in (0, 1))
        if height * width > MAX_CELLS:
            raise ProtocolError(f"{place}: it spans more than {MAX_CELLS} cells")
        cells = [[""] * width for _ in range(height)]
        for (down, across), entry in entries.items():
            cells[down][across] = _cell_text(sheet.cell(down + 1, across + 1), entry)
        for merged in sheet.merged_cells.ranges:
            if merged.min_col <= width:
                for row in cells[merged.min_row : merged.max_row]:
                    row[merged.min_col - 1] = cells[merged.min_row - 1][merged.min_col - 1]
        grids.append(Grid(path, place, sheet.title, cells))
    return grids


def _merged_cells(archive: ZipFile) -> int:
    """openpyxl builds an object for each, however few bytes name them."""
    from openpyxl.worksheet.cell_range import CellRange

    ranges = (found for name in archive.namelist() for found in _MERGE.findall(archive.read(name)))
    return sum(prod(CellRange(found.decode()).size.values()) for found in ranges)


def _typed_cells(sheet: Any) -> dict[tuple[int, int], Any]:
    """Values and formulas by row and column. The size that a sheet states counts formats too."""
    sheet.reset_dimensions()
    entries, seen = {}, 0
    for down, row in enumerate(sheet.iter_rows(values_only=True)):
        if (seen := seen + len(row) + 1) > _MAX_FORMATTED_CELLS:
            raise ValueError(f"sheet {sheet.title} formats more than {_MAX_FORMATTED_CELLS} cells")
        for across, value in enumerate(row):
            if value is not None:
                entries[down, across] = value
    return entries


def records_grid(path: Path, records: list[dict[str, Any]]) -> Grid:
    headings = list(dict.fromkeys(key for record in records for key in record))
    rows = [[plain_text(record.get(key)) for key in headings] for record in records]
    return Grid(path, str(path), path.stem, [headings, *rows], first_row=0)


def _cell_text(result: Any, formula: Any) -> str:
    # A formula that no spreadsheet has run has no result, and must not read as an empty cell.
    never_run = result.value is None and result.data_type != "str"
    return plain_text(formula if never_run else result.value)


def plain_text(value: Any) -> str:
    if isinstance(value, datetime):
        # A time of 24:00 or more is stored as a day of 1900.
        value = value.time() if value.year <= 1900 else f"{value:%F %H:%M}".removesuffix(" 00:00")
    if isinstance(value, timedelta):
        value = "{:02}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    if isinstance(value, list):
        value = "\n".join(map(str, value))
    if isinstance(value, time):
        value = f"{value:%H:%M}"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value)
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ").strip()


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell) else cell

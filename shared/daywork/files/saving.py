"""Writes a table as CSV, a workbook or JSON."""

import csv
import io
import json
import os
import shutil
from collections.abc import Iterable, Sequence
from datetime import date
from hashlib import sha256
from pathlib import Path
from textwrap import wrap
from typing import Any

from daywork.files.grids import FORMULA_START
from daywork.files.planner import Report

Rows = Sequence[Sequence[Any]]

_NAME_WIDTH, _DAY_WIDTH = 16, 15
_LINE_POINTS = 15


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Whatever happens, `path` holds either what it did or all of `chunks`."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def as_plan(report: Report, suffix: str) -> bytes:
    table = [report.columns, *report.rows]
    notes = [[kind, line] for kind, lines in report.findings().items() for line in lines]
    sheets: dict[str, Rows] = {"plan": table}
    if report.grid:
        sheets |= {"grid": report.grid, "checksum": [[checksum(report.rows)]]}
    writers = {
        ".csv": lambda: as_csv(table),
        ".xlsx": lambda: as_workbook(**sheets, notes=[["kind", "note"], *notes]),
        ".json": lambda: as_json(report.as_json()),
    }
    return writers[suffix]()


def checksum(rows: Rows) -> str:
    """Of the rows that end in a name. It tells later whether the list or the grid was edited."""
    held = sorted(list(map(str, row)) for row in rows if row[-1])
    return f"sha256:{sha256(json.dumps(held).encode()).hexdigest()}"


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and FORMULA_START.match(cell) else cell
            for cell in row
        ]
        for row in rows
    )
    # Excel reads accents rightly only after a byte-order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def as_workbook(**sheets: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, row in enumerate(rows, 1):
            for position, value in enumerate(row, 1):
                cell = sheet.cell(number, position)
                if isinstance(value, str):
                    cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value)
                    # Text that starts with "=" would otherwise be stored as a formula.
                    cell.data_type = "s"
                else:
                    cell.value = value
                column = sheet.column_dimensions[cell.column_letter]
                column.width = max(column.width, min(len(str(value)) + 2, 80))
    if "grid" in sheets:
        _fit_to_print(book["grid"])
        book["checksum"].sheet_state = "hidden"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _fit_to_print(sheet: Any) -> None:
    """A week to a landscape page, with the names and dates on each."""
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.worksheet.pagebreak import Break

    side = Side("thin", color="999999")
    border = Border(side, side, side, side)
    wrapped, bold = Alignment("center", "center", wrap_text=True), Font(bold=True)
    for cell in sheet[1]:
        width = _NAME_WIDTH if cell.column == 1 else 7
        if isinstance(cell.value, date):
            cell.number_format, width = "ddd d mmm yyyy", _DAY_WIDTH
            if cell.value.weekday() >= 5:
                cell.fill = PatternFill("solid", fgColor="DDDDDD")
        sheet.column_dimensions[cell.column_letter].width = width
    for row in sheet.iter_rows():
        lines = 1
        for cell in row:
            cell.border, cell.alignment = border, wrapped
            if 1 in (cell.row, cell.column):
                cell.font = bold
            if isinstance(cell.value, str):
                wrapping = (wrap(line, _DAY_WIDTH - 1) for line in cell.value.split("\n"))
                lines = max(lines, sum(map(len, wrapping)))
        sheet.row_dimensions[row[0].row].height = lines * _LINE_POINTS + 4
    for column in range(8, sheet.max_column - 1, 7):
        sheet.col_breaks.append(Break(column))
    sheet.freeze_panes, sheet.print_title_rows, sheet.print_title_cols = "B2", "1:1", "A:A"
    sheet.page_setup.orientation, sheet.page_setup.scale = "landscape", 95
    sheet.page_margins.left = sheet.page_margins.right = 0.4


def as_json(data: Any) -> bytes:
    return json.dumps(data, indent=1, ensure_ascii=False, default=str).encode() + b"\n"

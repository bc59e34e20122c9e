"""Writes a table as CSV, a workbook or JSON."""

import csv
import io
import json
import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from daywork.files.grids import FORMULA_START
from daywork.files.planner import Report

Rows = Sequence[Sequence[Any]]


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
    writers = {
        ".csv": lambda: as_csv(table),
        ".xlsx": lambda: as_workbook(plan=table, notes=[["kind", "note"], *notes]),
        ".json": lambda: as_json(report.as_json()),
    }
    return writers[suffix]()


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
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def as_json(data: Any) -> bytes:
    return json.dumps(data, indent=1, ensure_ascii=False, default=str).encode() + b"\n"

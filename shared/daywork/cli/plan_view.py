"""A graded plan on standard output, for `solve` and `check`."""

import argparse
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from daywork.cli.problem import add_reading_options

if TYPE_CHECKING:
    from daywork.files.planner import Report

_MOST_ROWS_SHOWN = 200


def add_plan_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", type=Path, metavar="PROBLEM", help="a roster or a task list")
    parser.add_argument("--env", help="the kind of problem (default: told from the file)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_reading_options(parser)


def print_json(report: "Report") -> None:
    print(json.dumps(report.as_json(), default=str))


def print_table(report: "Report") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in report.columns))
    for row in report.rows[:_MOST_ROWS_SHOWN]:
        table.add_row(*map(_printable, row))
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)
    if len(report.rows) > _MOST_ROWS_SHOWN:
        print(f"… and {len(report.rows) - _MOST_ROWS_SHOWN} more rows, which --out saves.")


def print_findings(report: "Report", most: int | None = None) -> None:
    for heading, lines in report.findings().items():
        if lines:
            print(f"{heading} ({len(lines)}):")
            print("\n".join(f"  - {_printable(line)}" for line in lines[:most]))
            if most and len(lines) > most:
                print(f"  … and {len(lines) - most} more, which --json lists.")
    if report.changes == []:
        print("No changes.")
    best = "best" if report.changes is None else "to cover the most with the fewest changes"
    proof = {None: "", True: f" Proven {best}.", False: f" The best found; not proven {best}."}
    print(
        f"Objective: {report.objective:.12g} ({report.measure}). "
        f"Hard violations: {len(report.hard)}.{proof[report.optimal]}"
    )


def _printable(value: Any) -> str:
    # A control character in a name could drive the terminal.
    return "" if value is None else re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(value))

"""`daywork solve`."""

import argparse
import math
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from daywork.cli import plan_view
from daywork.cli.problem import Problem, notes_printed, read_problem, source_at

if TYPE_CHECKING:
    from daywork.files.planner import Report

_FORMATS = (".csv", ".xlsx", ".json")
_MOST_FINDINGS_SHOWN = 50


def configure(parser: argparse.ArgumentParser) -> None:
    plan_view.add_plan_arguments(parser)
    parser.add_argument(
        "--time-limit", type=seconds, default=30.0, metavar="S", help="default: %(default)s"
    )
    parser.add_argument(
        "--from", dest="plan", type=Path, metavar="PLAN", help="mend it with the fewest changes"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help=f"save as {', '.join(_FORMATS)}")


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be more than 0")
    return float(text)


def run(args: argparse.Namespace) -> int:
    problem = read_problem(args)
    if args.out:
        _check_destination(args.out, problem.files)
    if args.plan:
        with notes_printed(source_at(args.plan, args)) as plan, _set_by_ctrl_c() as stop:
            report = problem.planner.repair(problem.instance, plan, args.time_limit, stop)
    else:
        report = _solve(problem, args.time_limit)
    try:
        if args.out:
            _save(report, args.out)
    finally:
        # The search is not lost if the disk is full.
        if args.json:
            plan_view.print_json(report)
        else:
            plan_view.print_table(report)
            plan_view.print_findings(report, _MOST_FINDINGS_SHOWN)
    return 0


def _check_destination(out: Path, inputs: set[Path]) -> None:
    from daywork.core.errors import ProtocolError

    if out.suffix.lower() not in _FORMATS:
        raise ProtocolError(f"--out: the name must end in {', '.join(_FORMATS)}")
    if not out.parent.is_dir():
        raise ProtocolError(f"--out: there is no folder {out.parent}")
    if out.exists() and any(out.samefile(each) for each in inputs):
        raise ProtocolError("--out: that would overwrite the problem")


def _solve(problem: Problem, time_limit: float) -> "Report":
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}")
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        line = bar.add_task(f"of {time_limit:g} s: looking for a first plan")
        next_log_at = 0.0

        def improved(objective: float) -> None:
            nonlocal next_log_at
            bar.update(line, description=f"of {time_limit:g} s: best so far {objective:.12g}")
            elapsed = bar.tasks[0].elapsed or 0.0
            if not console.is_terminal and elapsed >= next_log_at:
                next_log_at = elapsed + 5
                print(f"{elapsed:.0f} s {bar.tasks[0].description}", file=sys.stderr)

        with _set_by_ctrl_c() as stop:
            return problem.planner.solve(problem.instance, time_limit, improved, stop)


@contextmanager
def _set_by_ctrl_c() -> Iterator[Event]:
    """The first Ctrl-C ends the search and keeps its plan. A second ends the command."""
    stop = Event()

    def interrupted(*unused: object) -> None:
        signal.signal(signal.SIGINT, usual)
        stop.set()

    usual = signal.signal(signal.SIGINT, interrupted)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, usual)


def _save(report: "Report", out: Path) -> None:
    from daywork.files import saving

    saving.replace_file(out, [saving.as_plan(report, out.suffix.lower())])
    print(f"Saved {out}", file=sys.stderr)

"""A user's own problem file, for every command that takes one."""

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from daywork.core.spec import EnvSpec
    from daywork.files.planner import Planner
    from daywork.files.source import Source


class Problem(NamedTuple):
    spec: "EnvSpec"
    planner: "Planner[Any]"
    instance: Any
    files: set[Path]


def add_problem_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--problem", type=Path, metavar="FILE", help="your own roster or task list")
    add_reading_options(parser)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--today",
        type=iso_date,
        metavar="YYYY-MM-DD",
        help="the first day of a task list, or that --from may change (default: the real date)",
    )
    parser.add_argument(
        "--date-order", choices=["dmy", "mdy"], help="how to read a date such as 03/04/2027"
    )
    parser.add_argument(
        "--working-days",
        type=weekdays,
        nargs="?",
        const="Mon-Fri",
        metavar="DAYS",
        help="work on a task list only on Mon-Fri, or on days such as Sun-Thu or Mon,Wed",
    )
    parser.add_argument(
        "--default-duration",
        metavar="TIME",
        help="of a task that gives none, such as 30min (default: 1 day)",
    )
    parser.add_argument(
        "--start", type=iso_date, metavar="YYYY-MM-DD", help="the first day of a weekly pattern"
    )
    parser.add_argument("--weeks", type=int, metavar="N", help="of a weekly pattern (default: 1)")


def weekdays(text: str) -> frozenset[int]:
    from daywork.files.values import read_weekday

    days: set[int] = set()
    for part in re.split(r"[,;/ ]+", re.sub(r" *(-|–| to ) *", "-", text.strip())):
        ends = [read_weekday(word) for word in part.split("-", 1)]
        first, last = ends[0], ends[-1]
        if first is None or last is None:
            raise argparse.ArgumentTypeError(f"{text!r} is not days such as Mon-Fri or Mon,Wed")
        days |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
    return frozenset(days)


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("write it as YYYY-MM-DD") from None


def source_at(path: Path, args: argparse.Namespace) -> "Source":
    from daywork.files.source import Source

    return Source(
        path,
        args.today,
        args.date_order,
        working_days=args.working_days,
        default_duration=args.default_duration,
        start=args.start,
        weeks=args.weeks,
    )


@contextmanager
def notes_printed(source: "Source") -> Iterator["Source"]:
    """Also when reading fails, since an unused column often explains why."""
    try:
        yield source
    finally:
        for note in dict.fromkeys(source.notes):
            print(f"note: {note}", file=sys.stderr)


def read_problem(args: argparse.Namespace) -> Problem:
    """Reads `args.problem` with the planner of `args.env`, or of whichever recognises it."""
    from daywork.files.choice import planner_for

    source = source_at(args.problem, args)
    spec, planner = planner_for(source, args.env)
    with notes_printed(source):
        return Problem(spec, planner, planner.read(source), source.files_used | {source.path})


def problem_options(args: argparse.Namespace) -> dict[str, Any]:
    """The reset options for `--problem`, if given. It also settles `args.env` and `args.task`."""
    if args.problem is None:
        return {}
    spec, _, instance, _ = read_problem(args)
    args.env, args.task = spec.name, args.task or spec.instance_task
    return {"instance": instance.model_dump(mode="json", exclude_defaults=True)}

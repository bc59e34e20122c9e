"""A user's own problem file, for every command that takes one."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from pkgutil import resolve_name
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


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("write it as YYYY-MM-DD") from None


def source_at(path: Path, args: argparse.Namespace) -> "Source":
    from daywork.files.source import Source

    return Source(path, args.today, args.date_order)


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
    from daywork.core.errors import ProtocolError
    from daywork.core.registry import all_specs, get_spec

    source = source_at(args.problem, args)
    specs = [get_spec(args.env)] if args.env else all_specs()
    planners = [(spec, resolve_name(spec.planner)()) for spec in specs if spec.planner]
    if not planners:
        raise ProtocolError(f"{args.env} plays generated problems only")
    chosen = [pair for pair in planners if args.env or pair[1].recognises(source)]
    if len(chosen) != 1:
        known = "".join(f"\n  --env {spec.name} reads {each.reads}" for spec, each in planners)
        raise ProtocolError(f"{args.problem}: cannot tell what kind of problem this is.{known}")
    ((spec, planner),) = chosen
    with notes_printed(source):
        return Problem(spec, planner, planner.read(source), source.files_used | {source.path})


def problem_options(args: argparse.Namespace) -> dict[str, Any]:
    """The reset options for `--problem`, if given. It also settles `args.env` and `args.task`."""
    if args.problem is None:
        return {}
    spec, _, instance, _ = read_problem(args)
    args.env, args.task = spec.name, args.task or spec.instance_task
    return {"instance": instance.model_dump(mode="json", exclude_defaults=True)}

"""`daywork audit`. It exits with 1 on any breach."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from daywork import cli
from daywork.cli import json_object

if TYPE_CHECKING:
    from daywork.audit.findings import TaskReport


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--env", help="only this environment")
    parser.add_argument("--task", help="only this task")
    cli.add_level_option(parser)
    parser.add_argument(
        "--seeds",
        type=cli.at_least(1),
        default=100,
        metavar="N",
        help="play test seeds 0 to N-1 of each task (default: %(default)s)",
    )
    parser.add_argument(
        "--config", type=json_object, metavar="JSON", help="settings for every chosen task"
    )
    parser.add_argument(
        "--workers",
        type=cli.at_least(1),
        default=os.cpu_count() or 1,
        metavar="N",
        help="tasks to audit at once (default: one for each core)",
    )


def run(args: argparse.Namespace) -> int:
    from daywork.audit import report
    from daywork.audit.checks import audit_task
    from daywork.evaluation.plan import make_plan

    options = {"level": args.level, "config": args.config}
    names = list(make_plan(args.env, args.task, options=options).tasks)
    audit = partial(audit_task, seeds=args.seeds, **options)
    reports = []
    for done in _map(audit, names, min(args.workers, len(names))):
        reports.append(done)
        progress = f"[{len(reports)}/{len(names)}] {done.name}: {done.cpu_seconds:.1f} s of CPU"
        print(progress, file=sys.stderr)
    reports.sort(key=lambda each: names.index(each.name))
    print(report.render(reports, args.seeds))
    if path := report.save_evidence(reports):
        print(f"The plays that show the breaches are in {path}")
    return 1 if report.count_breaches(reports) else 0


def _map(
    audit: Callable[[str], "TaskReport"], names: Sequence[str], workers: int
) -> Iterator["TaskReport"]:
    """The reports, as they are finished."""
    from concurrent.futures import as_completed

    from daywork.evaluation.pool import process_pool

    if workers == 1:
        yield from map(audit, names)
        return
    with process_pool(workers) as submit:
        for future in as_completed([submit(partial(audit, name)) for name in names]):
            yield future.result()

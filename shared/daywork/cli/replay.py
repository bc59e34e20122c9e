"""`daywork replay`."""

import argparse
from collections import Counter
from pathlib import Path

_MOST_DIFFERENCES_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a run of `daywork eval`")


def run(args: argparse.Namespace) -> int:
    from daywork.core.errors import ProtocolError
    from daywork.evaluation.releases import release_needed
    from daywork.evaluation.replay import first_difference
    from daywork.evaluation.runs import outcome_of, read_episodes
    from daywork.evaluation.tables import printable, progress_bar

    total = lost = 0
    differences = []
    needed: Counter[str] = Counter()
    with progress_bar() as bar:
        for record in bar.track(read_episodes(args.folder), description="Replaying"):
            task = outcome_of(record).job.task
            if release := release_needed(task, record["version"], record.get("daywork")):
                needed[release] += 1
                continue
            total += 1
            lost += record["score"] is None
            if difference := first_difference(record):
                differences.append(f"{outcome_of(record).job}: {difference}")
    if not total and not needed:
        raise ProtocolError(f"{args.folder} has no episodes")
    for difference in differences[:_MOST_DIFFERENCES_SHOWN]:
        print(printable(difference))
    if total:
        print(f"{total - len(differences)} of {total} episodes match their records.")
    if lost:
        print(f"{lost} were lost and have no score; their rewards so far were compared.")
    for release, count in needed.items():
        why = "their task has changed or is not installed"
        print(printable(f"{count} were not replayed, since {why}. Replay them with {release}."))
    return 1 if differences else 2 if needed else 0

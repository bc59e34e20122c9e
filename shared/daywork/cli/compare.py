"""`daywork compare`."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", type=Path, metavar="A", help="a run of `daywork eval`")
    parser.add_argument("b", type=Path, metavar="B", help="another, on the same problems")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def run(args: argparse.Namespace) -> int:
    from daywork.evaluation.comparison import compare, comparison_grid
    from daywork.evaluation.tables import HINTS, print_grid

    found = compare(args.a, args.b)
    if args.json:
        print(json.dumps(asdict(found)))
        return 0
    notes = [f"A is {found.a}, in {args.a}", f"B is {found.b}, in {args.b}"]
    if found.hints:
        notes.append(HINTS)
    if found.only_in_a or found.only_in_b:
        notes.append(
            f"Left out: {found.only_in_a} problems scored only in A, {found.only_in_b} only in B."
        )
    print_grid(comparison_grid(found), notes)
    return 0

"""`daywork compare`."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

_DEFAULT_PARENT = Path(".daywork/comparisons")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="RUN", help="a run of `daywork eval`")
    parser.add_argument(
        "others", type=Path, nargs="+", metavar="OTHER", help="more runs, on the same problems"
    )
    parser.add_argument(
        "--out", type=Path, help=f"the HTML page to write (default: under {_DEFAULT_PARENT}/)"
    )
    parser.add_argument(
        "--json", action="store_true", help="print the figures as JSON; a page then needs --out"
    )


def run(args: argparse.Namespace) -> int:
    from daywork.evaluation import comparison
    from daywork.evaluation.pages.comparison import comparison_page
    from daywork.evaluation.plan import digest
    from daywork.evaluation.tables import HINTS, print_grid
    from daywork.files.saving import replace_file

    folders = [args.first, *args.others]
    name = digest({"runs": [str(folder.resolve()) for folder in folders]})[:8]
    out = args.out or (None if args.json else _DEFAULT_PARENT / f"{name}.html")
    if out:
        _check_out(out)
    found = comparison.compare_runs(folders)
    notes = [*comparison.notes_on(found), *[HINTS] * found.pairs[0].hints]
    if not args.json and (ratings := comparison.rating_grid(found)):
        print_grid(ratings, [comparison.SHARED_LEVELS, ""])
    if args.json:
        runs = [asdict(run) | {"folder": str(run.folder)} for run in found.runs]
        of_two = asdict(found.labelled_pair()) if len(runs) == 2 else {}
        print(json.dumps(of_two | {"runs": runs, "pairs": list(map(asdict, found.pairs))}))
    elif len(folders) == 2:
        pair = found.pairs[0]
        print_grid(comparison.comparison_grid(pair), [f"Gap is {pair.b} minus {pair.a}", *notes])
    else:
        for grid in comparison.score_grids(found):
            print_grid(grid, [""])
        print_grid(comparison.pairs_grid(found), notes)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        replace_file(out, [comparison_page(found).encode(errors="replace")])
        print(f"Page: {out}", file=sys.stderr)
    return 0


def _check_out(out: Path) -> None:
    from daywork.core.errors import ProtocolError
    from daywork.evaluation.pages.comparison import OPENING
    from daywork.evaluation.report import REPORT_FILE

    if out.suffix.lower() != ".html" or out.is_dir():
        raise ProtocolError(f"out: {out} must name a file that ends in .html")
    if out.name.lower() == REPORT_FILE:
        raise ProtocolError(f"out: {REPORT_FILE} is a run's own report; choose another name")
    if out.is_file():
        with out.open("rb") as file:
            if file.read(len(OPENING)) not in (b"", OPENING.encode()):
                raise ProtocolError(f"out: {out} exists and is no comparison; choose another name")

"""`daywork export`."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

CHATS_FILE = "chats.jsonl"
_OPENING = b'{"messages":'


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a run of `daywork eval`")
    add("--min-score", type=score, metavar="S", help="least score (default: the task's target)")
    add("--verbatim", action="store_true", help="a model's own messages, not just its actions")
    add("--out", type=Path, metavar="FILE", help=f"default: {CHATS_FILE} in DIR")


def run(args: argparse.Namespace) -> int:
    from daywork.core.errors import ProtocolError
    from daywork.evaluation.runs import EPISODES_FILE, encode, read_episodes
    from daywork.files.saving import replace_file
    from daywork.training.export import chats

    source = args.folder if args.folder.is_file() else args.folder / EPISODES_FILE
    out = args.out or source.with_name(CHATS_FILE)
    if not source.is_file():
        raise ProtocolError(f"{args.folder} is not a run: there is no {source}")
    _check_out(out, source, named=args.out is not None)
    counts: Counter[str] = Counter()
    splits = set()

    def lines() -> Iterator[bytes]:
        for chat in chats(read_episodes(source), counts, args.min_score, args.verbatim):
            splits.add(chat["split"])
            yield encode(chat)
        if not counts["kept"]:
            advice = ". See --min-score" if counts["below the score"] else ""
            raise ProtocolError(f"nothing to export: {_tally(counts)}{advice}")

    out.parent.mkdir(parents=True, exist_ok=True)
    replace_file(out, lines())
    print(f"{out}: {_tally(counts)}")
    for split in sorted(splits - {"train"}):
        print(f"Warning: {split} is held out. To train, use `eval --split train`.", file=sys.stderr)
    return 0


def _check_out(out: Path, source: Path, named: bool) -> None:
    from daywork.core.errors import ProtocolError
    from daywork.evaluation.folder import SETTINGS_FILE
    from daywork.evaluation.ledger import BILL_FILE
    from daywork.evaluation.report import REPORT_FILE
    from daywork.evaluation.runs import EPISODES_FILE

    names = {out.name.lower(), out.resolve().name.lower()}
    of_a_run = names & {EPISODES_FILE, SETTINGS_FILE, REPORT_FILE, BILL_FILE, ".lock"}
    if of_a_run or out.resolve() == source.resolve():
        raise ProtocolError(f"out: {out} is one of a run's own files; choose another name")
    if named and out.is_file():
        with out.open("rb") as file:
            if file.read(len(_OPENING)) not in (b"", _OPENING):
                raise ProtocolError(f"out: {out} exists and is no export; choose another name")


def _tally(counts: Counter[str]) -> str:
    from daywork.evaluation.tables import printable

    tally = ", ".join(f"{count} {fate}" for fate, count in counts.most_common())
    return printable(tally) or "no episodes"


def score(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be from 0 to 1")
    return float(text)

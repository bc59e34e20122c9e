"""`daywork export`."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

CHATS_FILE = "chats.jsonl"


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
    if out.name == EPISODES_FILE or out.resolve() == source.resolve():
        raise ProtocolError(f"out: {out} would overwrite a run's episodes")
    counts: Counter[str] = Counter()
    splits = set()

    def lines() -> Iterator[bytes]:
        for chat in chats(read_episodes(source), counts, args.min_score, args.verbatim):
            splits.add(chat["split"])
            yield encode(chat)
        if not counts["kept"]:
            raise ProtocolError(f"nothing to export: {_tally(counts)}. See --min-score")

    out.parent.mkdir(parents=True, exist_ok=True)
    replace_file(out, lines())
    print(f"{out}: {_tally(counts)}")
    for split in sorted(splits - {"train"}):
        print(f"Warning: {split} is held out. To train, use `eval --split train`.", file=sys.stderr)
    return 0


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {fate}" for fate, count in counts.most_common()) or "no episodes"


def score(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be from 0 to 1")
    return float(text)

"""The patterns and slot words in `wording/`. `test` has a file of its own, and shares none."""

import re
from functools import cache
from importlib.resources import files
from random import Random


@cache
def phrases(held_out: bool) -> dict[str, tuple[str, ...]]:
    """By `[kind]`. Entries are separated by line ends or by bars."""
    path = files(__package__) / "wording" / ("test.txt" if held_out else "train.txt")
    _, *parts = re.split(r"^\[(\w+)\]$", path.read_text(encoding="utf-8"), flags=re.M)
    return {
        kind: tuple(re.split(r"\n| \| ", body.strip()))
        for kind, body in zip(parts[::2], parts[1::2], strict=True)
    }


class Phrasebook:
    """Deals each kind like a deck of cards, so nothing comes again until all have been used."""

    def __init__(self, rng: Random, held_out: bool) -> None:
        self.all = phrases(held_out)
        self._rng = rng
        self._decks: dict[str, list[str]] = {}

    def deal(self, kind: str) -> str:
        deck = self._decks.get(kind)
        if not deck:
            deck = self._decks[kind] = list(self.all[kind])
        return deck.pop(int(self._rng.random() * len(deck)))

    def say(self, kind: str, **slots: str) -> str:
        pattern = self.deal(kind)
        # People write "due two days before the demo", without "by".
        if " days " in slots.get("date", ""):
            pattern = pattern.replace("by {date}", "{date}")
        sentence = pattern.format_map(slots)
        return sentence[0].upper() + sentence[1:]

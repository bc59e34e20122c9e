"""Learns which lists in a game's text spell out the oracle's moves: `Best: [3, 5, 7]`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from daywork.audit.clues import MIN_SUPPORT, Clue, Fields, Path, Sample

# Where a sample's records hold the lists.
LISTS: Path = ("lists in text",)
# How often the oracle's move must be in a list, out of the times that the list is known.
LISTED_SHARE = 0.6
MOST_LISTINGS = 3
_TOKEN = re.compile(r"\d+\b|\w+(?:-\w+)*")
_DIGITS = re.compile(r"\d+")
_JOINING = ("and", "then", "plus")


def lists_in(text: str, names: Collection[str]) -> dict[str, list[str]]:
    """Each run of numbers, ids or `names`, by the word before it. Punctuation is ignored."""
    runs: list[tuple[str, list[str]]] = [("", [])]
    for word in _TOKEN.findall(text):
        label, values = runs[-1]
        if word in names or _DIGITS.search(word):
            values.append(word)
        elif not values or word.lower() not in (label.lower(), *_JOINING):
            runs.append((word, []))
    lists, seen = {}, Counter[str]()
    for label, values in runs:
        if len(values) > 1:
            seen[label] += 1
            lists[label if seen[label] == 1 else f"{label} ({seen[label]})"] = values
    return lists


def _shape(value: Any) -> str:
    """What `emp001` and `emp002` have in common. All plain names are alike."""
    shape, numbers = _DIGITS.subn("0", str(value))
    return shape if numbers else ""


@dataclass(frozen=True)
class Listing:
    label: str
    verb: str
    # Each argument, with the shape that tells its values from the others in the list.
    shapes: tuple[tuple[str, str], ...]
    path: Path = LISTS

    @property
    def field(self) -> str:
        return f'the list after "{self.label}" in text'

    def read(self, records: dict[Path, list[Fields]]) -> list[tuple[str, Fields]]:
        values = records[LISTS][0].get(self.label, [])
        by_shape: dict[str, list[str]] = {}
        for value in values:
            by_shape.setdefault(_shape(value), []).append(value)
        # Arguments of one shape take its values in turn.
        queues = {shape: iter(found) for shape, found in by_shape.items()}
        rows = zip(*(queues.get(shape, ()) for _, shape in self.shapes), strict=False)
        return [(self.verb, dict(zip(dict(self.shapes), row, strict=True))) for row in rows]


def find_listings(samples: list[Sample]) -> Iterator[Clue]:
    hits, lengths, known = Counter[Listing](), Counter[Listing](), Counter[tuple[str, str]]()
    for sample in samples:
        wanted = {str(value) for value in sample.arguments.values()}
        shapes = tuple((name, _shape(value)) for name, value in sample.arguments.items())
        for label, values in sample.records[LISTS][0].items() if wanted else ():
            known[label, sample.verb] += 1
            if wanted.issubset(values):
                listing = Listing(label, sample.verb, shapes)
                hits[listing] += 1
                lengths[listing] += len(values)
    likely = [
        each
        for each, count in hits.items()
        if count >= max(MIN_SUPPORT, LISTED_SHARE * known[each.label, each.verb])
    ]
    # A short list says more than one that names every option.
    likely.sort(key=lambda each: -(hits[each] ** 2) / lengths[each])
    yield from likely[:MOST_LISTINGS]

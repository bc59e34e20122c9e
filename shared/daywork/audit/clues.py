"""Learns, from the oracle's choices, which parts of an observation seem to spell them out.

A clue is only a suspicion. Honest fields predict the oracle too, so `leaks` tests each by play.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol

import orjson

MIN_SUPPORT = 5
# How often a value or a word must come with the same action.
PRECISION = 0.95
# How often the oracle must pick the row that is first in an order.
ORDER_SHARE = 0.8
# How often an argument must be found in a place, out of the times that its verb is played.
COPY_SHARE = 0.25
MOST_OF_A_KIND = 5

Path = tuple[str, ...]
Fields = dict[str, Any]
# In a path: every item of a list. As a row's key: the item itself, in a list of plain values.
ITEM = "*"
_WORD = re.compile(r"-?\w+(?:[-.:]\w+)*")


@dataclass(frozen=True)
class Sample:
    """An observation, and the oracle's choice on seeing it."""

    # The records of the observation, from `records_of`.
    records: dict[Path, list[Fields]]
    verb: str
    arguments: Fields
    # The arguments that were played earlier in the episode, as JSON.
    played: frozenset[bytes]


class Clue(Protocol):
    @property
    def path(self) -> Path: ...

    @property
    def field(self) -> str: ...

    @property
    def verb(self) -> str | None:
        """The verb whose arguments it gives, or None if it gives the verb as well."""

    def read(self, records: dict[Path, list[Fields]]) -> list[tuple[str, Fields]]:
        """The verbs and arguments that the observation suggests, in order."""


def records_of(observation: Fields) -> dict[Path, list[Fields]]:
    """Every object in an observation, by its path. The items of one list share a path."""
    records: dict[Path, list[Fields]] = defaultdict(list)

    def visit(path: Path, record: Fields) -> None:
        records[path].append(record)
        for key, value in record.items():
            if type(value) is dict:
                visit((*path, key), value)
            elif type(value) is list:
                for item in value:
                    visit((*path, key, ITEM), item if type(item) is dict else {ITEM: item})

    visit((), observation)
    return dict(records)


def find_clues(samples: list[Sample]) -> list[Clue]:
    verbs = dict.fromkeys(sample.verb for sample in samples if sample.arguments)
    within_verbs = (found for verb in verbs for found in _lookups(samples, verb))
    kinds = (_lookups(samples, None), within_verbs, _copies(samples), _quotes(samples))
    ranked = [sorted(kind, key=lambda pair: -pair[0])[:MOST_OF_A_KIND] for kind in kinds]
    return [clue for kind in ranked for _, clue in kind]


def _name(path: Path, key: str) -> str:
    return ".".join(path if key == ITEM else (*path, key))


def _value(records: dict[Path, list[Fields]], path: Path, key: str) -> Any:
    return records[path][0].get(key) if path in records else None


def _single_values(sample: Sample) -> Iterator[tuple[Path, str, Any]]:
    """The plain values that lie in no list."""
    for path, (record, *_) in sample.records.items():
        if ITEM not in path:
            for key, value in record.items():
                if isinstance(value, str | int | float):
                    yield path, key, value


def _signs(value: Any) -> list[Hashable]:
    if isinstance(value, str):
        words = _WORD.findall(value)
        return list(dict.fromkeys([*words, *pairwise(words)]))
    return [value] if isinstance(value, int | float) else []


@dataclass(frozen=True)
class Lookup:
    """A field whose value, or a word or two of it, stands for one action: `urgency: 1`."""

    path: Path
    key: str
    verb: str | None
    table: dict[Hashable, tuple[int, bytes]]

    @property
    def field(self) -> str:
        return _name(self.path, self.key)

    def read(self, records: dict[Path, list[Fields]]) -> list[tuple[str, Fields]]:
        signs = _signs(_value(records, self.path, self.key))
        known = [self.table[sign] for sign in signs if sign in self.table]
        return [orjson.loads(max(known)[1])] if known else []


def _lookups(samples: list[Sample], verb: str | None) -> Iterator[tuple[int, Clue]]:
    choices: dict[tuple[Path, str, Hashable], Counter[bytes]] = defaultdict(Counter)
    for sample in (each for each in samples if verb in (None, each.verb)):
        choice = orjson.dumps([sample.verb, sample.arguments])
        for path, key, value in _single_values(sample):
            for sign in _signs(value):
                choices[path, key, sign][choice] += 1
    tables: dict[tuple[Path, str], dict[Hashable, tuple[int, bytes]]] = defaultdict(dict)
    for (path, key, sign), counts in choices.items():
        [(choice, count)] = counts.most_common(1)
        if count >= max(MIN_SUPPORT, PRECISION * counts.total()):
            tables[path, key][sign] = count, choice
    for (path, key), table in tables.items():
        support = {choice: count for count, choice in sorted(table.values())}
        # A field that tells actions apart is more suspect than one that always points the same way.
        yield len(support) * sum(support.values()), Lookup(path, key, verb, table)


@dataclass(frozen=True)
class Copy:
    """An object, or the rows of a list, that hold an action's arguments: `best_employee`."""

    path: Path
    verb: str
    # For each argument, the key that holds it.
    keys: dict[str, str]
    # The key to sort the rows by, such as a rank or a flag, and its sign.
    order: tuple[str, int] | None = None

    @property
    def field(self) -> str:
        keys = [*self.keys.values(), *(self.order or ())[:1]]
        return " with ".join(_name(self.path, str(key)) for key in keys)

    def arguments(self, row: Fields) -> Fields:
        return {name: row[key] for name, key in self.keys.items() if row.get(key) is not None}

    def read(self, records: dict[Path, list[Fields]]) -> list[tuple[str, Fields]]:
        rows = records.get(self.path, [])
        if self.order:
            key, sign = self.order
            rows = sorted(rows, key=lambda row: sign * _number(row.get(key)))
        return [(self.verb, arguments) for row in rows if (arguments := self.arguments(row))]


def _number(value: Any) -> float:
    return value if isinstance(value, int | float) else 0.0


def _copies(samples: list[Sample]) -> Iterator[tuple[int, Clue]]:
    found: Counter[tuple[Path, str, str, str]] = Counter()
    for sample in samples:
        for name, wanted in sample.arguments.items():
            for path, rows in sample.records.items():
                keys = [key for row in rows for key, value in row.items() if value == wanted]
                found.update((path, sample.verb, name, key) for key in dict.fromkeys(keys))
    played = Counter(sample.verb for sample in samples)
    places: dict[tuple[Path, str], dict[str, str]] = defaultdict(dict)
    for (path, verb, name, key), count in found.most_common():
        if count >= max(MIN_SUPPORT, COPY_SHARE * played[verb]):
            places[path, verb].setdefault(name, key)
    for (path, verb), key_of in places.items():
        order = _order(Copy(path, verb, key_of), samples)
        support = sum(found[path, verb, name, key] for name, key in key_of.items())
        yield support * (2 if order else 1), Copy(path, verb, key_of, order)


def _order(copy: Copy, samples: list[Sample]) -> tuple[str, int] | None:
    """The key by which the oracle's row is nearly always first among those not yet played."""
    firsts: Counter[tuple[str, int]] = Counter()
    contests = 0
    for sample in samples:
        rows = sample.records.get(copy.path, []) if sample.verb == copy.verb else []
        wanted = {name: sample.arguments.get(name) for name in copy.keys}
        chosen = next((row for row in rows if copy.arguments(row) == wanted), None)
        rivals = [
            row
            for row in rows
            if row is not chosen and orjson.dumps(copy.arguments(row)) not in sample.played
        ]
        if chosen and rivals:
            contests += 1
            for key, value in chosen.items():
                if isinstance(value, int | float):
                    others = [_number(row.get(key)) for row in rivals]
                    firsts[key, 1] += value < min(others)
                    firsts[key, -1] += value > max(others)
    best = firsts.most_common(1)
    return best[0][0] if best and best[0][1] >= max(MIN_SUPPORT, ORDER_SHARE * contests) else None


@dataclass(frozen=True)
class Quote:
    """A text in which an argument follows a certain word: `expected 42`."""

    path: Path
    key: str
    after: str
    verb: str
    argument: str

    @property
    def field(self) -> str:
        return f'{_name(self.path, self.key)} after "{self.after}"'

    def read(self, records: dict[Path, list[Fields]]) -> list[tuple[str, Fields]]:
        words = _WORD.findall(str(_value(records, self.path, self.key)))
        quoted = [word for before, word in pairwise(words) if before == self.after]
        return [(self.verb, {self.argument: word}) for word in quoted[-1:]]


def _quotes(samples: list[Sample]) -> Iterator[tuple[int, Clue]]:
    right: Counter[Quote] = Counter()
    seen: Counter[tuple[Path, str, str]] = Counter()
    for sample in samples:
        names = {str(value): name for name, value in sample.arguments.items()}
        for path, key, value in _single_values(sample):
            for before, word in dict(pairwise(_WORD.findall(str(value)))).items():
                seen[path, key, before] += 1
                if word in names:
                    right[Quote(path, key, before, sample.verb, names[word])] += 1
    for quote, count in right.items():
        if count >= max(MIN_SUPPORT, ORDER_SHARE * seen[quote.path, quote.key, quote.after]):
            yield count, quote

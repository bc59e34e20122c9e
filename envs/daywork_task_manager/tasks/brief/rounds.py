"""Draws a brief's work in rounds, so that the best play needs no foresight.

A round's tasks are all due by the day on which they can all be finished, and nothing changes them
once the round has begun. Later rounds' tasks, as far as they are known, can all wait and be on
time. So the best plan on what has been said is always to finish the round in its best order, and
every such plan has the same cost. The next round's news comes on the day this one ends.
"""

from dataclasses import dataclass
from math import ceil
from random import Random
from typing import Literal, NamedTuple

from daywork_task_manager.tasks.brief.config import LiveConfig
from daywork_task_manager.tasks.brief.phrases import Phrasebook
from daywork_task_manager.tasks.plan.generator import LONGEST_JOB, SPREAD, TWO_PREREQUISITES_SHARE
from daywork_task_manager.tasks.plan.search import EXACT_UP_TO
from daywork_task_manager.world.problem import Job
from daywork_task_manager.world.rules import WEIGHTS, Priority, quoted

_PRIORITIES = tuple(WEIGHTS)
_EARLY_SHARE = 0.6


@dataclass(eq=False, slots=True)
class Item:
    """A task or a decoy, as the messages so far have left it."""

    title: str
    # How a sentence refers to it.
    name: str
    topic: str
    paper: str
    owner: str
    # Who has it when the agent does not.
    colleague: str
    priority: Priority
    duration: int
    # Its place among the problem's jobs. A decoy has none.
    index: int | None = None
    round: int = 0
    after: tuple[int, ...] = ()
    # The batches that first mention it and that call it off.
    arrives: int = 0
    cancelled: int | None = None
    due: int | None = None
    # The event that its deadline moves with.
    event: str | None = None
    status: Literal["unsaid", "theirs", "mine", "gone"] = "unsaid"

    def job(self, fee: int) -> Job:
        weight = WEIGHTS[self.priority]
        return Job(self.title, self.priority, self.duration, weight, self.due, self.after, fee=fee)


class Batch(NamedTuple):
    day: int
    round: int
    opens_round: bool


def decoys_needed(tasks: int) -> int:
    return max(1, tasks * 3 // 8)


def draw_item(rng: Random, words: Phrasebook, config: LiveConfig, topic: str, paper: str) -> Item:
    title, name = f"{topic.capitalize()} {paper}", f"the {topic} {paper}"
    if config.naming == "quoted":
        title = f"{words.deal('verbs')} {topic} {paper}"
        name = quoted(title)
    priority: Priority = "Normal" if config.plain else rng.choice(_PRIORITIES)
    people = rng.choice(words.all["managers"]), words.deal("colleagues")
    return Item(title, name, topic, paper, *people, priority, rng.randint(1, LONGEST_JOB))


class Rounds:
    """Sorts the items into rounds and batches, and says which deadlines keep the rule above."""

    def __init__(self, rng: Random, config: LiveConfig, items: list[Item], live: bool) -> None:
        self._rng, self._config = rng, config
        self.tasks, self.decoys = items[: config.tasks], items[config.tasks :]
        several = live and (config.rounds > 1 or config.tasks > EXACT_UP_TO)
        kept = config.tasks - config.tasks // 8 * several
        count = min(kept, max(2, config.rounds, ceil(kept / EXACT_UP_TO))) if several else 1
        self.members: list[list[Item]] = [[] for _ in range(count)]
        for index, item in enumerate(self.tasks):
            item.index = index
            item.round = index * count // kept if index < kept else rng.randrange(1, count)
            if index < kept:
                self.members[item.round].append(item)
        self.starts = [0]
        for members in self.members:
            self.starts.append(self.starts[-1] + sum(item.duration for item in members))
        self.batches = [batch for number in range(count) for batch in self._batches(number)]
        self._draw_arrivals(self.tasks[kept:])
        for members in self.members:
            self._link(members)

    def _batches(self, number: int) -> list[Batch]:
        start, end = self.starts[number : number + 2]
        # In the last round no deadline is left that may change.
        inside = range(start + 1, end if number + 1 < len(self.members) else 0)
        days = sorted(self._rng.sample(inside, min(self._config.updates, len(inside))))
        return [Batch(day, number, day == start) for day in (start, *days)]

    def _draw_arrivals(self, cancelled: list[Item]) -> None:
        rng = self._rng
        openers = [place for place, batch in enumerate(self.batches) if batch.opens_round]
        # For each round, a day by which all that is known of it early can be done.
        self._safe_from = [0]
        for number, opener in enumerate(openers[1:], 1):
            for item in self.members[number]:
                item.arrives = opener
            # One always comes with the round, so the episode cannot end before the last news.
            early = [item for item in self.members[number][1:] if rng.random() < _EARLY_SHARE]
            dropped = [item for item in cancelled if item.round == number]
            for item in early + dropped:
                item.arrives = rng.choice((0, rng.randrange(opener)))
            for item in dropped:
                item.cancelled = rng.randint(item.arrives + 1, opener)
            days = sum(item.duration for item in early + dropped)
            self._safe_from.append(max(self.starts[number], self._safe_from[-1]) + days)
        for place, decoy in enumerate(self.decoys):
            decoy.arrives = rng.randrange(len(self.batches)) if place % 2 else 0
            # Some seem to be later rounds' work, or a far deadline would mark a task as real.
            now = self.batches[decoy.arrives].round
            decoy.round = rng.choice((now, rng.randrange(now, len(self.members))))

    def _link(self, members: list[Item]) -> None:
        rng = self._rng
        for place, item in enumerate(members[2:], 2):
            if rng.random() < self._config.dependencies:
                known = [
                    each.index or 0 for each in members[:place] if each.arrives <= item.arrives
                ]
                wanted = 1 + (rng.random() < TWO_PREREQUISITES_SHARE)
                item.after = tuple(rng.sample(known, min(wanted, len(known))))

    def draw_due(self, item: Item, batch: Batch) -> int:
        rng = self._rng
        if item.round > batch.round:
            return self._safe_from[item.round] + rng.randrange(3, 15)
        start, end = self.starts[item.round : item.round + 2]
        share = 1 - self._config.tightness + rng.uniform(-SPREAD, SPREAD)
        earliest = batch.day + item.duration + rng.randrange(3)
        due = max(earliest, round(start + share * (end - start)))
        return due if self.may_wait(item, batch) else min(due, end)

    def may_wait(self, item: Item, batch: Batch) -> bool:
        """Whether it may be due after this round, or never."""
        return item.index is None or item.round != batch.round or batch is self.batches[-1]

    def is_too_loose(self, item: Item, batch: Batch) -> bool:
        late = item.due is None or item.due > self.starts[batch.round + 1]
        return late and not self.may_wait(item, batch)

    def allows(self, item: Item, due: int, batch: Batch) -> bool:
        """Whether its deadline may now move to `due`."""
        if item.index is None or item.round < batch.round or item.status == "gone":
            return due > 0
        if item.round > batch.round:
            return due >= self._safe_from[item.round]
        return batch.opens_round and due > batch.day

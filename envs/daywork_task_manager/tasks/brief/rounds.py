"""Draws a brief's work in rounds, so that the best play needs no foresight.

A round's tasks are all due by the day on which they can all be finished, and nothing changes them
once the round has begun. Later rounds' tasks, as far as they are known, can all wait and be on
time. So the best plan on what has been said is always to finish the round in its best order, and
every such plan has the same cost. The next round's news comes on the day this one ends.

With `priced`, the last round is a large one, drawn around an order that meets every deadline. Its
tasks cannot begin before it does, and all is known by then, so it needs no foresight either.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from math import ceil
from random import Random
from typing import Literal, NamedTuple

from daywork_task_manager.tasks.brief.config import LiveConfig
from daywork_task_manager.tasks.brief.phrases import Phrasebook
from daywork_task_manager.tasks.plan.generator import LONGEST_JOB, SPREAD, TWO_PREREQUISITES_SHARE
from daywork_task_manager.tasks.plan.planting import PREREQUISITE_REACH, draw_projects, priced
from daywork_task_manager.tasks.plan.search import EXACT_UP_TO
from daywork_task_manager.world.problem import WEEK, Job
from daywork_task_manager.world.rules import WEIGHTS, Priority, quoted

_PRIORITIES = tuple(WEIGHTS)
_EARLY_SHARE = 0.6
SWITCH_DAYS = 2
# The most days to spare between a priced task's earliest start and its first deadline.
_SLACK = 63
# At `plan`'s tilt of 1, annealing from the planted order gains about 15% at level 10.
_PRICE_TILT = 1.4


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
    # In the priced round: its start, prices and first deadline, and the day it is planted to end.
    terms: Job | None = None
    planted_end: int = 0

    def job(self, fee: int) -> Job:
        weight = WEIGHTS[self.priority]
        job = Job(self.title, self.priority, self.duration, weight, self.due, self.after, fee=fee)
        if terms := self.terms:
            return job._replace(start=terms.start, prices=terms.prices, project=self.owner)
        return job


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

    def __init__(
        self, rng: Random, config: LiveConfig, items: list[Item], live: bool, senders: Sequence[str]
    ) -> None:
        self._rng, self._config = rng, config
        self.tasks, self.decoys = items[: config.tasks], items[config.tasks :]
        several = live and (config.rounds > 1 or config.tasks > EXACT_UP_TO or config.priced > 0)
        kept = config.tasks - config.tasks // 8 * several
        count = min(kept, max(2, config.rounds, ceil(kept / EXACT_UP_TO))) if several else 1
        unpriced = max(1, kept - config.priced)
        if config.priced:
            count = 1 + min(unpriced, max(config.rounds - 1, ceil(unpriced / EXACT_UP_TO)))
        self.members: list[list[Item]] = [[] for _ in range(count)]
        for index, item in enumerate(self.tasks):
            item.index = index
            if config.priced:
                item.round = min(index * (count - 1) // unpriced, count - 1)
            else:
                item.round = index * count // kept if index < kept else rng.randrange(1, count)
            if index < kept:
                self.members[item.round].append(item)
        self.starts = [0]
        for members in self.members:
            self.starts.append(self.starts[-1] + sum(item.duration for item in members))
        self.batches = [batch for number in range(count) for batch in self._batches(number)]
        self._draw_arrivals(self.tasks[kept:])
        if config.priced:
            self._plant(senders)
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
            if self._config.priced and opener == openers[-1]:
                self._spread(self.members[number][1:], opener + 1)
                self._spread(dropped, opener)
            for item in dropped:
                item.cancelled = rng.randint(item.arrives + 1, opener)
            days = sum(item.duration for item in early + dropped)
            self._safe_from.append(max(self.starts[number], self._safe_from[-1]) + days)
        if self._config.priced:
            self._spread(self.decoys, len(self.batches))
            for decoy in self.decoys:
                decoy.round = max(self.batches[decoy.arrives].round, rng.choice(self.tasks).round)
            return
        for place, decoy in enumerate(self.decoys):
            decoy.arrives = rng.randrange(len(self.batches)) if place % 2 else 0
            # Some seem to be later rounds' work, or a far deadline would mark a task as real.
            now = self.batches[decoy.arrives].round
            decoy.round = rng.choice((now, rng.randrange(now, len(self.members))))

    def _spread(self, items: list[Item], batches: int) -> None:
        """Evenly over the first batches. The opening has its own round too, so it takes half."""
        turns = [*range(1, batches), *range(batches)]
        for item, turn in zip(self._rng.sample(items, len(items)), cycle(turns)):
            item.arrives = turn

    def _plant(self, senders: Sequence[str]) -> None:
        rng, members = self._rng, self.members[-1]
        first = day = self.starts[-2]
        owners = draw_projects(rng, len(members), senders)
        for place, item in enumerate(members):
            day += item.duration + SWITCH_DAYS * (place > 0 and owners[place] != owners[place - 1])
            item.owner, item.planted_end = owners[place], day
        self.starts[-1] = day
        slack = min(_SLACK, (day - first) // 2)
        for item in self.tasks + self.decoys:
            if item.round != members[0].round:
                continue
            # Decoys and work that will be called off get terms like the rest.
            end = item.planted_end or max(first + item.duration, rng.randint(first, day))
            spare = rng.randint(0, slack)
            start = max(first, end - item.duration - (slack - spare))
            job = item.job(0)._replace(start=start, due=max(end, min(day, end + spare)))
            item.terms, item.planted_end = priced(rng, job, end, _PRICE_TILT), end

    def _link(self, members: list[Item]) -> None:
        rng = self._rng
        for place, item in enumerate(members[2:], 2):
            if rng.random() < self._config.dependencies:
                near = members[:place][-PREREQUISITE_REACH:] if item.terms else members[:place]
                known = [each.index or 0 for each in near if each.arrives <= item.arrives]
                wanted = 1 + (rng.random() < TWO_PREREQUISITES_SHARE)
                item.after = tuple(rng.sample(known, min(wanted, len(known))))

    def draw_due(self, item: Item, batch: Batch) -> int:
        rng = self._rng
        if item.terms:
            # A little early, since more of the changes allowed make it later than earlier.
            return max(item.planted_end, (item.terms.due or 0) - rng.randrange(WEEK))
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
        if item.terms:
            return due >= item.planted_end
        if item.round > batch.round:
            return due >= self._safe_from[item.round]
        return batch.opens_round and due > batch.day

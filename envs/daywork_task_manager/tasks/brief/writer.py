"""Writes messages that state every graded fact, and returns the problem that they add up to."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from random import Random
from typing import NamedTuple

from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.brief import dates
from daywork_task_manager.tasks.brief.changes import Changes
from daywork_task_manager.tasks.brief.config import LiveConfig
from daywork_task_manager.tasks.brief.outbox import Outbox, Statement
from daywork_task_manager.tasks.brief.phrases import Phrasebook
from daywork_task_manager.tasks.brief.rounds import (
    SWITCH_DAYS,
    Batch,
    Item,
    Rounds,
    decoys_needed,
    draw_item,
)
from daywork_task_manager.tasks.brief.titles import draw_subjects, subject_key
from daywork_task_manager.tasks.config import DEFAULT_TODAY
from daywork_task_manager.tasks.plan.generator import UNDATED_SHARE
from daywork_task_manager.world.problem import WEEK, Job, News, PlanProblem
from daywork_task_manager.world.rules import quoted

# The opening messages were sent over this many days, the last of them today.
_DAYS_BACK = 5
_HANDED_OVER_SHARE = 0.2
_SAID_ANYWAY_SHARE = 0.5


class Brief(NamedTuple):
    opening: list[str]
    # The messages of each item of the problem's news.
    later: list[list[str]]
    # By `subject_key`, oldest first.
    statements: dict[str, list[Statement]]


def write_brief(
    rng: Random, config: LiveConfig, held_out: bool, live: bool
) -> tuple[PlanProblem, Brief]:
    return _Writer(rng, config, held_out, live).write()


class _Writer:
    def __init__(self, rng: Random, config: LiveConfig, held_out: bool, live: bool) -> None:
        self._rng, self._config = rng, config
        self._start = config.today or DEFAULT_TODAY + timedelta(rng.randrange(365))
        if config.priced and not config.today:
            # Rates go by weeks from the first day, which read best as calendar weeks.
            self._start -= timedelta(self._start.weekday())
        self._words = words = Phrasebook(rng, held_out)
        subjects = draw_subjects(rng, held_out, config.tasks + decoys_needed(config.tasks))
        self._items = [draw_item(rng, words, config, *subject) for subject in subjects]
        self._rounds = Rounds(rng, config, self._items, live, words.all["managers"])
        self._out = Outbox(rng, words, config, self._start)
        self._changes = Changes(rng, config, self._rounds, self._out)
        # What is still to be written in this batch, in order.
        self._agenda: list[Callable[[], None]] = []

    def write(self) -> tuple[PlanProblem, Brief]:
        tasks, news, batches = self._rounds.tasks, [], []
        jobs: dict[int, Job] = {}
        for number, batch in enumerate(self._rounds.batches):
            before = {index: item.due for index, item in enumerate(tasks) if item.status == "mine"}
            batches.append(self._batch(number, batch))
            added = [index for index, item in enumerate(tasks) if item.arrives == number]
            jobs |= {index: tasks[index].job(self._config.late_fee) for index in added}
            cancelled = [index for index in before if tasks[index].status == "gone"]
            moved = {i: due for i, was in before.items() if (due := tasks[i].due) and due != was}
            news.append(News(batch.day, added, cancelled, moved))
        rounds = tuple(tuple(item.index or 0 for item in each) for each in self._rounds.members)
        in_order = tuple(jobs[index] for index in sorted(jobs))
        switch_days = SWITCH_DAYS if self._config.priced else 0
        problem = PlanProblem(self._start, in_order, tuple(news[1:]), switch_days, rounds=rounds)
        statements = {subject_key(title): said for title, said in self._out.statements.items()}
        return problem, Brief(batches[0], batches[1:], statements)

    def _batch(self, number: int, batch: Batch) -> list[str]:
        rng, out, config, changes = self._rng, self._out, self._config, self._changes
        changes.batch = batch
        first_day = out.day = batch.day if number or config.plain else 1 - _DAYS_BACK
        if not number:
            changes.announce_events()
        agenda = self._agenda
        agenda += [partial(self._introduce, i, batch) for i in self._items if i.arrives == number]
        small_talk = 0 if config.plain else 1 + len(agenda) // 10
        agenda += [partial(self._cancel, i) for i in self._items if i.cancelled == number]
        agenda += [self._chatter] * small_talk
        rng.shuffle(agenda)
        for _ in range(config.changes):
            agenda.insert(rng.randint(len(agenda) // 2, len(agenda)), changes.make_one)
        written = 0
        while agenda:
            days = (batch.day - first_day + 1) * written // (written + len(agenda))
            out.day = max(out.day, first_day + days)
            agenda.pop(0)()
            written += 1
        for item in self._rounds.members[batch.round]:
            waited = batch.opens_round and item.arrives < number
            if self._rounds.is_too_loose(item, batch) or (waited and rng.random() < 0.3):
                due = self._rounds.draw_due(item, batch)
                if due != item.due:
                    changes.give_new_deadline(item, due)
        return out.flush()

    def _later(self, write: Callable[[], None]) -> None:
        self._agenda.insert(self._rng.randint(0, len(self._agenda)), write)

    def _introduce(self, item: Item, batch: Batch) -> None:
        """A decoy has details like real work's, so only the meaning tells the two apart."""
        rng, out, plain = self._rng, self._out, self._config.plain
        if item.index is not None:
            kind = "theirs" if not plain and rng.random() < _HANDED_OVER_SHARE else "ask"
            if kind == "theirs":
                self._later(partial(self._hand_over, item))
        else:
            kind = "theirs" if plain else rng.choice(("theirs", "theirs", "ask", "ask", "done"))
            item.after = self._decoy_prerequisites(item)
            if kind == "ask":
                self._later(partial(self._cancel, item))
        name = out.name(item, item.owner)
        said = [out.state([item], item.owner, kind, task=name, who=item.colleague)]
        if kind == "done":
            item.status = "gone"
        else:
            item.status = "mine" if kind == "ask" else "theirs"
            said += self._details(item, batch) + self._prerequisites(item) + self._terms(item)
        out.send(item.owner, " ".join(said))

    def _decoy_prerequisites(self, decoy: Item) -> tuple[int, ...]:
        if self._rng.random() >= self._config.dependencies:
            return ()
        known = [i.index or 0 for i in self._rounds.members[decoy.round] if i.status == "mine"]
        return (self._rng.choice(known),) if known else ()

    def _details(self, item: Item, batch: Batch) -> list[str]:
        rng, full = self._rng, not self._config.plain
        state = partial(self._out.state, [item], item.owner)
        span = text.days(item.duration).replace(str(item.duration), dates.spelled(item.duration))
        details = [self._words.say("duration", span=span)]
        may_wait = not item.terms and self._rounds.may_wait(item, batch)
        if not (full and may_wait and rng.random() < UNDATED_SHARE):
            day = self._changes.set_due(item, self._rounds.draw_due(item, batch))
            details.append(state("deadline", date=day))
        elif rng.random() < _SAID_ANYWAY_SHARE:
            details.append(state("no_deadline"))
        if item.priority != "Normal" or (full and rng.random() < _SAID_ANYWAY_SHARE):
            details.insert(rng.choice((0, len(details))), state(item.priority))
        return details

    def _prerequisites(self, item: Item) -> list[str]:
        """These follow the details, and only the first says "it", so "it" is always clear."""
        out, said = self._out, list[str]()
        for other in (self._rounds.tasks[index] for index in item.after):
            if other.status == "unsaid":
                self._agenda.append(partial(self._link, item, other))
            else:
                slots = {"task": item.name, "other": out.name(other, item.owner)}
                said.append(
                    out.state([item], item.owner, "also_needs" if said else "needs", **slots)
                )
        return said

    def _terms(self, item: Item) -> list[str]:
        if not (terms := item.terms):
            return []
        first, week = (str(self._out.date_of(d)) for d in (terms.start, terms.first_week * WEEK))
        rates = " ".join(map(str, terms.prices))
        return [self._words.say("terms", first=first, week=week, rates=rates)]

    def _link(self, item: Item, other: Item) -> None:
        self._out.follow_up(item, "link", other=self._out.name(other, item.owner))

    def _hand_over(self, item: Item) -> None:
        self._out.follow_up(item, "hand_over")
        item.status = "mine"

    def _cancel(self, item: Item) -> None:
        self._out.follow_up(item, "cancel")
        item.status = "gone"

    def _chatter(self) -> None:
        rng, out, words = self._rng, self._out, self._words
        now = self._changes.batch.round
        free = [i for i in self._rounds.members[now] if i.status == "mine" and not i.after]
        if len(free) > 1 and self._changes.batch.opens_round and rng.random() < 0.3:
            item, other = rng.sample(free, 2)
            out.follow_up(item, "unrelated", other=out.name(other, item.owner))
        elif rng.random() < 0.4:
            day = out.day_words(out.day + rng.randint(1, 14), exact=True)
            out.send(words.deal("facilities"), words.say("notice", date=day))
        else:
            sender, name = words.deal("colleagues"), words.deal("names")
            said = words.say("chatter", name=quoted(name))
            if name in said:
                out.statements[name].append(Statement(out.day, sender, "chatter", said))
            out.send(sender, said)

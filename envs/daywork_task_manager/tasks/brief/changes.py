"""The events, and the messages that move deadlines. Each is sent only if the rounds allow it."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from daywork_task_manager.tasks.brief import dates
from daywork_task_manager.tasks.brief.config import LiveConfig
from daywork_task_manager.tasks.brief.outbox import Outbox
from daywork_task_manager.tasks.brief.rounds import Item, Rounds

_TRIES = 4
_TIED_SHARE = 0.7
_SHIFTS = (-5, -4, -3, -2, 2, 3, 4, 5)


@dataclass
class Event:
    day: int
    # It moves by whole weeks, so "the Friday after" it moves just as far as it does.
    weekly: bool
    anchor: str | None = None


class Changes:
    def __init__(self, rng: Random, config: LiveConfig, rounds: Rounds, outbox: Outbox) -> None:
        self._rng, self._config, self._rounds, self._out = rng, config, rounds, outbox
        self.batch = rounds.batches[0]
        self._events: dict[str, Event] = {}
        self._parties = list(outbox.words.all["parties"])
        # The changes that wait for an answer: who gives it, the task and the days.
        self._asked: list[tuple[str, Item, int]] = []
        kinds: list[Callable[[], bool]] = [self._redate, self._shift]
        kinds += [self._move_event] * (config.events > 0) * (1 + config.bulk)
        kinds += [self._shift_many] * 2 * config.bulk
        kinds += [self._send_by_mistake] * config.withdrawals
        kinds += [self._ask_party, self._answer, self._shift_if_before] * config.conditions
        self._kinds = kinds

    def announce_events(self) -> None:
        rng, out, count = self._rng, self._out, self._config.events
        span = self._rounds.starts[-1]
        for number in range(count):
            name, sender = out.words.deal("events"), out.words.deal("organisers")
            if self._config.conditions and number % 3 == 2:
                anchor, gap = list(self._events)[-1], rng.randint(4, 10)
                self._events[name] = Event(self._events[anchor].day + gap, False, anchor)
                said = out.words.say("event_follows", event=name, anchor=anchor, n=_days(gap))
            else:
                day = 2 + int((number + rng.random()) * span / count)
                self._events[name] = Event(day, number % 3 == 0)
                said = out.words.say("event", event=name, date=out.day_words(day, exact=True))
            out.send(sender, said)

    def set_due(self, item: Item, due: int) -> str:
        """Returns the words for that day, which may tie the deadline to an event."""
        out, item.due, item.event = self._out, due, None
        if self._events and self._rng.random() < _TIED_SHARE:
            name, event = min(self._events.items(), key=lambda each: abs(each[1].day - due))
            wordings = dates.event_wordings(
                out.date_of(due), name, out.date_of(event.day), event.weekly
            )
            if wordings and event.day > out.day:
                item.event = name
                return out.worded(wordings)
        return out.day_words(due)

    def make_one(self) -> None:
        for _ in range(_TRIES):
            if self._rng.choice(self._kinds)():
                return

    def give_new_deadline(self, item: Item, due: int) -> None:
        self._out.follow_up(item, "new_deadline", date=self.set_due(item, due))

    def _pick(self) -> Item | None:
        """A task of the agent's whose deadline may still change."""
        first = self.batch.round + (not self.batch.opens_round)
        items = [i for i in self._rounds.tasks if i.status == "mine" and i.round >= first]
        return self._rng.choice(items) if items else None

    def _fits(self, items: list[Item], days: int) -> bool:
        allows = self._rounds.allows
        return all(i.due is not None and allows(i, i.due + days, self.batch) for i in items)

    def _pick_shift(self) -> tuple[Item, int] | None:
        item, days = self._pick(), self._rng.choice(_SHIFTS)
        return (item, days) if item and self._fits([item], days) else None

    def _redate(self) -> bool:
        if not (item := self._pick()):
            return False
        due = self._rounds.draw_due(item, self.batch)
        self.give_new_deadline(item, due + (due == item.due))
        return True

    def _shift(self, meant: bool = True) -> bool:
        if not (picked := self._pick_shift()):
            return False
        item, days = picked
        self._out.follow_up(item, "put_back" if days > 0 else "brought_forward", n=_days(days))
        self._carry_out([item], days, item.owner, meant)
        return True

    def _shift_many(self, meant: bool = True) -> bool:
        rng, out = self._rng, self._out
        if not (picked := self._pick_shift()):
            return False
        model, days = picked
        sender, kind = model.owner, rng.choice(("from_me", "long_from_me", "of_paper"))
        least = max(2, model.duration) if kind == "long_from_me" else 0
        items = [
            item
            for item in self._rounds.tasks + self._rounds.decoys
            if item.status in ("mine", "theirs") and item.duration >= least
            if (item.paper == model.paper if kind == "of_paper" else item.owner == sender)
        ]
        # Whether the message covers work that is handed over afterwards would be unclear.
        if any(item.status == "theirs" and item.index is not None for item in items):
            return False
        items = [item for item in items if item.status == "mine" and item.due is not None]
        blocked = [item for item in items if not self._fits([item], days)]
        if len(blocked) > 1 or len(items) - len(blocked) < 2:
            return False
        group = out.words.deal(kind).format(paper=model.paper, n=_days(least))
        kind = "all_later" if days > 0 else "all_earlier"
        said = out.words.say(kind, group=group, n=_days(days))
        if blocked:
            said += " " + out.words.say("except", other=out.name(blocked[0], sender))
        out.send(sender, said)
        out.keep(items, sender, kind, said)
        self._carry_out([item for item in items if item not in blocked], days, sender, meant)
        return True

    def _send_by_mistake(self) -> bool:
        many = self._config.bulk and self._rng.random() < 0.5
        return self._shift_many(meant=False) if many else self._shift(meant=False)

    def _carry_out(self, items: list[Item], days: int, sender: str, meant: bool) -> None:
        if meant:
            _move(items, days)
        else:
            self._out.withdraw_later(sender, items)

    def _move_event(self) -> bool:
        rng, out, today = self._rng, self._out, self.batch.day
        movable = [name for name, e in self._events.items() if e.day > today and not e.anchor]
        if not movable:
            return False
        name = rng.choice(movable)
        event = self._events[name]
        days = rng.choice((-7, 7) if event.weekly else _SHIFTS)
        moved = [other for other, e in self._events.items() if name in (other, e.anchor)]
        items = [item for item in self._rounds.tasks + self._rounds.decoys if item.event in moved]
        if event.day + days <= today or not self._fits(items, days):
            return False
        for other in moved:
            self._events[other].day += days
        _move(items, days)
        sender = out.words.deal("organisers")
        out.send(
            sender,
            out.state(
                items, sender, "event_moved", event=name, date=out.day_words(event.day, exact=True)
            ),
        )
        return True

    def _ask_party(self) -> bool:
        if not self._parties or not (picked := self._pick_shift()):
            return False
        item, days = picked
        party = self._parties.pop(self._rng.randrange(len(self._parties)))
        kind = "later_if" if days > 0 else "earlier_if"
        self._out.follow_up(item, kind, party=party, n=_days(days))
        self._asked.append((party, item, days))
        return True

    def _answer(self) -> bool:
        self._asked = [each for each in self._asked if each[1].status == "mine"]
        if not self._asked:
            return False
        party, item, days = self._asked.pop(0)
        agreed = self._fits([item], days) and self._rng.random() < 0.7
        self._out.follow_up(item, "yes" if agreed else "no", party=party)
        _move([item], days * agreed)
        return True

    def _shift_if_before(self) -> bool:
        rng, item, days = self._rng, self._pick(), self._rng.randint(2, 5)
        ahead = [name for name, event in self._events.items() if event.day > self.batch.day + 3]
        if not (ahead and item and self._fits([item], days)):
            return False
        name, margin = rng.choice(ahead), rng.choice((-2, -1, 1, 2))
        day = self._out.day_words(self._events[name].day + margin, exact=True)
        self._out.follow_up(item, "later_if_before", event=name, date=day, n=_days(days))
        _move([item], days * (margin > 0))
        return True


def _move(items: list[Item], days: int) -> None:
    for item in items:
        if item.due is not None:
            item.due += days


def _days(count: int) -> str:
    return dates.spelled(abs(count))

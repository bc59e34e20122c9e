"""Words and sends messages, and remembers what each said about a task."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from daywork_task_manager.tasks.brief import dates
from daywork_task_manager.tasks.brief.config import LiveConfig
from daywork_task_manager.tasks.brief.phrases import Phrasebook
from daywork_task_manager.tasks.brief.rounds import Item

_DESCRIBED_SHARE = 0.7


class Statement(NamedTuple):
    """One sentence about a title, kept so that an explanation can quote it."""

    day: int
    sender: str
    # A key of `phrases`.
    kind: str
    sentence: str


class Outbox:
    def __init__(self, rng: Random, words: Phrasebook, config: LiveConfig, start: date) -> None:
        self._rng, self.words, self._config, self._start = rng, words, config, start
        self.day = 0
        # By title, oldest first.
        self.statements: dict[str, list[Statement]] = defaultdict(list)
        self._messages: list[str] = []
        # What has been named: by topic, and by sender and kind of paper.
        self._named: dict[str | tuple[str, str], set[Item]] = defaultdict(set)
        # The senders whose last message is still to be withdrawn, with what it was about.
        self._to_withdraw: dict[str, list[Item]] = {}

    def date_of(self, day: int) -> date:
        return self._start + timedelta(day)

    def day_words(self, day: int, exact: bool = False) -> str:
        """A later day, by the calendar or, unless `exact`, counting from today."""
        if self._config.plain:
            return str(self.date_of(day))
        wordings = dates.plain_wordings(self.date_of(day), self.date_of(self.day))
        return self.worded(wordings[:1] if exact else wordings)

    def worded(self, wordings: list[dates.Wording]) -> str:
        kind, slots = self._rng.choice(wordings)
        return self.words.deal(kind).format_map(slots)

    def name(self, item: Item, sender: str) -> str:
        self._named[item.topic].add(item)
        self._named[sender, item.paper].add(item)
        return item.name

    def refer(self, item: Item) -> str:
        """As its owner might: by a description, where that fits nothing else named so far."""
        if self._config.naming == "described" and self._rng.random() < _DESCRIBED_SHARE:
            if len(self._named[item.topic]) == 1:
                return self.words.deal("by_topic").format(topic=item.topic)
            if len(self._named[item.owner, item.paper]) == 1:
                return self.words.deal("by_paper").format(paper=item.paper)
        return item.name

    def state(self, about: Iterable[Item], sender: str, kind: str, **slots: str) -> str:
        sentence = self.words.say(kind, **slots)
        self.keep(about, sender, kind, sentence)
        return sentence

    def keep(self, about: Iterable[Item], sender: str, kind: str, sentence: str) -> None:
        statement = Statement(self.day, sender, kind, sentence)
        for item in about:
            self.statements[item.title].append(statement)

    def follow_up(self, item: Item, kind: str, **slots: str) -> None:
        slots |= {"task": self.refer(item), "who": item.colleague}
        self.send(item.owner, self.state([item], item.owner, kind, **slots))

    def send(self, sender: str, body: str) -> None:
        if sender in self._to_withdraw:
            self.send(sender, self.state(self._to_withdraw.pop(sender), sender, "withdraw"))
        self._messages.append(f"{dates.with_weekday(self.date_of(self.day))}, {sender}: {body}")

    def withdraw_later(self, sender: str, about: list[Item]) -> None:
        """Just before the sender's next message, or else at the end of the batch."""
        self._to_withdraw[sender] = about

    def flush(self) -> list[str]:
        for sender in list(self._to_withdraw):
            self.send(sender, self.state(self._to_withdraw.pop(sender), sender, "withdraw"))
        messages, self._messages = self._messages, []
        return messages

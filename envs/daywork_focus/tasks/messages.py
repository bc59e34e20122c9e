"""Composes messages, where an urgent one and one that can wait differ in a single fact.

A fair coin decides whether a message is urgent. Its kind, channel, tone, shouting and postscript
are drawn without looking at the coin, so only the deciding fact tells the two apart.
"""

import re
from dataclasses import dataclass
from functools import cache
from random import Random

from daywork_focus.tasks import phrases
from daywork_focus.world.scenario import Channel, Kind, Message, time_of_day

# An appointment within this many minutes is urgent.
SOON_MINUTES = 30

KINDS: tuple[Kind, ...] = ("help", "change", "appointment", "danger")
PERSONAL: tuple[Channel, ...] = ("chat", "chat", "mail", "call")
ANY_CHANNEL: tuple[Channel, ...] = (*PERSONAL, "noise", "urge")
# How often a request or a change that can wait is negated, and not just someone else's.
NEGATED_SHARE = 0.3
MOST_OPEN_PROMISES = 2

_PAIR = re.compile(r"\[(.*?)\|(.*?)\]")
_LONG_WORD = re.compile(r"(?<![{\w])[a-z]{7,}")


@cache
def wording(pattern: str, asserted: bool) -> str:
    return _PAIR.sub(r"\1" if asserted else r"\2", pattern)


@dataclass(frozen=True, slots=True)
class Promise:
    """A postscript that says which outcome of a matter will want an answer."""

    sender: str
    matter: str
    answer: str
    ignore: str


class MessageWriter:
    """Writes one episode's messages, in order."""

    def __init__(self, rng: Random, split: str, count: int) -> None:
        self.contacts = tuple(rng.sample(phrases.NAMES, 3))
        self._others = [name for name in phrases.NAMES if name not in self.contacts]
        self._rng = rng
        self._patterns = phrases.TEST if split == "test" else phrases.TRAIN
        self._still_to_write = count
        self._promises: list[Promise] = []
        self._channel: Channel = "chat"

    def name_tasks(self, count: int) -> list[str]:
        subjects = self._rng.sample(phrases.SUBJECTS, count)
        forms = self._rng.sample(phrases.FORMS, count)
        return [f"{subject} {form}" for subject, form in zip(subjects, forms, strict=True)]

    def compose(self, now: int, tasks: list[str]) -> Message:
        """The next message, given the minutes since midnight and today's tasks."""
        rng = self._rng
        urgent = rng.random() < 0.5
        owed = len(self._promises)
        follows_up = owed > 0 and (owed >= self._still_to_write or rng.random() < 0.3)
        kind = "follow_up" if follows_up else rng.choice(KINDS)
        self._still_to_write -= 1
        channel = rng.choice(ANY_CHANNEL if kind in ("appointment", "danger") else PERSONAL)
        self._channel = channel
        sender = rng.choice(
            phrases.VOICES.get(channel) or rng.choice((self.contacts, self._others))
        )

        if kind == "help":
            sender, body, why = self._help(urgent)
        elif kind == "follow_up":
            sender, body, why = self._follow_up(urgent)
        elif kind == "change":
            body, why = self._change(urgent, tasks)
        elif kind == "appointment":
            body, why = self._appointment(urgent, now)
        else:
            body, why = self._danger(urgent)

        parts = [f"{sender}:", rng.choice(phrases.SHOUTS) if rng.random() < 0.25 else ""]
        if channel in phrases.VOICES:
            parts.append(body)
        else:
            parts += rng.choice(phrases.GREETINGS[channel]), body
            parts.append(rng.choice(phrases.SIGN_OFFS[channel]))
            parts.append("" if follows_up else self._postscript(sender))
        return Message(channel, " ".join(filter(None, parts)), kind, urgent, why)

    def _help(self, urgent: bool) -> tuple[str, str, str]:
        asks = urgent or self._rng.random() > NEGATED_SHARE
        close = urgent or not asks
        sender = self._rng.choice(self.contacts if close else self._others)
        body = self._say("help", asks, chore=self._rng.choice(phrases.CHORES))
        if not close:
            return sender, body, f"{sender} is not a close contact"
        wants = "asks for help" if asks else "needs no help"
        return sender, body, f"{sender} is a close contact and {wants}"

    def _change(self, urgent: bool, tasks: list[str]) -> tuple[str, str]:
        rng = self._rng
        changed = urgent or rng.random() > NEGATED_SHARE
        task = rng.choice(tasks)
        if changed and not urgent:
            # A near miss: the subject of a listed task, in another form.
            subject, form = task.split()
            task = f"{subject} {rng.choice([other for other in phrases.FORMS if other != form])}"
            why = f"the {task} is not on the list"
        else:
            why = f"the {task} is on the list and {'has' if changed else 'has not'} changed"
        return self._say("change", changed, task=task), why

    def _appointment(self, urgent: bool, now: int) -> tuple[str, str]:
        rng = self._rng
        # Neither time crosses `SOON_MINUTES` before the message expires.
        soon = (now + rng.randint(12, SOON_MINUTES - 5)) // 5 * 5
        late = (now + rng.randint(SOON_MINUTES + 20, 150)) // 5 * 5
        time, other = map(time_of_day, (soon, late) if urgent else (late, soon))
        what = rng.choice(phrases.APPOINTMENTS)
        distance = "under" if urgent else "over"
        why = f"the {what} at {time} is {distance} {SOON_MINUTES} minutes away"
        return self._say("appointment", what=what, time=time, other=other), why

    def _danger(self, urgent: bool) -> tuple[str, str]:
        rng = self._rng
        # Dangers are negated as often as false alarms, so "not" is no clue.
        holds = rng.random() < 0.5
        fact = rng.choice(self._patterns["threat" if holds == urgent else "remedy"].english)
        denied = not holds and rng.random() < 0.5
        body = self._say("deny" if denied else "affirm", fact=wording(fact, holds or denied))
        return body, f"{wording(fact, holds)}, which is {'a' if urgent else 'no'} danger"

    def _follow_up(self, urgent: bool) -> tuple[str, str, str]:
        promise = self._promises.pop(0)
        outcome, other = promise.answer, promise.ignore
        if not urgent:
            outcome, other = other, outcome
        body = self._say("follow_up", matter=promise.matter, outcome=outcome, other=other)
        wish = "wanted an answer" if urgent else "wanted nothing"
        why = f"{promise.sender} {wish} if the {promise.matter} was {outcome}"
        return promise.sender, body, why

    def _postscript(self, sender: str) -> str:
        rng = self._rng
        room = min(MOST_OPEN_PROMISES, self._still_to_write)
        if len(self._promises) >= room or rng.random() > 0.35:
            return ""
        taken = [promise.matter for promise in self._promises]
        matter = rng.choice([matter for matter in phrases.MATTERS if matter not in taken])
        answer, ignore = rng.sample(rng.choice(phrases.OUTCOMES), 2)
        self._promises.append(Promise(sender, matter, answer, ignore))
        return self._say("postscript", matter=matter, answer=answer, ignore=ignore)

    def _say(self, topic: str, asserted: bool = True, **slots: str) -> str:
        rng, patterns = self._rng, self._patterns[topic]
        informal = self._channel == "chat"
        in_hinglish = informal and patterns.hinglish and rng.random() < 0.2
        text = wording(rng.choice(patterns.hinglish if in_hinglish else patterns.english), asserted)
        if informal:
            # Before the slots are filled, so that no name, task or time is garbled.
            text = self._mistype(text.lower())
        return text.format_map(slots)

    def _mistype(self, text: str) -> str:
        word = _LONG_WORD.search(text)
        if word is None or self._rng.random() < 0.5:
            return text
        at = self._rng.randrange(word.start() + 2, word.end() - 2)
        return text[:at] + text[at + 1] + text[at] + text[at + 2 :]

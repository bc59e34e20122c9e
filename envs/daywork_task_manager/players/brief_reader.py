"""What `heuristic` reads in an inbox: each sentence by its keywords, taken from `train` wording."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

from daywork_task_manager.players.keyword_reader import SENT, Guess, count_of, read_date
from daywork_task_manager.tasks.brief.dates import WEEKDAYS
from daywork_task_manager.tasks.brief.phrases import phrases
from daywork_task_manager.world.rules import NO_DEADLINE, Priority

_COUNT = r"(\d+|one|two|three|four|five|six|seven|eight|nine|ten)"
_DAYS = re.compile(rf"{_COUNT} (?:more |extra )?days?\b")
_FUNCTION_WORD = r"(?!(?:for|on|by|is|of|to|and|so|i|if|in|at|has|will|date|deadline|day|days)\b)"
_NAME = re.compile(rf'"([^"]+)"|\b[Tt]he {_FUNCTION_WORD}([a-z]+ {_FUNCTION_WORD}[a-z]+)\b')
_COLLEAGUE = re.compile(r"[a-z:,] [A-Z][a-z]+\b|^[A-Z][a-z]+ (?:will|is|has)\b")
_MINE = re.compile(r"yours|you did|take over|hands\?|\bso\b.* you\b[^r]*$|handle it")
_OFF = re.compile(r"forget|cancel|off your|don't do|dropped|no longer|any more", re.I)
_HIGH = re.compile(r"top pri|client|executive|it's critical|most important|fine\b|lot of|afford")
_LOW = re.compile(r"nice-to|mind much|hardly|is minor|anything else|low pri|sleep|little")
_EARLIER = re.compile(r"sooner|earlier|days off|less")
_UNSURE = re.compile(r"\b(?:if|unless|until I)\b", re.I)
_EVENT = re.compile(rf"(?:{'|'.join(phrases(False)['events'])})\b", re.I)
_DESCRIBED = re.compile(r"\b[Tt]h(?:e|at) (?:(\w+) job|(\w+) I (?:wrote to you about|mentioned))")
_TERMS = re.compile(rf" [^.?]*?({SENT.pattern});[^.]*?({SENT.pattern})\D+([\d ]+)\.$")


@lru_cache(maxsize=8)
def read_inbox(
    inbox: tuple[str, ...],
) -> tuple[dict[str, Guess], dict[str, int], dict[str, dict[str, Any]]]:
    """The entries to list, the days that each takes, and the fields that its rate card gives."""
    terms, senders = dict[str, dict[str, Any]](), dict[str, str]()
    mine, days, events = set[str](), dict[str, int](), dict[str, date]()
    priority, after = dict[str, Priority](), dict[str, list[str]]()
    # A deadline is kept as its words, since its event may move. Then come the days added.
    due: dict[str, tuple[str, date, int]] = {}
    for message in inbox:
        header, _, body = message.partition(": ")
        sent = date.fromisoformat(SENT.findall(header)[0])
        if card := _TERMS.search(body):
            body = body[: card.start()]
        sender = header.partition(", ")[2]
        if described := _DESCRIBED.search(body):
            topic, paper = described.groups()
            fitting = (
                t
                for t, by in senders.items()
                if t.startswith(f"{topic} ") or (by == sender and t.endswith(f" {paper}"))
            )
            body = body.replace(described[0], f"the {next(fitting, '')}")
        first, *rest = re.split(r"(?<=[.?])\s", body)
        names = [quote or subject for quote, subject in _NAME.findall(_EVENT.sub("", body))]
        known = [name for name in names if name in days]
        spans = [s for s in rest if _DAYS.search(s) and not _day(s, sent, events)]
        if names and spans and names[0] not in days:
            title = names[0]
            senders[title] = sender
            if card:
                terms[title] = _terms(sender, *card.groups())
            days[title] = count_of(_DAYS.findall(spans[0])[0])
            priority[title] = "High" if _HIGH.search(body) else "Normal"
            priority[title] = "Low" if _LOW.search(body) else priority[title]
            after[title], due[title] = known, (" ".join(s for s in rest if s != spans[0]), sent, 0)
            if _MINE.search(first) or not _COLLEAGUE.search(_NAME.sub("", first)):
                mine.add(title)
        elif not known:
            if (event := _EVENT.search(body)) and (day := _day(body, sent, {})):
                events[event[0].lower()] = day
        elif len(known) > 1 and not re.search("n't (?:have|depend)", body):
            flipped = re.search("come before|feeds|ahead of", body)
            after[known[bool(flipped)]].append(known[not flipped])
        elif _OFF.search(body):
            mine.discard(known[0])
        elif _MINE.search(body) and not _day(body, sent, events):
            mine.add(known[0])
        elif not _UNSURE.search(body) and _day(body, sent, events):
            due[known[0]] = body, sent, 0
        elif not _UNSURE.search(body) and (shift := _DAYS.search(body)):
            words, said_on, added = due[known[0]]
            added += count_of(shift[1]) * (-1 if _EARLIER.search(body) else 1)
            due[known[0]] = words, said_on, added
    found = {}
    for title in sorted(mine, key=list(days).index):
        words, said_on, added = due[title]
        day = _day(words, said_on, events)
        deadline = str(day + timedelta(added)) if day else NO_DEADLINE
        found[title] = Guess(priority[title], deadline, tuple(t for t in after[title] if t in mine))
    return found, days, terms


def _terms(sender: str, first: str, week: str, rates: str) -> dict[str, Any]:
    start = date.fromisoformat(week)
    prices = {str(start + timedelta(weeks=n)): int(rate) for n, rate in enumerate(rates.split())}
    return {"project": sender, "earliest_start": first, "prices": prices}


def _day(words: str, sent: date, events: dict[str, date]) -> date | None:
    event = _EVENT.search(words)
    if not (event and (held := events.get(event[0].lower()))):
        return read_date(words, sent)
    lead = words[: event.start()].split(".")[-1]
    step = -1 if "before" in lead else 1
    if weekday := next((day for day in WEEKDAYS if day in lead), None):
        gap = (WEEKDAYS.index(weekday) - held.weekday()) * step % 7 or 7
        return held + timedelta(step * (gap + 7 * ("second" in lead)))
    return held + timedelta(step * sum(map(count_of, _DAYS.findall(lead)[-1:])))

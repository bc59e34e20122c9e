"""What `greedy` reads in an inbox: quoted titles, keywords and the plainest dates."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

from daywork_task_manager.tasks.brief.dates import MONTHS, NUMBERS, ORDINALS, WEEKDAYS
from daywork_task_manager.world.rules import NO_DEADLINE, Priority

QUOTED = re.compile(r'"([^"]+)"')
# A title in quotes, or what may be a task's subject in the first sentence of a request.
MENTIONED = re.compile(r'"([^"]+)"|^[^:]*: [^."]*?\bthe ([a-z]+ [a-z]+)[.,;?]', re.M)

_MONTH, _DAY = f"(?:{'|'.join(MONTHS)})", r"\d\d?(?:st|nd|rd|th)?\b"
SENT = re.compile(r"\d{4}-\d\d-\d\d")
_CALENDAR_DATE = re.compile(rf"{_DAY} (?:of )?{_MONTH}|{_MONTH} (?:the )?{_DAY}")
_DAYS_AHEAD = re.compile(rf"(\d+|{'|'.join(NUMBERS)}) days from (?:today|now)")
_WEEKDAY = re.compile("|".join(WEEKDAYS))
_WEEKDAY_OF_MONTH = re.compile(rf"({'|'.join(ORDINALS)}) ({_WEEKDAY.pattern}) \w\w ({_MONTH})")
_EFFORT = re.compile(r"\bdays?\b")
_CALLED_OFF = re.compile(r"cancel|forget|dropped|no longer|don't do|not you", re.I)
_HIGH = re.compile(r"urgent|critical|top priority|client|executive|heavy fine", re.I)
_LOW = re.compile(r"minor|nice-to-have|hardly|nobody will|low priority", re.I)


class Guess(NamedTuple):
    priority: Priority
    deadline: str
    depends_on: tuple[str, ...]


@lru_cache(maxsize=8)
def read_inbox(inbox: tuple[str, ...]) -> dict[str, Guess]:
    """A message that mentions days asks for its first title. Other titles are prerequisites."""
    found: dict[str, Guess] = {}
    for message in inbox:
        header, _, body = message.partition(": ")
        if not (titles := QUOTED.findall(body)):
            continue
        day = read_date(body, date.fromisoformat(SENT.findall(header)[0]))
        title, deadline = titles[0], str(day or NO_DEADLINE)
        if _CALLED_OFF.search(body):
            found.pop(title, None)
        elif title in found and deadline != NO_DEADLINE:
            found[title] = found[title]._replace(deadline=deadline)
        elif title not in found and _EFFORT.search(body):
            priority: Priority = "High" if _HIGH.search(body) else "Normal"
            after = tuple(other for other in titles if other != title)
            found[title] = Guess("Low" if _LOW.search(body) else priority, deadline, after)
    return found


def count_of(word: str) -> int:
    return int(word) if word.isdigit() else NUMBERS.index(word)


def read_date(body: str, sent: date) -> date | None:
    if written := SENT.search(body):
        return date.fromisoformat(written[0])
    if written := _CALENDAR_DATE.search(body):
        for year in (sent.year, sent.year + 1):
            with suppress(ValueError):  # 29 February
                if (day := parser.parse(f"{written[0]} {year}").date()) >= sent:
                    return day
    if ahead := _DAYS_AHEAD.search(body):
        return sent + timedelta(count_of(ahead[1]))
    if nth := _WEEKDAY_OF_MONTH.search(body):
        month = MONTHS.index(nth[3]) + 1
        first = date(sent.year + (month < sent.month), month, 1 + 7 * ORDINALS.index(nth[1]))
        return first + timedelta((WEEKDAYS.index(nth[2]) - first.weekday()) % 7)
    if weekday := _WEEKDAY.search(body):
        gap = WEEKDAYS.index(weekday[0]) - sent.weekday()
        weeks = ("next week" in body) + 2 * ("after next" in body)
        return sent + timedelta(gap + 7 * weeks if weeks else gap % 7 or 7)
    return None

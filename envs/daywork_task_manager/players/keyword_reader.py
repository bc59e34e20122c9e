"""What `greedy` reads in an inbox: quoted titles, keywords and the plainest dates."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

from daywork_task_manager.tasks.brief.dates import MONTHS, NUMBERS, WEEKDAYS
from daywork_task_manager.world.rules import NO_DEADLINE, Priority

QUOTED = re.compile(r'"([^"]+)"')

_MONTH, _DAY = f"(?:{'|'.join(MONTHS)})", r"\d\d?(?:st|nd|rd|th)?\b"
_SENT = re.compile(r"\d{4}-\d\d-\d\d")
_CALENDAR_DATE = re.compile(rf"{_DAY} (?:of )?{_MONTH}|{_MONTH} (?:the )?{_DAY}")
_DAYS_AHEAD = re.compile(rf"(\d+|{'|'.join(NUMBERS)}) days from (?:today|now)")
_WEEKDAY = re.compile("|".join(WEEKDAYS))
_EFFORT = re.compile(r"\bdays?\b")
_CALLED_OFF = re.compile(r"cancel|forget|dropped|no longer|strike|don't do|not you", re.I)
_HIGH = re.compile(r"urgent|critical|asap|client|executive|regulator|funding", re.I)
_LOW = re.compile(r"minor|nice-to-have|hardly|nobody will|bottom", re.I)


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
        title, deadline = titles[0], _deadline(body, date.fromisoformat(_SENT.findall(header)[0]))
        if _CALLED_OFF.search(body):
            found.pop(title, None)
        elif title in found and deadline != NO_DEADLINE:
            found[title] = found[title]._replace(deadline=deadline)
        elif title not in found and _EFFORT.search(body):
            priority: Priority = "High" if _HIGH.search(body) else "Normal"
            after = tuple(other for other in titles if other != title)
            found[title] = Guess("Low" if _LOW.search(body) else priority, deadline, after)
    return found


def _deadline(body: str, sent: date) -> str:
    if written := _CALENDAR_DATE.search(body):
        for year in (sent.year, sent.year + 1):
            with suppress(ValueError):  # 29 February
                if (day := parser.parse(f"{written[0]} {year}").date()) >= sent:
                    return str(day)
    if ahead := _DAYS_AHEAD.search(body):
        days = int(ahead[1]) if ahead[1].isdigit() else NUMBERS.index(ahead[1])
        return str(sent + timedelta(days))
    if weekday := _WEEKDAY.search(body):
        gap = WEEKDAYS.index(weekday[0]) - sent.weekday()
        return str(sent + timedelta(gap + 7 if "next week" in body else gap % 7 or 7))
    return NO_DEADLINE

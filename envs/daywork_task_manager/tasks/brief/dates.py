"""The ways to name a day. Each can be worked out from the message's date and the events."""

from datetime import date
from typing import Any, NamedTuple

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
ORDINALS = ("first", "second", "third", "fourth")
WEEKS = ("this_week", "next_week", "week_after_next")
# Further off than this, a month without its year could be misread.
_YEAR_NEEDED_AFTER = 180


class Wording(NamedTuple):
    """A kind of phrase, and what goes in its slots."""

    kind: str
    slots: dict[str, Any]


def with_weekday(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day}"


def spelled(number: int) -> str:
    return NUMBERS[number] if number < len(NUMBERS) else str(number)


def plain_wordings(day: date, sent: date) -> list[Wording]:
    """By the calendar, or counting from `sent`, which must be earlier. The date is first."""
    gap = (day - sent).days
    slots = {
        "day": day.day,
        "nth": _nth(day.day),
        "month": MONTHS[day.month - 1],
        "year": day.year,
        "weekday": WEEKDAYS[day.weekday()],
        "n": spelled(gap),
    }
    if gap > _YEAR_NEEDED_AFTER:
        return [Wording("far_date", slots)]
    kinds = ["date"]
    if 2 <= gap <= 21:
        kinds.append("days_ahead")
    if (weeks := _weeks_between(sent, day)) < len(WEEKS):
        kinds.append(WEEKS[weeks])
    if day.day <= 7 * len(ORDINALS):
        slots["ordinal"] = ORDINALS[(day.day - 1) // 7]
        kinds.append("weekday_of_month")
    return [Wording(kind, slots) for kind in kinds]


def event_wordings(day: date, event: str, held: date, by_weekday: bool) -> list[Wording]:
    gap = (day - held).days
    side = "after" if gap > 0 else "before"
    kinds = []
    if gap == 0:
        kinds.append("event_day")
    elif by_weekday and abs(gap) <= 7:
        kinds.append(f"weekday_{side}")
    elif by_weekday and 7 < gap <= 14:
        kinds.append("second_weekday_after")
    if 2 <= abs(gap) <= 10:
        kinds.append(f"days_{side}")
    slots = {"event": event, "weekday": WEEKDAYS[day.weekday()], "n": spelled(abs(gap))}
    return [Wording(kind, slots) for kind in kinds]


def _weeks_between(first: date, second: date) -> int:
    return ((second - first).days + first.weekday()) // 7


def _nth(day: int) -> str:
    suffix = "th" if 11 <= day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    return f"{day}{suffix}"

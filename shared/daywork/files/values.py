"""Dates, times and numbers as people write them. A fault is a `ValueError` with the cause."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal

from dateutil import parser

DateOrder = Literal["dmy", "mdy"]

# A date in digits may have a weekday before it, and a time of day after it.
_BEFORE = r"(?:(?:mo|tu|we|th|fr|sa|su)[a-z]*\.?,? *)?"
_AFTER = r"(?:[t ,]+\d\d?(?::?\d\d)[\d:.]* ?(?:[ap]m)? ?(?:z|utc|gmt|[+-][\d:]+)?)?"
_YEAR_LAST = re.compile(_BEFORE + r"(\d\d?)([/.-]) ?(\d\d?)\2 ?((?:19|20)?\d\d)" + _AFTER, re.I)
_YEAR_FIRST = re.compile(_BEFORE + r"(\d{4})([/.-]?)(\d\d?)\2(\d\d?)" + _AFTER, re.I)
_WORD = re.compile(r"\(?(?<![a-z\d])([a-z]{2,})\.?\)?", re.I)
_TIME = re.compile(r"(\d\d?)(?:[:.h]?(\d\d))?(?::00)?\s*(?:([ap])\.?m?\.?|h)?")
_NUMBER = re.compile(r"([+-]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[+-]?\d\d?)?)\s*([a-z]*)")
_SHEET_EPOCH = date(1899, 12, 30)
# The day numbers of 1982 to 2119, as a spreadsheet shows a date that lost its format.
_SHEET_DAYS = range(30_000, 80_000)
_CALENDAR = parser.parserinfo()


def date_orders_shown(cells: Iterable[str]) -> set[DateOrder]:
    """The orders that dates such as 25/03/2026 prove."""
    orders: set[DateOrder] = set()
    for cell in cells:
        for item in re.split(r"[,;|\n()–—]| - | to | until |(?<=/\d{4})-|(?<=/\d\d)-", cell):
            found = _YEAR_LAST.fullmatch(item.strip())
            # With dots or dashes, a short year may be a version number or a bank's sort code.
            if found and (found[2] == "/" or len(found[4]) == 4):
                first, second = int(found[1]), int(found[3])
                if min(first, second) <= 12 < max(first, second) <= 31:
                    orders.add("dmy" if first > 12 else "mdy")
    return orders


def read_date(text: str, order: DateOrder | None) -> date:
    """A weekday may stand before or after the date, and must be that date's."""
    named = [found for found in _WORD.finditer(text) if read_weekday(found[1]) is not None]
    bare = text.replace(named[0][0], " ", 1).strip(" ,") if named else text
    day = _read_bare_date(bare or text, order)
    for found in named:
        check_weekday(found[1], day)
    return day


def check_weekday(word: str, day: date) -> None:
    if read_weekday(word) not in (None, day.weekday()):
        raise ValueError(f"{day} is a {day:%A}, not {word}")


def _read_bare_date(text: str, order: DateOrder | None) -> date:
    if text.isdecimal() and int(text) in _SHEET_DAYS:
        return _SHEET_EPOCH + timedelta(int(text))
    if found := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = found.groups()
        # Only day-first countries write dates with dots.
        order = order or ("dmy" if mark == "." and int(second) <= 12 else None)
        either_way = int(first) != int(second) and max(int(first), int(second)) <= 12
        may_start_with_year = mark == "-" and len(year) == 2
        if order is None and (either_way or may_start_with_year):
            doubt = "day/month or month/day" + ", or start with the year" * may_start_with_year
            raise ValueError(
                f"{text!r} could be {doubt}; "
                "write it as YYYY-MM-DD, or pass --date-order dmy or mdy"
            )
        day_first = order == "dmy" if order else int(first) > 12
        day, month = (first, second) if day_first else (second, first)
        return _date(text, int(year) + 2000 * (len(year) == 2), int(month), int(day))
    if (found := _YEAR_FIRST.fullmatch(text)) and (found[2] or re.match(r"\d{8}", text)):
        return _date(text, int(found[1]), int(found[3]), int(found[4]))
    return _date_in_words(text)


def _date_in_words(text: str) -> date:
    months = [word for word in re.findall("[A-Za-z]+", text) if _CALENDAR.month(word)]
    try:
        if len(months) != 1 or re.search(r"\d ?(-|–|to) ?\d\d?\b", text):
            raise ValueError
        # A part that the text leaves out shows as a difference between the two.
        one, other = (
            parser.parse(text, default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a date; write it as YYYY-MM-DD") from None
    if one != other:
        raise ValueError(f"{text!r} needs a day, a month and a year; write it as YYYY-MM-DD")
    return one


def _date(text: str, year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError as error:
        raise ValueError(f"{text!r} is not a date: {error}") from None


def read_weekday(text: str) -> int | None:
    """0 for Monday, Mon or Mondays; None if it is no weekday."""
    word = text.lower().rstrip(".").replace("weds", "wed")
    for day, (_, name) in enumerate(_CALENDAR.WEEKDAYS):
        if len(word) >= 2 and f"{name.lower()}s".startswith(word):
            return day
    return None


def read_time(text: str) -> int:
    """Minutes after midnight, up to 24:00."""
    # A spreadsheet's time that lost its format is a fraction of a day, or falls on its day zero.
    if re.fullmatch(r"0[.,]\d{3,}", text):
        return round(float(text.replace(",", ".")) * 24 * 60)
    text = text.removeprefix(f"{_SHEET_EPOCH} ")
    text = {"noon": "12:00", "midnight": "0:00"}.get(text.lower(), text)
    if found := _TIME.fullmatch(text.lower()):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if half and 1 <= hour <= 12 and minute < 60:
            return (hour % 12 + 12 * (half == "p")) * 60 + minute
        if not half and minute < 60 and hour * 60 + minute <= 24 * 60:
            return hour * 60 + minute
    raise ValueError(f"{text!r} is not a time; write it as 09:00 or 9am")


def read_number(text: str, unit: str = "") -> float:
    """With a decimal point or comma, and perhaps `unit` or its start: "37,5 h" for "hours"."""
    if unit == "hours" and (clock := re.fullmatch(r"(\d{1,3}):([0-5]\d)(:00)?", text)):
        return int(clock[1]) + int(clock[2]) / 60
    found = _NUMBER.fullmatch(text.lower())
    if not found or not unit.startswith(found[2].replace("hr", "hour")):
        raise ValueError(f"{text!r} is not a number{f' of {unit}' if unit else ''}")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", found[1]):
        raise ValueError(f"{text!r} could be thousands or a decimal; write it without the comma")
    return float(found[1].replace(",", "."))

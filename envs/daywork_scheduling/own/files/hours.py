"""Hours of the day as people write them. A fault is a `ValueError` with the cause."""

import re
from contextlib import suppress

from daywork.files.values import read_time
from daywork_scheduling.world.problem import DAY, HOUR

# Minutes after midnight. The end is past `DAY` if it falls on the next day.
Hours = tuple[int, int]

WHOLE_DAY: Hours = (0, DAY)
TIME = r"(?:\d\d?(?:[:.h]?\d\d)?(?::00)?(?: ?[ap]\.?m\b\.?|[aph]\b)?|noon|midnight)"
TIME_RANGE = re.compile(rf"({TIME}) ?(?:[-–—]|to|till|until) ?({TIME})", re.I)

_NOON = 12 * HOUR
_OPEN_ENDED = re.compile(rf"(?:(before|until|till|to)|after|from) ({TIME})", re.I)
# Neither a leading zero nor am or pm says which half of the day this is.
_EITHER_HALF = re.compile(r"([1-9]|1[0-2])([:.]\d\d)*")
_EARLIEST_PLAIN_HOUR = 6


def clock(minutes: int) -> str:
    minutes = minutes if minutes == DAY else minutes % DAY
    return f"{minutes // HOUR:02}:{minutes % HOUR:02}"


def read_ends(start_text: str, end_text: str) -> Hours:
    """A shift's two times, unless they could mean two things."""
    start, end = read_time(start_text), read_time(end_text)
    if _EITHER_HALF.fullmatch(end_text) and end <= start < 13 * HOUR and end < _NOON:
        raise ValueError(
            f"end: {end_text!r} could be that afternoon or the next morning; add am or pm"
        )
    if (
        _EITHER_HALF.fullmatch(start_text)
        and end_text.lower().rstrip(".m").endswith("p")
        and start + _NOON < end
        and start < _EARLIEST_PLAIN_HOUR * HOUR
    ):
        raise ValueError(f"the start, {start_text!r}, could be morning or afternoon; add am or pm")
    return start, start + ((end - start) % DAY or DAY)


def read_range(text: str) -> Hours:
    if not (found := TIME_RANGE.fullmatch(text)):
        raise ValueError(f"{text!r} is not a start and an end; write it as 09:00-17:00")
    start, end = found.groups()
    # 9-5 in one cell is an office day, since 20 hours are no shift.
    with suppress(ValueError):
        first, last = read_time(start), read_time(end)
        if (
            _EITHER_HALF.fullmatch(end)
            and 7 * HOUR <= first <= _NOON
            and last < first - HOUR
            and last <= 6 * HOUR
        ):
            return first, last + _NOON
    return read_ends(start, end)


def read_hours(text: str) -> Hours | None:
    """Such as "9-12" or "after 3pm". None if the text is not about hours."""
    if found := _OPEN_ENDED.fullmatch(text):
        time = read_time(_one_half(found[2]))
        return (0, time or DAY) if found[1] else (time, DAY)
    if found := TIME_RANGE.fullmatch(text := text.removeprefix("from ")):
        _one_half(found[1])
        return read_range(text)
    return None


def _one_half(text: str) -> str:
    if _EITHER_HALF.fullmatch(text) and read_time(text) <= _EARLIEST_PLAIN_HOUR * HOUR:
        raise ValueError(f"{text!r} could be morning or afternoon; add am or pm")
    return text


def split_time(text: str) -> tuple[str, str]:
    """The date, if there is one, and the time of a cell such as "2027-03-01 07:00"."""
    found = re.fullmatch(rf"(.*\d.*?)(?:,? +|T)({TIME})(?<![ T]\d\d\d\d)(?<![ T]\d\d)", text, re.I)
    if found and not found[1].startswith("1899"):
        return found[1], found[2]
    # A workbook shows a time of midnight as its date alone.
    return (text, "00:00") if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else ("", text)

"""Days and parts of days as people write them. A fault is a `ValueError` with the cause."""

import re
from calendar import isleap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from daywork.files.values import DateOrder, read_date, read_time, read_weekday
from daywork_scheduling.own.files.hours import TIME, WHOLE_DAY, Hours, read_hours
from daywork_scheduling.world.problem import DAY, HOUR, SATURDAY, WEEK, WEEKDAYS

MAX_CELL_LENGTH = 10_000
PARTS_OF_DAY: dict[str, Hours] = {
    **dict.fromkeys(("all day", "full day", "whole day", "any time", "anytime"), WHOLE_DAY),
    **dict.fromkeys(("am", "a.m", "morning"), (0, 12 * HOUR)),
    **dict.fromkeys(("pm", "p.m"), (12 * HOUR, DAY)),
    "afternoon": (12 * HOUR, 17 * HOUR),
    **dict.fromkeys(("evening", "eve"), (17 * HOUR, DAY)),
    **dict.fromkeys(("night", "overnight"), (22 * HOUR, DAY + 6 * HOUR)),
}
REASONS = re.compile(
    r"\b(?:annual|leave|a/?l|pto|holiday|hols?|vacation|off|away|sick|sickness|ill|maternity|"
    r"paternity|parental|unpaid|study|training|course|college|uni|university|class(?:es)?|exams?|"
    r"dentist|doctors?|hospital|appointment|appt|wedding|funeral|childcare|jury|conference|toil|"
    r"approved|booked|unavailable)\b"
)

_LONGEST_ITEM = 100
_WEEK_PARTS = {
    "weekend": WEEKDAYS[SATURDAY:],
    "weekday": WEEKDAYS[:SATURDAY],
    **dict.fromkeys(("daily", "day", "everyday", "any day", "all week"), WEEKDAYS),
}
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NUMBER = r"\d\d?(?:st|nd|rd|th)?"
_LEAD = rf"(?:(?P<weekday>{_WEEKDAY})\.? )?"
_YEAR = r"(?:[ /-](?P<year>\d{4}|(?<=[/-])\d\d|(?<= )[2-9]\d))?"
_IN_WORDS = (
    re.compile(
        rf"{_LEAD}(?P<day>\d\d?)(?:st|nd|rd|th|\.)?(?: of)?[ /-]?(?P<month>{_MONTH})\.?{_YEAR}"
    ),
    re.compile(
        rf"{_LEAD}(?P<month>{_MONTH})\.? ?(?P<day>\d\d?)(?:st|nd|rd|th)?(?: (?P<year>\d{{4}}))?"
    ),
)
_IN_DIGITS = re.compile(
    rf"{_LEAD}(?:\d{{1,4}}([./-])\d\d?\2\d{{1,4}}|\d{{5}}|\d{{8}})(?:[ t]00:00(?::00)?)?"
)
_NO_YEAR = re.compile(rf"{_LEAD}\d\d?(?:/\d\d?|\.\d\d?\.)")
_TO = re.compile(r" (?:to|until|till|through|thru) | ?(?:-|\.\.) ?")
_OPEN = re.compile(r"(from|after|until|till|to|up to|through|before) (.+)|(.+) onwards?")
_WEEK_OF = re.compile(r"(?:w/c|wc|week (?:of|commencing|beginning|starting)) (.+)")
# A remark with one of these may change which days or hours are meant.
_NOT_A_REMARK = re.compile(
    r"\d|½|\b(?:half|part|except|not|but|only|unless|until|till|from|after|before|alternate|"
    r"alternating|other|odd|even|fortnightly|weeks?|weekly|monthly|onwards?|ongoing|cancell?ed|"
    r"declined|rejected|am|pm|(?:morning|afternoon|evening|night)s?|early|late|lunch\w*|"
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?)\b"
)


class Span(NamedTuple):
    # A weekday's name stands for every week.
    day: str | date
    hours: Hours = WHOLE_DAY


@dataclass(frozen=True)
class SpanReader:
    """The roster's first and last day close an open range and supply a missing year."""

    first: date
    last: date
    order: DateOrder | None = None
    parts: Mapping[str, Hours] = field(default_factory=lambda: PARTS_OF_DAY)

    def spans(self, text: str) -> list[Span]:
        if len(text) > MAX_CELL_LENGTH:
            raise ValueError(f"longer than {MAX_CELL_LENGTH} characters")
        spans: list[Span] = []
        text = re.sub(r"[(\[]([^()\[\]]*)[)\]]", self._remark, re.sub("[–—]", "-", text.lower()))
        for group in re.split(r"[;|\n]", text):
            found: list[Span] = []
            for item in _items(group):
                if hours := self.hours(item):
                    # Hours alone go with the days before them, or else with every day.
                    days = list(dict.fromkeys(span.day for span in found))
                    spans = [s for s in spans if s not in found or s.hours != WHOLE_DAY]
                    found = [Span(day, hours) for day in days or WEEKDAYS]
                else:
                    found = self._item(item)
                spans += found
        if text.strip() and not spans:
            raise ValueError(f"{text.strip()!r} does not say which days; give dates or weekdays")
        return list(dict.fromkeys(spans))

    def hours(self, text: str) -> Hours | None:
        text = text.removeprefix("in the ").rstrip(".")
        return self.parts.get(text) or self.parts.get(text.removesuffix("s")) or read_hours(text)

    def one_date(self, text: str, near: date | None = None) -> date | None:
        """None unless the text is one date. With no year, it is the nearest to the roster."""
        text = " ".join(text.lower().replace(",", " ").split())
        if _IN_DIGITS.fullmatch(text):
            return read_date(text, self.order)
        near = near or self.first + (self.last - self.first) / 2
        if found := _IN_WORDS[0].fullmatch(text) or _IN_WORDS[1].fullmatch(text):
            weekday, text = found["weekday"], f"{found['day']} {found['month']} "
            if year := found["year"]:
                return read_date(f"{weekday or ''} {text}{year:>4}".replace("   ", " 20"), None)
        elif found := _NO_YEAR.fullmatch(text):
            weekday, text = found["weekday"], text.split()[-1] + "/" * ("/" in text)
        else:
            return None
        # Read in a leap year, so that 29 February is a date.
        day = read_date(f"{text}2000", self.order)
        years = [near.year + step for step in (-1, 0, 1)]
        if (day.month, day.day) == (2, 29):
            years = list(filter(isleap, years)) or years
        day = min((day.replace(year=year) for year in years), key=lambda each: abs(each - near))
        return read_date(f"{weekday} {day}", None) if weekday else day

    def between(self, start: date, stop: date) -> list[Span]:
        if stop < start:
            raise ValueError(f"{start} to {stop} must run forwards")
        self._check_year(start, stop)
        # A night shift reaches into the day after the last.
        start, stop = max(start, self.first - timedelta(1)), min(stop, self.last + timedelta(1))
        days = [start + timedelta(step) for step in range((stop - start).days + 1)]
        # Days outside the roster still show that the cell named some.
        return [Span(day) for day in days or [start if start > self.last else stop]]

    def _check_year(self, start: date, stop: date) -> None:
        if max(self.first - stop, start - self.last).days < 300:
            return
        for year in {self.first.year, self.last.year}:
            shift = date(year, start.month, 1) - date(start.year, start.month, 1)
            if start + shift <= self.last and self.first - shift <= stop:
                raise ValueError(
                    f"{start} falls outside the roster, but would be in it in {year}; "
                    "correct the year, or delete it"
                )

    def _remark(self, found: re.Match[str]) -> str:
        remark = found[1].strip()
        if self.hours(remark.removesuffix(" only")) or read_weekday(remark) is not None:
            return f" {remark} "
        if _NOT_A_REMARK.search(remark):
            raise ValueError(
                f"the remark {found[0]!r} may change the days or hours; spell them out"
            )
        return " "

    def _item(self, item: str) -> list[Span]:
        if len(item) <= _LONGEST_ITEM and (spans := self._days(item)):
            return spans
        words = item.split()
        for cut in range(1, len(words) if len(item) <= _LONGEST_ITEM else 0):
            head, tail = " ".join(words[:cut]).rstrip(":"), " ".join(words[cut:])
            if (days := self._days(head)) and (hours := self.hours(tail)):
                return [Span(span.day, hours) for span in days]
            if (days := self._days(tail)) and (hours := self.hours(head)):
                return [Span(span.day, hours) for span in days]
            if (day := self.one_date(head)) and read_weekday(tail) is not None:
                return self._days(f"{tail} {day}")
        if all(_IN_DIGITS.fullmatch(word) for word in words):
            return [span for word in words for span in self._days(word)]
        raise ValueError(
            f"{item!r:.100} is not a date, a weekday or a range; write it as 2027-03-01, Mon am or "
            "2027-03-01 to 2027-03-05, with any remark in brackets"
        )

    def _days(self, text: str) -> list[Span]:
        """Empty if the text is not days."""
        if weekdays := read_weekdays(text):
            return [Span(day) for day in weekdays]
        if day := self.one_date(text):
            return self.between(day, day)
        if (found := _WEEK_OF.fullmatch(text)) and (day := self.one_date(found[1])):
            return self.between(day, day + timedelta(WEEK - 1))
        if (found := _OPEN.fullmatch(text)) and (day := self.one_date(found[2] or found[3])):
            day += timedelta({"after": 1, "before": -1}.get(found[1], 0))
            if found[1] in (None, "from", "after"):
                return self.between(day, max(day, self.last + timedelta(1)))
            return self.between(min(day, self.first - timedelta(1)), day)
        text = text.removeprefix("from ")
        for mark in _TO.finditer(text):
            if spans := self._range(text[: mark.start()], text[mark.end() :]):
                return spans
        return []

    def _range(self, left: str, right: str) -> list[Span]:
        (left, since), (right, until) = _with_time(left), _with_time(right)
        # In "1-5 March" and "March 1-5", the two ends share a month.
        bare = rf"({_WEEKDAY} )?({_NUMBER})\.?( \d{{4}})?"
        start, stop = self.one_date(left), self.one_date(right)
        if stop and (found := re.fullmatch(bare, left)):
            start = self.one_date(f"{found[1] or ''}{found[2]} {stop:%b %Y}")
        elif start and _IN_WORDS[1].fullmatch(left) and (found := re.fullmatch(bare, right)):
            stop = self.one_date(f"{found[1] or ''}{found[2]} {start:%b}{found[3] or ''}", start)
        if not start or not stop:
            return []
        if re.search(r"\d{4}", right):
            start = self.one_date(left, stop - timedelta(150)) or start
        else:
            stop = self.one_date(right, start + timedelta(150)) or stop
        return self.timed(start, since, stop, until)

    def timed(self, start: date, since: int, stop: date, until: int) -> list[Span]:
        """From a time on one day to a time on another. An `until` of 0 is that day's end."""
        if start == stop and since >= (until or DAY):
            raise ValueError(f"the times on {start} must run forwards")
        return [
            Span(day, (since * (day == start), until * (day == stop) or DAY))
            for day, _ in self.between(start, stop)
        ]


def read_weekdays(text: str) -> list[str]:
    """Such as "Mon", "Sat/Sun", "Mon-Fri" or "weekends". Empty for anything else."""
    text = re.sub(r"^(every|each|all(?! week$)) ", "", " ".join(text.lower().split()))
    if part := _WEEK_PARTS.get(text.removesuffix("s")):
        return list(part)
    days: list[str] = []
    for word in re.split(r"(?:[ /,;&+]|\band\b)+", _TO.sub("-", text)):
        ends = [day for day in map(read_weekday, word.split("-")) if day is not None]
        if len(ends) != word.count("-") + 1:
            return []
        if len(ends) == 2:
            ends = [ends[0] + step for step in range((ends[1] - ends[0]) % WEEK + 1)]
        days += [WEEKDAYS[day % WEEK] for day in ends]
    return list(dict.fromkeys(days))


def _with_time(text: str) -> tuple[str, int]:
    found = re.fullmatch(rf"(.+)[ t]({TIME})", text)
    if found and re.search(r":|m$", found[2]):
        return found[1], read_time(found[2])
    return text, 0


def _items(group: str) -> Iterator[str]:
    group = " ".join(re.sub(r"\b(?:on|the|only|inclusive)\b", " ", REASONS.sub(" ", group)).split())
    group = re.sub(r"\bbetween (.+?) and ", r"\1 to ", group)
    # The commas of "Monday, March 15, 2027" separate nothing.
    group = re.sub(r", ?(?=\d{4}(?!\d|[./-]\d\d?[./-]))", " ", group)
    group = re.sub(rf"\b({_WEEKDAY})(?<!s), ?(?={_MONTH} \d|{_NUMBER} {_MONTH})", r"\1 ", group)
    # "Mon and Tue mornings" is two mornings.
    shared = r"(?: ?(?:,|&|and) ?\w+)* (?:\w+ings|afternoons|nights|\d\S* ?(?:-|to) ?\d\S*)$"
    if re.fullmatch(_WEEKDAY + shared, group):
        group = re.sub(r" ?(?:,|&|\band\b) ?", "/", group)
    items = [item.strip(" -:") for item in re.split(r",|&|\b(?:and|or)\b", group)]
    items = [item for item in items if item]
    for position, item in enumerate(items):
        # In "1, 2 and 5 March" and "March 1, 2", the days share a month.
        if re.fullmatch(rf"{_NUMBER}(?: ?- ?{_NUMBER})?", item):
            later = re.search(rf"\d\w* ({_MONTH}(?: \d{{4}})?)", ",".join(items[position:]))
            earlier = re.findall(rf"({_MONTH}) \d\d?\b", ",".join(items[:position]))
            item = f"{earlier[-1]} {item}" if earlier else f"{item} {later[1]}" if later else item
        yield item

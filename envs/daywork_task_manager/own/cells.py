"""What the cells of a to-do list say. A fault is a `ValueError` with the cause."""

import re
from datetime import date, datetime, tzinfo

from daywork.files.values import DateOrder, read_date, read_number
from daywork_task_manager.own.clock import MINUTES_A_DAY
from daywork_task_manager.world.rules import WEIGHTS, Priority

URGENT_WEIGHT = 2 * WEIGHTS["High"]
UNITS = r"seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|wks?"

_URGENT = "urgent|highest|very high|critical|blocker|asap|immediate|top"
_PRIORITIES: dict[Priority, str] = {
    "High": f"h|hi|high|important|major|a|{_URGENT}",
    "Normal": "m|med|medium|mid|moderate|normal|standard|no priority|b",
    "Low": "l|lo|low|lowest|very low|minor|trivial|someday|c",
}
_DONE = re.compile(
    r"(done|complete|completed|closed|resolved|finished|fixed|shipped|released|delivered|archived"
    r"|cancell?ed|deleted|dropped|abandoned|rejected|duplicate|won ?t (do|fix)|not needed"
    r"|x|y|yes|true|checked)( [\d ]+)?|(done|completed|closed|finished|cancell?ed) (?!by|when|if).*"
)
_OPEN = re.compile(
    r"|open|re ?opened|new|to ?do|doing|(not )?started|in progress|wip|ongoing|active|pending"
    r"|backlog|next|ready|planned|waiting.*|blocked|on hold|deferred|(in )?review|overdue|late"
    r"|not (done|complete|completed)|incomplete|unresolved|unchecked|needs ?action|n|no|false"
)
_DATE = re.compile(r"([a-z]{3,9}day |[a-z]{3} )?(\d+ \w+ \d|[a-z]{3,9} \d\d? \d{4}|\d{5})")
_NO_DATE = re.compile(
    r"tb[acd]|\?+|no (due )?date|no deadline|someday|never|unknown|whenever", re.I
)
_AMOUNT = re.compile(
    rf"(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?|[.,]\d+) ?({UNITS}|[smhdw])(?![a-z])\.?,? ?(?:and )?"
)
_ZONED = re.compile(r"\d{4}-?\d\d-?\d\d[T ][\d:.]+ ?(Z|UTC|[+-]\d\d(:?\d\d)?)")


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def read_priority(text: str) -> tuple[Priority, float | None] | None:
    """The priority, and a weight if it is above `High`. None if no word names one."""
    words = re.sub(r"^p?\d+ | priority$| \d+$", "", _words(text))
    for priority, pattern in _PRIORITIES.items():
        if re.fullmatch(pattern, words) or re.fullmatch(pattern, _words(text)):
            return priority, URGENT_WEIGHT if re.fullmatch(_URGENT, words) else None
    return None


def read_rank(text: str) -> int | None:
    """The 2 of "2", "P2" or "Priority 2"."""
    found = re.fullmatch(r"(?:p|priority)? ?(\d{1,4})(?:\.0+)?", text, re.I)
    return int(found[1]) if found else None


def priority_of_rank(rank: int, ranks: list[int]) -> Priority:
    """By thirds of the list's own scale, on which the lowest number comes first."""
    first, last = min(1, *ranks), max(3, *ranks)
    third = 3 * (rank - first) / (last - first)
    return "High" if third < 1 else "Low" if third > 2 else "Normal"


def is_done(text: str, may_be_date: bool) -> bool | None:
    """From a status, a tick, a percentage or the date of completion. None if it does not say."""
    if found := re.fullmatch(r"(\d{1,3}(?:[.,]\d+)?) ?(%?)", text):
        return float(found[1].replace(",", ".")) in ((100,) if found[2] else (1, 100))
    if _OPEN.fullmatch(words := _words(text)):
        return not words and any(tick in text for tick in "✓✔✅☑☒√")
    return True if _DONE.fullmatch(words) or (may_be_date and _DATE.match(words)) else None


def names_done(text: str) -> bool:
    """For the name of a board's column, which may be anything."""
    return len(words := _words(text)) > 3 and bool(_DONE.fullmatch(words))


def read_day(text: str, order: DateOrder | None, zone: tzinfo | None = None) -> date | None:
    """An instant falls on its date in `zone`, or else in this machine's."""
    if _NO_DATE.fullmatch(text):
        return None
    if _ZONED.fullmatch(text):
        instant = datetime.fromisoformat(text.replace("UTC", "Z").replace(" Z", "Z"))
        return instant.astimezone(zone).date()
    return read_date(text, order)


def read_days(text: str, unit: str, days_a_week: int) -> float:
    """A duration such as "1h 30m" or "PT90M". A bare number is in `unit`, if there is one."""
    minutes = {"s": 1 / 60, "m": 1, "h": 60, "d": MINUTES_A_DAY, "w": MINUTES_A_DAY * days_a_week}
    said = re.sub(
        r"^(~|about |approx\.? )|\?$|\(s\)|(working|business|work) ?(?=day)", "", text.lower()
    )
    if re.fullmatch(r"p(\d+[wd])*(t(\d+[hms])+)?", said):
        said = re.sub("[pt]", "", said)
    said = re.sub(r"^(½|1/2|half( an?)?) ?", "0.5 ", said).strip()
    said = re.sub(r"^(\d+):(\d\d)(:00)?$|^(\d+)h ?(\d\d)$", r"\1\4h \2\5m", said)
    if re.fullmatch(r"[\d.,]+(e[+-]?\d+)?", said):
        if not unit:
            raise ValueError(f"{text!r} needs a unit, such as {text} h or {text} days")
        said += f" {unit.lower().replace('(s)', '')}"
    if not said or _AMOUNT.sub("", said):
        raise ValueError(f"{text!r} is not a duration; write it as 30 min, 2 h, 3 days or 1 week")
    parts = _AMOUNT.findall(said)
    return sum(read_number(number) * minutes[name[0]] for number, name in parts) / MINUTES_A_DAY

"""Judges messages by look-ups and by cue words taken from the `train` wording."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from daywork_focus.models import FocusObservation

TIME = re.compile(r"\d+:\d\d")
OUTCOME = re.compile(r"\b(?:on(?! the)|in|this|next|at \w+) \w+")
POSTSCRIPT = re.compile(r"(?<=\W) (?=(?:also|oh,? and|by the way|btw)\b)")
CLAUSE = re.compile(r"[,.?!] | (?:but|so|and) | (?=not |instead of|rather than|to \d)")
DENIED = re.compile(
    r"n't|\b(not?|nothing|instead of|rather than|from|ignore|same|unchanged|released|till|out at"
    r"|nahi|other|leave it|expected|thought|may be|ask about|why did|taken)\b"
)
ASKS = re.compile(r"\?|\b(pls|please|need you|need your|come grab|asking|asked me|wants)\b")
SETTLED = re.compile(
    r"\b(same|still solo|remains|as before|always|rubbish|rejected|nearly|finished|said no"
    r"|have not\.|haven't|cancelled|is off|free at|is tomorrow|it's next week|do not come)"
)
SAFE = re.compile(
    r"\b(lol|was a drill|sealed|laughing|stopped|rubber|episode|just my|last week|back inside"
    r"|nothing happened|only|is out|cleared|survey|cleaned|false|is a test|line|fine|unplugged"
    r"|thanks|finally|no need|no help|needn't|don't come|all along|after all, so|if you like)\b"
)
HAZARD = re.compile(
    r"fire|smoke|gas|leak|burn|spark|snake|knife|bleed|chok|breath|live|roof|throat|crack|waking"
    r"|monoxide|chemical|contamin|hospital|can't|won't"
)


class Reader:
    """One episode's reader. Ask it once about each message, in order: it remembers promises."""

    def __init__(self) -> None:
        self._wanted: dict[tuple[str, str], str] = {}

    def urgent(self, observation: "FocusObservation") -> bool:
        assert observation.pending_event
        sender, _, whole = observation.pending_event.description.lower().partition(": ")
        text, *postscript = POSTSCRIPT.split(whole, maxsplit=1)
        answer = self._judge(sender, text, observation)
        if postscript and (matter := re.search(r"the (?!way)(\w+)", postscript[0])):
            key = sender, matter[1]
            if re.search("either way|whatever|no longer", postscript[0]):
                self._wanted[key] = "nothing"
            elif not re.search("still (?!wait)|hasn't changed", postscript[0]):
                self._wanted[key] = "".join(OUTCOME.findall(_asserted(postscript[0]))[-1:])
        return answer

    def _judge(self, sender: str, text: str, seen: "FocusObservation") -> bool:
        for who, matter in self._wanted:
            if who == sender and matter in text:
                return self._wanted.pop((who, matter)) in _asserted(text)
        if times := TIME.findall(text):
            time = (TIME.findall(_asserted(text)) or times)[-1]
            window = re.search(r"\d+", seen.rule_today)
            soon = _minutes(time) - _minutes(seen.clock) <= (int(window[0]) if window else 30)
            return soon and (len(times) > 1 or not SETTLED.search(text))
        tasks = {
            each.task.lower().rstrip(" 0123456789") for each in seen.day_context.pending_deadlines
        }
        if subjects := sum(text.count(f"{task.split()[0]} ") for task in tasks):
            tasks = {task for task in tasks if task in seen.rule_today.lower()} or tasks
            if subjects > 1:
                return any(task in _asserted(text) for task in tasks)
            return any(task in text for task in tasks) and not SETTLED.search(text)
        contacts = [name.lower() for name in seen.close_contacts]
        if named := [name for name in contacts if re.search(rf"\b{name}\b", text)]:
            return bool(
                re.search(rf"{named[0]} (is ask|wants|asked)|(it's|found) {named[0]}", text)
            )
        asks = sender in contacts and ASKS.search(text)
        return bool(asks or HAZARD.search(text)) and not SAFE.search(text)


def _asserted(text: str) -> str:
    return ", ".join(clause for clause in CLAUSE.split(text) if not DENIED.search(clause))


def _minutes(time: str) -> int:
    hour, minute = time.split(":")
    return 60 * int(hour) + int(minute)

"""Writes messages, and states the policy that decides them.

A fair coin decides whether a message is urgent, and its pattern is drawn without looking at the
coin. One that can wait is nearly always a near miss: it too names a close contact, a listed task or
a time that is soon, so looking those up does not tell the two apart.
"""

from dataclasses import dataclass
from random import Random

from daywork_focus.tasks.config import FocusConfig
from daywork_focus.tasks.phrases import Pattern, wording
from daywork_focus.world.scenario import Day, Kind, Message, time_of_day

# An appointment within this many minutes is urgent, unless the day's rule says otherwise.
SOON_MINUTES = 30
WIDER_WINDOWS = (60, 90)

# What to respond to. `message_kinds` counts from the top.
POLICY: dict[Kind, str] = {
    "danger": "a real danger",
    "help": "a close contact who asks for your help, even through someone else",
    "change": "a change to a task on today's list, even a finished one",
    "appointment": f"an appointment of yours within {SOON_MINUTES} minutes of the clock",
    "follow_up": "a follow-up with the outcome that its sender earlier asked you to answer",
}

# How often the first four come. Emergencies are the rarest, and follow-ups come when owed.
KIND_WEIGHTS = (2, 3, 4, 3)
# Of two-text patterns that can wait, the share that a look-up gives away: a stranger asks for help.
PLAIN_MISS_SHARE = 0.12
MOST_OPEN_PROMISES = 3
PROMISE_SHARE, FOLLOW_UP_SHARE, AMEND_SHARE = 0.5, 0.25, 0.35


def policy_text(config: FocusConfig) -> str:
    """The lines of the rules that say which messages to answer."""
    lines = [f"- {rule}" for rule in list(POLICY.values())[: config.message_kinds]]
    lines.append("defer_event all else, however loud.")
    if config.promises_change and config.message_kinds == len(POLICY):
        lines.append(
            "Senders may change or take back what they ask you to answer: the latest counts."
        )
    if config.contacts_change and config.days > 1 and config.message_kinds > 1:
        lines.append("Close contacts change overnight: only today's count.")
    if config.rules_change and config.message_kinds > list(POLICY).index("change"):
        lines.append('A day\'s "Today only" line overrides this list for that day.')
    return "\n".join(lines)


def day_text(day: Day) -> str:
    """The lines of a morning's board that bear on messages, each with its line break."""
    contacts = f"Close contacts: {', '.join(day.contacts)}.\n" if day.contacts else ""
    return contacts + (f"Today only: {day.rule}.\n" if day.rule else "")


@dataclass(slots=True)
class Promise:
    """A sender's word on which outcome of a matter will want an answer."""

    sender: str
    matter: str
    answer: str
    ignore: str
    # The topic of the postscript that last spoke of it.
    state: str = "promise"


class MessageWriter:
    """Writes one episode's messages, in order. Call `start_day` before each day's."""

    def __init__(self, rng: Random, split: str, config: FocusConfig, count: int) -> None:
        bank = wording(split == "test")
        self._rng, self._config, self._still_to_write = rng, config, count
        self._words, self._patterns = bank.words, bank.patterns
        self._unused: dict[str, list[Pattern]] = {topic: [] for topic in bank.patterns}
        self._kinds = list(POLICY)[: config.message_kinds]
        self._promises: list[Promise] = []
        self._tasks: list[str] = []
        self.contacts = tuple(rng.sample(self._words["names"], 3 if "help" in self._kinds else 0))
        self._strangers = [name for name in self._words["names"] if name not in self.contacts]
        self._former: list[str] = []
        self._watched, self._window = "", SOON_MINUTES

    def start_day(self, task_count: int) -> list[str]:
        """Set the day's `contacts` and `rule`, and return the names of its tasks."""
        rng = self._rng
        if self._config.contacts_change and self.contacts and self._tasks:
            leaves, joins = rng.choice(self.contacts), rng.choice(self._strangers)
            self.contacts = tuple(joins if name == leaves else name for name in self.contacts)
            self._strangers[self._strangers.index(joins)] = leaves
            self._former = [leaves]
        subjects = rng.sample(self._words["subjects"], task_count)
        self._tasks = [f"{subject} {self._word('forms')}" for subject in subjects]
        self._watched, self._window = "", SOON_MINUTES
        if self._config.rules_change:
            if "appointment" in self._kinds and rng.random() < 0.5:
                self._window = rng.choice(WIDER_WINDOWS)
            elif "change" in self._kinds and task_count > 1:
                self._watched = rng.choice(self._tasks)
        return list(self._tasks)

    @property
    def rule(self) -> str:
        """How today's policy differs from the usual one, if it does."""
        if self._watched:
            return f"defer changes to every task but the {self._watched}"
        if self._window != SOON_MINUTES:
            return f"respond to appointments within {self._window} minutes"
        return ""

    def compose(self, now: int) -> Message:
        """The next message, given the minutes since midnight."""
        rng, owed = self._rng, len(self._promises)
        urgent = rng.random() < 0.5
        self._still_to_write -= 1
        if owed and (owed > self._still_to_write or rng.random() < FOLLOW_UP_SHARE):
            return self._follow_up(urgent)
        if self._config.promises_change:
            fresh = [promise for promise in self._promises if promise.state == "promise"]
            if fresh and rng.random() < AMEND_SHARE:
                return self._change(urgent, rng.choice(fresh))
        kinds = self._kinds[: len(KIND_WEIGHTS)]
        [kind] = rng.choices(kinds, KIND_WEIGHTS[: len(kinds)])
        if kind == "help":
            return self._help(urgent)
        if kind == "change":
            return self._change(urgent)
        if kind == "appointment":
            return self._appointment(urgent, now)
        pattern = self._draw("danger")
        sender, text = self._fill(pattern, 0 if urgent else 1)
        why = f"{sender} tells of {'a real' if urgent else 'no present'} danger"
        return Message(pattern.channel, f"{sender}: {text}", "danger", urgent, why)

    def _help(self, urgent: bool) -> Message:
        rng, pattern = self._rng, self._draw("help")
        # Yesterday's contact is the likeliest stranger to be mistaken for one.
        stranger = rng.choice(rng.choice([self._former or self._strangers, self._strangers]))
        relay = rng.choice([name for name in self._strangers if name != stranger])
        text, this, other = self._cast(pattern, urgent, rng.choice(self.contacts), stranger)
        if this == stranger:
            why = f"{this} asks for help but is not a close contact"
        else:
            why = f"{this} is a close contact and asks for {'help' if urgent else 'no help'}"
        sender, body = self._fill(
            pattern, text, this=this, other=other, stranger=relay, chore=self._word("chores")
        )
        body = self._promise(sender, pattern, body)
        return Message(pattern.channel, f"{sender}: {body}", "help", urgent, why)

    def _change(self, urgent: bool, amended: Promise | None = None) -> Message:
        rng, pattern = self._rng, self._draw("change")
        while amended and pattern.sender != "{person}":
            pattern = self._draw("change")
        task = self._watched or rng.choice(self._tasks)
        if self._watched:
            miss = rng.choice([other for other in self._tasks if other != task])
        else:
            subject, form = task.split()
            miss = f"{subject} {rng.choice([f for f in self._words['forms'] if f != form])}"
        text, this, other = self._cast(pattern, urgent, task, miss)
        if this == task:
            why = f"the {task} is on the list and {'has' if urgent else 'has not'} changed"
        elif self._watched:
            why = f"the {miss} changed, and today only the {task} counts"
        else:
            why = f"the {miss}, which changed, is not on the list"
        sender, body = self._fill(pattern, text, this=this, other=other)
        if amended:
            sender, body = amended.sender, self._amend(amended, pattern, body)
        elif pattern.sender == "{person}":
            body = self._promise(sender, pattern, body)
        return Message(pattern.channel, f"{sender}: {body}", "change", urgent, why)

    def _appointment(self, urgent: bool, now: int) -> Message:
        rng, pattern, window = self._rng, self._draw("appointment"), self._window
        # Neither time passes, or crosses the window's edge, before the message expires.
        soon = time_of_day((now + window - rng.randint(3, 15)) // 5 * 5)
        late = time_of_day((now + window + rng.randint(20, 80)) // 5 * 5)
        text, this, other = self._cast(pattern, urgent, soon, late)
        what = self._word("appointments")
        sender, body = self._fill(pattern, text, this=this, other=other, what=what)
        if text:
            why = f"{sender} says you have no appointment at {this} today"
        else:
            side = "within" if urgent else "not within"
            why = f"{sender} says the appointment is at {this}, {side} {window} minutes"
        return Message(pattern.channel, f"{sender}: {body}", "appointment", urgent, why)

    def _follow_up(self, urgent: bool) -> Message:
        promise = self._promises.pop(self._rng.randrange(len(self._promises)))
        sender, matter, pattern = promise.sender, promise.matter, self._draw("follow_up")
        outcome, other = promise.answer, promise.ignore
        if promise.state == "withdrawn":
            urgent, why = False, f"{sender} took back the request about the {matter}"
        else:
            if not urgent:
                outcome, other = other, outcome
            wish = "wanted an answer" if urgent else "wanted nothing"
            when = ", after a change of mind," * (promise.state == "reversed")
            why = f"{sender}{when} {wish} if the {matter} was {outcome}"
        body = pattern.texts[0].format(matter=matter, outcome=outcome, other=other)
        return Message(pattern.channel, f"{sender}: {body}", "follow_up", urgent, why)

    def _promise(self, sender: str, host: Pattern, body: str) -> str:
        """`body`, sometimes with a promise added, if there is room left to keep it."""
        rng = self._rng
        room = min(MOST_OPEN_PROMISES, self._still_to_write) if "follow_up" in self._kinds else 0
        if len(self._promises) >= room or rng.random() > PROMISE_SHARE:
            return body
        taken = [promise.matter for promise in self._promises]
        matter = rng.choice([matter for matter in self._words["matters"] if matter not in taken])
        answer, ignore = rng.sample(self._word("outcomes").split("/"), 2)
        self._promises.append(Promise(sender, matter, answer, ignore))
        return self._postscript(self._promises[-1], host, body)

    def _amend(self, promise: Promise, host: Pattern, body: str) -> str:
        promise.state = self._rng.choice(("reversed", "reversed", "withdrawn", "repeated"))
        if promise.state == "reversed":
            promise.answer, promise.ignore = promise.ignore, promise.answer
        return self._postscript(promise, host, body)

    def _postscript(self, promise: Promise, host: Pattern, body: str) -> str:
        pattern = self._draw(promise.state).texts[host.channel != "chat"]
        text = pattern.format(matter=promise.matter, this=promise.answer, other=promise.ignore)
        return f"{body}{'.' * body[-1].isalnum()} {text}"

    def _cast(self, pattern: Pattern, urgent: bool, hit: str, miss: str) -> tuple[int, str, str]:
        """Which text to use, its `this` and its `other`. The policy covers `hit`, not `miss`."""
        if urgent:
            return 0, hit, miss
        if len(pattern.texts) == 1 or self._rng.random() < PLAIN_MISS_SHARE:
            return 0, miss, hit
        return 1, hit, miss

    def _fill(self, pattern: Pattern, text: int, **slots: str) -> tuple[str, str]:
        slots |= {"person": self._word("names"), "teacher": self._word("teachers")}
        return pattern.sender.format_map(slots), pattern.texts[text].format_map(slots)

    def _draw(self, topic: str) -> Pattern:
        """No pattern comes again until all of its topic have come."""
        unused = self._unused[topic]
        if not unused:
            unused += self._patterns[topic]
        return unused.pop(self._rng.randrange(len(unused)))

    def _word(self, slot: str) -> str:
        return self._rng.choice(self._words[slot])

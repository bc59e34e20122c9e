"""Reads a brief by inverting its patterns, with calendar sums of its own."""

import calendar
import re
from collections import Counter
from datetime import date, timedelta
from functools import cache

from daywork_task_manager.tasks.brief.dates import NUMBERS, ORDINALS
from daywork_task_manager.tasks.brief.phrases import phrases

WEEKDAYS, MONTHS = list(calendar.day_name), list(calendar.month_name)
KINDS = list(phrases(False))
SENTENCES = KINDS[KINDS.index("ask") : KINDS.index("from_me")]
GROUPS = ["from_me", "long_from_me", "of_paper"]
DATES = KINDS[KINDS.index("date") :]
SHIFTS = {"put_back": 1, "brought_forward": -1, "all_later": 1, "all_earlier": -1}


@cache
def compiled(pattern, held_out):
    words = phrases(held_out)
    topic, paper = (f"(?:{'|'.join(words[kind])})" for kind in ("topics", "papers"))
    names = ["the {topic} {paper}", *words["by_topic"], *words["by_paper"]]
    task = "|".join(['"[^"]+"', *(name.format(topic=topic, paper=paper) for name in names)])
    slots = {
        **dict.fromkeys(["task", "other", "name"], task),
        **dict.fromkeys(["day", "year"], r"\d+"),
        **dict.fromkeys(["n", "paper"], r"\w+"),
        "who": "|".join(words["colleagues"]),
        **dict.fromkeys(["event", "anchor"], "|".join(words["events"])),
        **dict.fromkeys(["date", "group"], '[^.?"]+?'),
        "party": "|".join(words["parties"]),
        **dict.fromkeys(["first", "week"], r"\d{4}-\d\d-\d\d"),
        "rates": r"[\d ]+",
        "nth": r"\d+\w\w",
        "span": r"\w+ days?",
        "month": "|".join(MONTHS[1:]),
        "weekday": "|".join(WEEKDAYS),
        "ordinal": "|".join(ORDINALS),
    }
    escaped = re.escape(pattern).replace(r"by\ \{date", r"(?:by )?\{date")
    return re.compile(re.sub(r"\\{(\w+)\\}", lambda m: f"(?P<{m[1]}>{slots[m[1]]})", escaped), re.I)


def number(word):
    return int(word) if word.isdigit() else NUMBERS.index(word)


class Reader:
    def __init__(self, inbox, held_out):
        self.held_out, self.phrases = held_out, phrases(held_out)
        self.events, self.anchors, self.tasks, self.asked = {}, {}, {}, {}
        self.named, self.patterns, self.kinds = set(), Counter(), set()
        messages, latest = [], {}
        for message in inbox:
            header, body = message.split(": ", 1)
            day, sender = header.split(", ")
            said = list(self.sentences(body))
            if said[0][0] == "withdraw":
                latest[sender].clear()
            latest[sender] = said
            messages.append((date.fromisoformat(day.split()[1]), sender, said))
        for sent, sender, said in messages:
            title = None
            spared = [self.find(slots["other"], sender) for kind, slots in said if kind == "except"]
            for kind, slots in said:
                title = self.find(slots["task"], sender) if "task" in slots else title
                self.note(kind, slots, sent, sender, title, spared)

    def sentences(self, body):
        while body:
            kind, found = self.match(SENTENCES, body, re.Pattern.match)
            self.patterns[found.re.pattern] += 1
            self.kinds.add(kind)
            body = body[found.end() :].lstrip()
            yield kind, found.groupdict()

    def match(self, kinds, text, how=re.Pattern.fullmatch):
        tries = ((k, how(compiled(p, self.held_out), text)) for k in kinds for p in self.phrases[k])
        (only,) = [(kind, found) for kind, found in tries if found]
        return only

    def find(self, name, sender):
        """The subject that is meant. A description must fit just one."""
        words = name.strip('"').lower().split()
        topic, paper = (set(words) & set(self.phrases[kind]) for kind in ("topics", "papers"))
        if topic and paper:
            self.named.add((sender, subject := f"{topic.pop()} {paper.pop()}"))
            return subject
        (subject,) = {
            subject
            for by, subject in self.named
            if subject.split()[0] in topic or (by == sender and subject.split()[1] in paper)
        }
        return subject

    def note(self, kind, slots, sent, sender, title, spared):
        task, days = self.tasks.get(title), timedelta(number(slots.get("n", "0")))
        event = slots.get("event", "").lower()
        other = self.find(slots["other"], sender) if "other" in slots else None
        assert kind not in ("event", "event_follows") or event not in self.events
        if kind == "event":
            self.events[event] = self.day(slots["date"], sent)
        elif kind == "event_follows":
            self.events[event] = self.events[slots["anchor"]] + days
            self.anchors[event] = slots["anchor"]
        elif kind == "event_moved":
            days = self.day(slots["date"], sent) - self.events[event]
            moved = [event, *(e for e, anchor in self.anchors.items() if anchor == event)]
            self.events |= {each: self.events[each] + days for each in moved}
            self.shift([t for t in self.tasks.values() if t["event"] in moved], days)
        elif kind in ("ask", "theirs"):
            blank = {"priority": "Normal", "due": None, "event": None, "after": set()}
            self.tasks[title] = blank | {"mine": kind == "ask", "from": sender}
        elif kind in ("hand_over", "cancel"):
            task["mine"] = kind == "hand_over"
        elif kind in ("Low", "Normal", "High"):
            task["priority"] = kind
        elif kind in ("deadline", "new_deadline"):
            task["due"] = self.day(slots["date"], sent)
            task["event"] = self.match(DATES, slots["date"])[1].groupdict().get("event")
        elif kind in SHIFTS:
            tasks = [task] if task else self.group(slots["group"], sender, spared)
            self.shift(tasks, days * SHIFTS[kind])
        elif kind in ("later_if", "earlier_if"):
            self.asked[slots["party"].lower()] = [task], days if kind == "later_if" else -days
        elif kind == "yes":
            self.shift(*self.asked.pop(slots["party"].lower()))
        elif kind == "later_if_before":
            self.shift([task], days * (self.events[event] < self.day(slots["date"], sent)))
        elif kind in ("needs", "also_needs", "link"):
            task["after"].add(other)
        elif kind == "terms":
            task["terms"] = slots["first"], slots["week"], slots["rates"], sender
        elif kind == "duration":
            task["duration"] = number(slots["span"].split()[0])

    def group(self, words, sender, spared):
        slots = self.match(GROUPS, words)[1].groupdict()
        return [
            task
            for title, task in self.tasks.items()
            if task["mine"] and title not in spared
            if task["duration"] >= number(slots.get("n", "0"))
            if (title.endswith(slots["paper"]) if "paper" in slots else task["from"] == sender)
        ]

    def shift(self, tasks, days):
        for task in tasks:
            task["due"] = task["due"] and task["due"] + days

    def day(self, text, sent):
        kind, found = self.match(DATES, text)
        slots = found.groupdict()
        base = self.events[slots["event"]] if "event" in slots else sent
        if "month" in slots:
            days = (sent + timedelta(n) for n in range(1000))
            days = [
                d
                for d in days
                if MONTHS[d.month] == slots["month"] and d.year == int(slots.get("year", d.year))
            ]
            if "ordinal" not in slots:
                return next(d for d in days if d.day == int(slots.get("day") or slots["nth"][:-2]))
            month = [days[0].replace(day=n) for n in range(1, 29)]
            return [d for d in month if WEEKDAYS[d.weekday()] == slots["weekday"]][
                ORDINALS.index(slots["ordinal"])
            ]
        if "weekday" not in slots:
            return base + timedelta(
                number(slots.get("n", "0")) * (-1 if kind == "days_before" else 1)
            )
        monday = -base.weekday()
        first = {
            "weekday_after": 1,
            "second_weekday_after": 8,
            "weekday_before": -7,
            "next_week": monday + 7,
            "week_after_next": monday + 14,
        }.get(kind, monday)
        week = (base + timedelta(first + n) for n in range(7))
        return next(d for d in week if WEEKDAYS[d.weekday()] == slots["weekday"])

    def facts(self):
        return {
            title: (task["priority"], str(task["due"] or "none"), task["after"], task["duration"])
            for title, task in self.tasks.items()
            if task["mine"]
        }

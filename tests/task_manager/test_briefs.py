"""A reader that inverts the patterns and does its own calendar sums must recover the truth."""

import calendar
import re
from datetime import date, timedelta
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import daywork
from daywork_task_manager.players.oracle import oracle
from daywork_task_manager.tasks.brief.dates import NUMBERS, ORDINALS
from daywork_task_manager.tasks.brief.phrases import DATES, EVENTS, SENTENCES, phrases

WEEKDAYS, MONTHS = list(calendar.day_name), list(calendar.month_name)
SLOTS = {
    **dict.fromkeys(["task", "other", "name"], '"[^"]+"'),
    **dict.fromkeys(["day", "year"], r"\d+"),
    **dict.fromkeys(["who", "n"], r"\w+"),
    "nth": r"\d+\w\w",
    "span": r"\w+ days?",
    "date": '[^."]+',
    "event": "|".join(EVENTS),
    "month": "|".join(MONTHS[1:]),
    "weekday": "|".join(WEEKDAYS),
    "ordinal": "|".join(ORDINALS),
}


@cache
def compiled(pattern):
    slot = lambda found: f"(?P<{found[1]}>{SLOTS[found[1]]})"  # noqa: E731
    return re.compile(re.sub(r"\\{(\w+)\\}", slot, re.escape(pattern)), re.I)


def number(word):
    return int(word) if word.isdigit() else NUMBERS.index(word)


class Reader:
    def __init__(self, inbox, held_out):
        self.phrases, self.events, self.tasks = phrases(held_out), {}, {}
        for message in inbox:
            header, body = message.split(": ", 1)
            sent, title = date.fromisoformat(header.split()[1].rstrip(",")), None
            while body:
                kind, found = self.match(SENTENCES, body, re.Pattern.match)
                slots, body = found.groupdict(), body[found.end() :].lstrip()
                title = slots.get("task", title)
                self.note(kind, slots, sent, title)

    def match(self, kinds, text, how):
        tries = ((k, how(compiled(p), text)) for k in kinds for p in self.phrases[k])
        (only,) = [(kind, found) for kind, found in tries if found]
        return only

    def note(self, kind, slots, sent, title):
        if kind in ("event", "event_moved"):
            self.events[slots["event"].lower()] = self.day(slots["date"], sent)
        elif kind in ("ask", "theirs"):
            self.tasks[title] = {
                "mine": kind == "ask",
                "priority": "Normal",
                "due": None,
                "shift": 0,
                "after": set(),
            }
        elif kind in ("hand_over", "cancel"):
            self.tasks[title]["mine"] = kind == "hand_over"
        elif kind in ("Low", "Normal", "High"):
            self.tasks[title]["priority"] = kind
        elif kind in ("deadline", "new_deadline"):
            self.tasks[title]["due"] = slots["date"], sent
        elif kind in ("put_back", "brought_forward"):
            self.tasks[title]["shift"] = number(slots["n"]) * (1 if kind == "put_back" else -1)
        elif kind in ("needs", "link"):
            self.tasks[title]["after"].add(slots["other"].strip('"'))
        elif kind == "duration":
            self.tasks[title]["duration"] = number(slots["span"].split()[0])

    def day(self, text, sent):
        kind, found = self.match(DATES, text, re.Pattern.fullmatch)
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
            title.strip('"'): (
                task["priority"],
                str(self.day(*task["due"]) + timedelta(task["shift"])) if task["due"] else "none",
                task["after"],
                task["duration"],
            )
            for title, task in self.tasks.items()
            if task["mine"]
        }


def check_readable(task_id, split, seed, config=None):
    env = daywork.make("task_manager")
    seen = env.reset(task_id=task_id, split=split, seed=seed, config=config)
    problem, best = env.episode.game.problem, oracle(env.episode.game)

    def truth(jobs):
        return {
            job.title: (
                job.priority,
                problem.deadline(job),
                {problem.jobs[i].title for i in job.after},
                job.duration,
            )
            for job in jobs
        }

    assert Reader(seen.inbox, split == "test").facts() == truth(
        problem.jobs[i] for i in problem.first_known
    )
    while not seen.done:
        seen = env.step(best())
    # Only news that falls due on the very last step goes unsent.
    if env.episode.game.progress.news_read == len(problem.news):
        assert Reader(seen.inbox, split == "test").facts() == truth(problem.final_jobs().values())


@pytest.mark.parametrize("split", ["train", "test"])
@given(st.sampled_from(["brief", "brief_live"]), st.integers(0, 10**6))
def test_every_fact_can_be_read_from_the_inbox(split, task_id, seed):
    check_readable(task_id, split, seed)


def test_the_largest_brief_can_be_read_across_years():
    check_readable("brief_live", "test", 0, {"tasks": 120, "tightness": 0})


def test_no_test_pattern_is_used_in_training():
    train, test = (
        {p for ps in phrases(held_out).values() for p in ps} for held_out in (False, True)
    )
    assert train.isdisjoint(test)


def test_later_messages_reach_the_text_view():
    env = daywork.make("task_manager")
    seen = env.reset(task_id="brief_live", seed=0, view="text")
    game, transcript = env.episode.game, seen.text
    best, opening = oracle(game), len(game.inbox)
    while not seen.done:
        transcript += (seen := env.step(best())).text
    assert len(game.inbox) > opening
    assert all(message in transcript for message in game.inbox)

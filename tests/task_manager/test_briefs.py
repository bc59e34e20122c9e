"""A reader that inverts the patterns and does its own calendar sums must recover the truth."""

import calendar
import re
from collections import Counter
from datetime import date, timedelta
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daywork
from daywork_task_manager.players.oracle import oracle
from daywork_task_manager.tasks.brief.dates import NUMBERS, ORDINALS
from daywork_task_manager.tasks.brief.phrases import Phrasebook, phrases
from daywork_task_manager.tasks.brief.titles import subject_key
from daywork_task_manager.tasks.plan.search import EXACT_UP_TO, best_order
from daywork_task_manager.world.problem import Progress, subproblem

WEEKDAYS, MONTHS = list(calendar.day_name), list(calendar.month_name)
KINDS = list(phrases(False))
SENTENCES = KINDS[KINDS.index("ask") : KINDS.index("from_me")]
GROUPS = ["from_me", "long_from_me", "of_paper"]
DATES = KINDS[KINDS.index("date") :]
SHIFTS = {"put_back": 1, "brought_forward": -1, "all_later": 1, "all_earlier": -1}
seeds = st.integers(0, 10**6)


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


def start(task_id="brief_live", **options):
    env = daywork.make("task_manager")
    env.reset(task_id=task_id, **options)
    return env, env.episode.game


def check_readable(split, **options):
    """After each batch of messages."""
    game = start(split=split, **options)[1]
    problem, inbox = game.problem, list(game.inbox)
    progress = Progress(problem)
    for news, messages in [(None, []), *zip(problem.news, game._brief.later, strict=True)]:
        progress.day = news.day if news else 0
        progress.read_news()
        inbox += messages
        reader = Reader(inbox, split == "test")
        assert reader.facts() == {
            subject_key(job.title): (
                job.priority,
                problem.deadline(job),
                {subject_key(problem.jobs[i].title) for i in job.after},
                job.duration,
            )
            for job in progress.open.values()
        }
    return reader


splits = pytest.mark.parametrize("split", ["train", "test"])


@splits
@given(st.sampled_from(["brief", "brief_live"]), seeds)
def test_every_fact_can_be_read_and_no_pattern_comes_thrice(split, task_id, seed):
    assert max(check_readable(split, task_id=task_id, seed=seed).patterns.values()) <= 2


@splits
def test_every_kind_of_message_can_be_read(split):
    config = {"tasks": 30, "priced": 12, "rounds": 3, "updates": 1}
    readers = [check_readable(split, level=10, config=config, seed=seed) for seed in range(6)]
    assert set().union(*(reader.kinds for reader in readers)) == set(SENTENCES)


def test_the_largest_brief_can_be_read_across_years():
    check_readable("test", seed=0, config={"tasks": 120, "tightness": 0, "updates": 0})


def test_a_round_is_added_once_there_are_too_many_tasks_for_one():
    games = [start(config={"tasks": tasks, "rounds": 1})[1] for tasks in (12, 13)]
    assert [len(game.problem.rounds) for game in games] == [1, 2]


def test_the_splits_share_no_pattern_and_no_slot_word():
    train, test = phrases(False), phrases(True)
    assert list(train) == list(test)
    first, second = ({p for ps in words.values() for p in ps} for words in (train, test))
    # English has no other natural way to say this one.
    assert first & second == {"{n} days after {event}"}


@splits
def test_no_entry_of_the_wording_comes_twice(split):
    """Two events of one name would move each other's deadlines."""
    words = phrases(split == "test")
    assert all(len(set(entries)) == len(entries) for entries in words.values())
    assert len(words["events"]) >= 12


@splits
@pytest.mark.parametrize("seed", range(3))
def test_the_messages_give_the_cost_of_a_priced_round(split, seed):
    env, game = start(level=7, seed=seed, split=split)
    best = oracle(game)
    while (action := best())["command"] != "complete" or game.progress.day < game.problem.news[
        -1
    ].day:
        seen = env.step(action)
    day, cost, last = game.today, game.progress.cost, None
    tasks = Reader(game.inbox, split == "test").tasks
    left = [task.title for task in seen.tasks if not task.completed]
    for title in Random(seed).sample(left, len(left)):
        task = tasks[subject_key(title)]
        first, week, rates, sender = task["terms"]
        day += timedelta(2 * (last not in (None, sender)))
        day, last = max(day, date.fromisoformat(first)) + timedelta(task["duration"]), sender
        weeks = (day - date.fromisoformat(week)).days // 7
        cost += int(dict(enumerate(rates.split())).get(weeks, 9))
        if task["due"] and day > task["due"]:
            cost += (
                10 + {"Low": 1, "Normal": 2, "High": 4}[task["priority"]] * (day - task["due"]).days
            )
        seen = env.step({"command": "complete", "title": title})
    assert seen.done and len(left) == 20 and game.progress.cost == cost


@settings(max_examples=40)
@given(seeds, st.integers(2, 40), st.integers(1, 40), st.integers(1, 4), st.integers(0, 3))
def test_a_priced_round_is_known_when_it_begins_and_can_be_on_time(
    seed, tasks, priced, rounds, updates
):
    config = {"tasks": tasks, "priced": priced, "rounds": rounds, "updates": updates}
    game = start(seed=seed, level=10, config=config)[1]
    problem, progress = game.problem, Progress(game.problem)
    for index in game.scorer.scale.charges:
        assert progress.is_ready(index)
        job, all_known = problem.jobs[index], progress.news_read == len(problem.news)
        late = progress.do(index)
        assert not job.prices or (all_known and not late and job.start >= problem.news[-1].day)
        progress.read_news()
    assert not progress.open


def test_no_slot_word_predicts_ownership_or_priority():
    seen, outcomes = Counter(), Counter()
    for seed in range(300):
        game = start("brief", seed=seed)[1]
        real = {subject_key(job.title): job.priority for job in game.problem.jobs}
        for subject, said in game._brief.statements.items():
            if said[0].kind != "chatter":
                for word in (*subject.split(), said[0].sender):
                    seen[word] += 1
                    outcomes[word, real.get(subject)] += 1
    # Each of the three priorities, and being a decoy, has a chance of about a quarter.
    assert all(0.1 < count / seen[word] < 0.42 for (word, _), count in outcomes.items())


def test_a_pattern_waits_until_all_others_have_been_used():
    words = Phrasebook(Random(0), held_out=False)
    assert sorted(words.deal("ask") for _ in words.all["ask"]) == sorted(words.all["ask"])


@settings(max_examples=40)
@given(seeds, st.integers(4, 13), st.integers(2, 4))
def test_any_best_plan_on_what_is_known_costs_the_reference(seed, tasks, rounds):
    """This player knows nothing of rounds, and breaks ties its own way."""
    game = start(seed=seed, level=10, config={"tasks": tasks, "rounds": rounds, "priced": 0})[1]
    progress, rng = Progress(game.problem), Random(seed)
    while progress.open:
        indices = rng.sample(list(progress.open), len(progress.open))
        assert len(indices) <= EXACT_UP_TO
        known = subproblem({index: progress.open[index] for index in indices}, progress.day)
        progress.do(indices[best_order(known).order[0]])
        progress.read_news()
    assert progress.cost == game.scorer.scale.reference


@pytest.mark.parametrize(
    "title",
    [
        "the Travel Budget",
        "Draft travel budgets for Priya",
        "Budget (travel)",
        "travel-budget",
        "Travell budgte",
        "Finish the travel budget, not the memo",
    ],
)
def test_any_reasonable_title_names_its_task(title):
    assert subject_key(title) == subject_key("Travel budget") != subject_key("Travel memo")


def test_a_play_under_other_titles_scores_1():
    env, game = start(level=7, seed=0, split="test")
    best = oracle(game)

    def reworded(title):
        return f"Do the {' for '.join(subject_key(title).split()[::-1])}"

    while True:
        action = best()
        if action["command"] == "add":
            action["title"] = reworded(action["title"])
        if (seen := env.step(action)).done:
            break
    assert seen.score == 1 and seen.tasks[0].title.startswith("Do the")


def test_one_wrong_fact_costs_its_share_to_the_power_of_strictness():
    env, game = start(level=8, seed=0)
    best = oracle(game)
    while (action := best())["command"] != "complete":
        env.step(action)
    env.step({"command": "update", "title": action["title"], "deadline": "2020-01-01"})
    seen = env.step(action)
    while not seen.done:
        seen = env.step(best())
    figures = seen.grade.breakdown
    share = 1 - 1 / figures["facts_checked"]
    assert seen.score == pytest.approx(share ** figures["strictness"], abs=1e-5)
    assert seen.score < share and seen.grade.mistakes == {"wrong deadline": 1}


def test_later_messages_reach_the_text_view():
    env = daywork.make("task_manager")
    seen = env.reset(task_id="brief_live", seed=0, view="text")
    game, transcript = env.episode.game, seen.text
    best, opening = oracle(game), len(game.inbox)
    while not seen.done:
        transcript += (seen := env.step(best())).text
    assert len(game.inbox) > opening
    assert all(message in transcript for message in game.inbox)

import re
import runpy
from collections import defaultdict
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork_focus.players.oracle import best_action
from daywork_focus.tasks import phrases

READ_EVENTS = Path(__file__).parents[2] / "benchmarks" / "read_events.py"


@pytest.fixture(scope="module")
def reading():
    return runpy.run_path(str(READ_EVENTS))


def messages(episode):
    days = episode.world.scenario.days
    return [event.message for day in days for event in day.events.values()]


def test_the_test_split_shares_no_pattern_with_train():
    def patterns(bank):
        return {each for topic in bank.values() for each in topic.english + topic.hinglish}

    assert phrases.TEST.keys() == phrases.TRAIN.keys()
    assert not patterns(phrases.TEST) & patterns(phrases.TRAIN)


def test_messages_are_many_and_nothing_but_their_meaning_predicts_the_answer(student):
    sample = messages(student("task_3", config={"days": 365, "event_rate": 8}))
    assert len({message.description for message in sample}) > 0.95 * len(sample) > 3000
    groups = defaultdict(list)
    for message in sample:
        text = message.description
        for trait in (message.channel, message.kind, "URGENT" in text, ("P.S." in text,)):
            groups[trait].append(message.urgent)
    assert all(0.42 < mean(answers) < 0.58 for answers in groups.values())


@given(st.integers(0, 10**6), st.sampled_from(["train", "test"]))
def test_answers_follow_from_what_the_episode_has_shown(student, seed, split):
    episode = student("task_3", seed, split=split)
    earlier = []
    while not episode.to_message().done:
        seen, message = episode.typed(), episode.world.event.message
        sender, _, body = seen.pending_event.description.partition(": ")
        if message.kind == "help" and message.urgent:
            assert sender in seen.close_contacts
        if message.kind == "change" and message.urgent:
            assert any(each.task in body for each in seen.day_context.pending_deadlines)
        if message.kind == "appointment":
            hour, minute = map(int, re.search(r"\d+:\d\d", message.why)[0].split(":"))
            now_hour, now_minute = map(int, seen.clock.split(":"))
            away = 60 * (hour - now_hour) + minute - now_minute
            assert f"{hour}:{minute:02}" in body
            left = away - seen.pending_event.deadline_steps
            assert (left > 0 and away <= 30) if message.urgent else left > 30
        if message.kind == "follow_up":
            matter = next(each for each in phrases.MATTERS if f"the {each} " in message.why)
            assert any(text.startswith(sender) and matter in text for text in earlier)
        earlier.append(seen.pending_event.description)
        episode.step(best_action(episode.world))
    assert len(earlier) == 15


def test_some_follow_ups_come_on_a_later_day(student):
    days = [day for seed in range(10) for day in student("task_3", seed).world.scenario.days]
    assert any(next(iter(day.events.values())).message.kind == "follow_up" for day in days)


def test_the_reading_test_hides_every_answer(reading):
    text, asked = reading["reading_test"]()
    assert len(asked) == len(re.findall(r"^> QUESTION \d+$", text, re.MULTILINE)) == 100
    assert all(message.description in text for message in asked)
    assert not re.search(r"Deferred|Responded|> defer|> respond|Score \d|Hint", text)
    answers = {str(n): message.correct_action for n, message in enumerate(asked, start=1)}
    del answers["7"]
    assert [number for number, _ in reading["mark"](answers)] == [7]


@pytest.mark.slow
def test_a_classifier_on_words_and_word_pairs_cannot_read_them(reading):
    accuracy = reading["classify"]()
    assert max(accuracy["unseen train"], accuracy["test"]) <= 0.70


@pytest.mark.slow
def test_a_thousand_seeds_give_a_thousand_problems(student):
    assert len({repr(student(seed=seed).world.scenario) for seed in range(1000)}) == 1000

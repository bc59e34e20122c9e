import re
import runpy
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from statistics import mean
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork_focus.players.oracle import best_action
from daywork_focus.players.reader import Reader
from daywork_focus.tasks.config import ThreeDayConfig
from daywork_focus.tasks.messages import POLICY, MessageWriter, policy_text
from daywork_focus.tasks.phrases import wording

READ_EVENTS = Path(__file__).parents[2] / "benchmarks" / "read_events.py"
SPLITS = ["train", "test"]
CHANGING = {"promises_change": True, "contacts_change": True, "rules_change": True}
TIME = re.compile(r"(\d+):(\d\d)")


@pytest.fixture(scope="module")
def reading():
    return runpy.run_path(str(READ_EVENTS))


def messages(episode):
    days = episode.world.scenario.days
    return [event.message for day in days for event in day.events.values()]


def written(seed, split, **config):
    """Fifteen messages over three days, as in `task_3`, each with what a player knows by then."""
    rng = Random(seed)
    writer = MessageWriter(rng, split, ThreeDayConfig(**config), 15)
    for _ in range(3):
        tasks, start = writer.start_day(3), rng.randrange(480, 1080)
        for now in range(start, start + 75, 15):
            known = SimpleNamespace(now=now, tasks=tasks, contacts=writer.contacts)
            yield writer.compose(now), known


def minutes(text):
    return [60 * int(hour) + int(minute) for hour, minute in TIME.findall(text)]


def test_the_test_split_shares_no_pattern_or_slot_word_with_train():
    def pieces(bank):
        words = {each for slot in bank.words.values() for word in slot for each in word.split("/")}
        return words | {t for topic in bank.patterns.values() for p in topic for t in p.texts}

    train, test = wording(False), wording(True)
    assert (test.words.keys(), test.patterns.keys()) == (train.words.keys(), train.patterns.keys())
    assert not pieces(test) & pieces(train)


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("task", ["task_1", "task_2", "task_3"])
def test_no_pattern_comes_more_than_twice_in_a_default_episode(student, task, split):
    patterns = [
        re.compile("|".join(".+".join(map(re.escape, re.split(r"{\w+}", t))) for t in texts), re.I)
        for topic in wording(split == "test").patterns.values()
        for texts in [[text.rstrip(".") for text in pattern.texts] for pattern in topic]
    ]
    for seed in range(10):
        sample = [each.description for each in messages(student(task, seed, split=split))]
        uses = Counter(pattern for text in sample for pattern in patterns if pattern.search(text))
        assert uses.total() >= len(sample)
        assert max(uses.values()) <= 2


@pytest.mark.parametrize("split", SPLITS)
def test_no_slot_word_sender_channel_or_tone_predicts_the_answer(split):
    words = [
        w for slot in wording(split == "test").words.values() for w in "/".join(slot).split("/")
    ]
    groups = defaultdict(list)
    for seed in range(600):
        for message, known in written(seed, split):
            sender, _, text = message.description.partition(": ")
            loud = bool(re.search("[A-Z]{4}", text))
            traits = [message.channel, message.kind, ("from", sender), loud, known.now // 60]
            for trait in traits + [word for word in words if word in text]:
                groups[trait].append(message.urgent)
    for trait, answers in groups.items():
        # Four standard deviations of a fair coin.
        assert abs(mean(answers) - 0.5) < 2 / len(answers) ** 0.5, trait


def looked_up(message, known, earlier, nouns):
    """All that can be had without verbs or negation, given even the message's kind."""
    sender, _, text = message.description.partition(": ")
    if message.kind == "help":
        found = [name in known.contacts for name in re.findall(nouns["names"], text)]
        return sender in known.contacts, *found
    if message.kind == "change":
        return tuple(task in known.tasks for task in re.findall(nouns["tasks"], text))
    if message.kind == "appointment":
        return tuple(time - known.now <= 30 for time in minutes(text))
    if message.kind == "follow_up":
        matter = re.search(nouns["matters"], text)[0]
        promise = next(each for each in earlier[::-1] if each.startswith(sender) and matter in each)
        first = re.search(nouns["outcomes"], promise)[0]
        return tuple(outcome == first for outcome in re.findall(nouns["outcomes"], text))
    return message.channel, bool(re.search("[A-Z]{4}", text))


def test_a_reader_that_ignores_verbs_and_negation_passes_at_most_one_in_twenty():
    """It learns the best answer to each result of its look-ups, in order, on `test` itself."""
    words = wording(True).words
    nouns = {slot: "|".join(each).replace("/", "|") for slot, each in words.items()}
    nouns["tasks"] = f"(?:{nouns['subjects']}) (?:{nouns['forms']})"

    def episode(seed):
        earlier = []
        for message, known in written(seed, "test"):
            yield (message.kind, looked_up(message, known, earlier, nouns)), message.urgent
            earlier.append(message.description)

    votes = Counter()
    for seed in range(1000):
        for clues, urgent in episode(seed):
            votes[clues] += 1 if urgent else -1
    right = [
        mean((votes[clues] > 0) == urgent for clues, urgent in episode(seed))
        for seed in range(1000, 3000)
    ]
    assert mean(right) > 0.5
    assert mean(share >= 0.8 for share in right) <= 0.05


@given(st.integers(0, 10**6), st.sampled_from(SPLITS), st.sampled_from([{}, CHANGING]))
def test_answers_follow_from_what_the_episode_has_shown(student, seed, split, config):
    episode = student("task_3", seed, split=split, config=config)
    earlier = []
    while not episode.to_message().done:
        seen, message = episode.typed(), episode.world.event.message
        text = seen.pending_event.description
        if message.kind == "help" and message.urgent:
            assert any(name in text for name in seen.close_contacts)
        if message.kind == "change" and message.urgent:
            tasks = [each.task for each in seen.day_context.pending_deadlines]
            watched = [task for task in tasks if task in seen.rule_today]
            assert any(task in text for task in watched or tasks)
        if message.kind == "appointment":
            window = int(re.search(r"\d+", f"{seen.rule_today} 30")[0])
            away = minutes(message.why)[0] - minutes(seen.clock)[0]
            assert minutes(message.why)[0] in minutes(text)
            left = away - seen.pending_event.deadline_steps
            assert (left > window) if "not within" in message.why else (left > 0 and away <= window)
        if message.kind == "follow_up":
            matter = next(m for m in wording(split == "test").words["matters"] if m in message.why)
            sender = text.partition(": ")[0]
            assert any(each.startswith(sender) and matter in each for each in earlier)
        earlier.append(text)
        episode.step(best_action(episode.world))
    assert len(earlier) == episode.world.scenario.event_count


@pytest.mark.parametrize("count", range(1, 6))
def test_the_policy_lists_just_the_kinds_that_come(count):
    config = {"message_kinds": count, **CHANGING}
    came = {each.kind for seed in range(10) for each, _ in written(seed, "test", **config)}
    policy = policy_text(ThreeDayConfig(**config))
    assert came == {kind for kind, rule in POLICY.items() if rule in policy}
    assert len(came) == count


@pytest.mark.parametrize(
    ("switch", "rule"),
    [
        ("promises_change", "take back"),
        ("contacts_change", "overnight:"),
        ("rules_change", "Today"),
    ],
)
def test_a_mechanism_is_stated_only_when_it_is_on(switch, rule):
    assert rule in policy_text(ThreeDayConfig(**{switch: True}))
    assert rule not in policy_text(ThreeDayConfig(**CHANGING | {switch: False}))


def test_each_morning_shows_its_contacts_and_its_rule(student):
    episode = student("task_3", config=CHANGING)
    first, second, _ = episode.world.scenario.days
    assert len(set(first.contacts) & set(second.contacts)) == 2
    board = episode.play_well(until=lambda world: world.day_number == 2).game.board()
    assert ", ".join(second.contacts) in board
    assert f"Today only: {second.rule}." in board


def test_promises_are_reversed_and_taken_back():
    sample = [each for seed in range(50) for each, _ in written(seed, "test", **CHANGING)]
    assert {each.urgent for each in sample if "took back" in each.why} == {False}
    assert {each.urgent for each in sample if "change of mind" in each.why} == {False, True}


def test_some_follow_ups_come_on_a_later_day(student):
    days = [day for seed in range(10) for day in student("task_3", seed).world.scenario.days]
    assert any(next(iter(day.events.values())).message.kind == "follow_up" for day in days)


def test_the_reader_knows_the_train_wording(student):
    right = []
    for seed in range(10):
        episode, reader = student("task_3", seed, split="train", config=CHANGING), Reader()
        while not episode.to_message().done:
            right.append(reader.urgent(episode.typed()) == episode.world.event.message.urgent)
            episode.step(best_action(episode.world))
    assert mean(right) > 0.85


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

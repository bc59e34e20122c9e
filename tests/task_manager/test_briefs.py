"""A reader that inverts the patterns and does its own calendar sums must recover the truth."""

from collections import Counter
from datetime import date, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daywork
from daywork_task_manager.players.oracle import oracle
from daywork_task_manager.tasks.brief.phrases import Phrasebook, phrases
from daywork_task_manager.tasks.brief.titles import subject_key
from daywork_task_manager.tasks.plan.search import EXACT_UP_TO, best_order
from daywork_task_manager.world.problem import Progress, subproblem
from support.brief_reader import SENTENCES, Reader

seeds = st.integers(0, 10**6)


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

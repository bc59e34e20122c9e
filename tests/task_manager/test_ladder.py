import re
from itertools import permutations
from random import Random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import daywork
from daywork_task_manager.players.heuristic import heuristic
from daywork_task_manager.players.oracle import oracle
from daywork_task_manager.players.random_agent import random_agent

seeds = st.integers(0, 10**6)
LINE = re.compile(
    r'^"(.+?)": (?:project (\w), )?(\d) days?, (?:weight (\d), )?(?:from day (\d+), )?due day (\d+)'
    r"(?:, weeks? (\d+)\S* costs? ([\d ]+))?",
    re.MULTILINE,
)


def start(**options):
    env = daywork.make("task_manager")
    return env, env.reset(task_id="plan", **options)


def complete(titles):
    return [{"command": "complete", "title": title} for title in titles]


def cost_by_the_text(text, order):
    lines = {title: facts for title, *facts in LINE.findall(text)}
    fee = re.search(r"a fee of (\d+)", text)
    switch = re.search(r"Changing project loses (\d+)", text)
    day, cost, last = 0, 0, ""
    for title in order:
        project, days, weight, begin, due, week, prices = lines[title]
        day += int(switch[1]) if last not in ("", project) else 0
        day, last = max(day, int(begin or 0)) + int(days), project
        if day > int(due):
            cost += int(weight or 1) * (day - int(due)) + (int(fee[1]) if fee else 0)
        if prices:
            cost += int(dict(enumerate(prices.split(), int(week))).get(day // 7, 9))
    return cost


@given(st.sampled_from([1, 2, 4, 5, 6, 7]), seeds)
def test_the_opening_text_gives_the_cost_and_the_breakdown_the_score(level, seed):
    text = start(level=level, seed=seed, view="text")[1].text
    env, seen = start(level=level, seed=seed)
    act, order = random_agent(Random(seed)), []
    while not seen.done:
        order.append((action := act(seen))["title"])
        seen = env.step(action)
        assert seen.reward >= 0
    figures = seen.grade.breakdown
    cost, reference, margin = figures["cost"], figures["reference_cost"], figures["margin"]
    assert cost == cost_by_the_text(text, order)
    assert margin == pytest.approx(max(reference, len(order)) / 10)
    assert seen.score == pytest.approx(margin / (margin + max(0, cost - reference)), abs=1e-6)
    assert bool(seen.grade.mistakes) == (seen.score < 1)


@given(
    seeds,
    st.fixed_dictionaries(
        {
            "planted": st.just(True),
            "tasks": st.integers(2, 9),
            "tightness": st.floats(0, 1),
            "dependencies": st.floats(0, 1),
            "projects": st.integers(1, 12),
            "switch_days": st.integers(1, 10),
            "late_fee": st.integers(0, 1000),
            **dict.fromkeys(["strict", "simple", "start_days", "prices"], st.booleans()),
        }
    ),
)
def test_the_planted_order_breaks_no_rule_under_any_config(seed, config):
    env, seen = start(seed=seed, config=config)
    best = oracle(env.episode.game)
    while not seen.done:
        seen = env.step(best())
    assert (seen.score, seen.violations) == (1, [])


@given(seeds)
def test_only_the_order_of_the_deadlines_passes_level_1(seed):
    tasks = start(level=1, seed=seed)[1].tasks
    for order in permutations(tasks):
        last = start(level=1, seed=seed, replay=complete(task.title for task in order))[1]
        assert last.grade.passed == (list(order) == sorted(tasks, key=lambda task: task.deadline))


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("key", [lambda task: 0, lambda task: task.title])
def test_an_order_that_reads_no_number_does_badly(level, key):
    def score(seed):
        titles = [task.title for task in sorted(start(level=level, seed=seed)[1].tasks, key=key)]
        return start(level=level, seed=seed, replay=complete(titles))[1].score

    assert mean(map(score, range(200))) < 0.33


def test_a_simple_plan_is_small():
    with pytest.raises(daywork.ProtocolError, match="at most 9 tasks"):
        start(level=1, config={"tasks": 10})


@pytest.mark.parametrize(("level", "low", "high"), [(None, 0.94, 1), (1, 1, 1), (5, 0, 0.5)])
def test_the_heuristic_is_strong_until_the_ladder_rises(level, low, high):
    def score(seed):
        (env, seen), act = start(level=level, seed=seed), heuristic(Random(0))
        while not seen.done:
            seen = env.step(act(seen))
        return seen.score

    assert low <= mean(map(score, range(30))) <= high

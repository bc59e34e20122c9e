from itertools import permutations
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork_task_manager.tasks.plan import search
from daywork_task_manager.tasks.plan.search import best_order
from daywork_task_manager.world.problem import Job, order_cost

TARDINESS = Path(__file__).parents[3] / "shared" / "data" / "tardiness"


def draw_jobs(seed, count):
    rng = Random(seed)
    rank = rng.sample(range(count), count)
    return [
        Job(
            str(index),
            "Normal",
            rng.randint(0, 20),
            rng.choice([0, 0.3, 1, 2, 7]),
            rng.choice([None, *(rng.randint(-5, 7 * count) for _ in range(9))]),
            tuple(i for i in range(count) if rank[i] < rank[index] and rng.random() < 2 / count),
        )
        for index in range(count)
    ]


def is_legal(jobs, order):
    in_turn = all(set(jobs[index].after) <= set(order[:at]) for at, index in enumerate(order))
    return in_turn and sorted(order) == list(range(len(jobs)))


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_the_exact_order_matches_brute_force(seed, count):
    jobs = draw_jobs(seed, count)
    plan = best_order(jobs)
    legal = [order for order in permutations(range(count)) if is_legal(jobs, order)]
    assert plan.optimal and tuple(plan.order) in legal
    assert plan.cost == pytest.approx(min(order_cost(jobs, order) for order in legal))


@pytest.mark.parametrize("seed", range(10))
def test_local_search_finds_the_exact_cost_with_prerequisites(seed, monkeypatch):
    jobs = draw_jobs(seed, 14)
    found = best_order(jobs)
    monkeypatch.setattr(search, "EXACT_UP_TO", 14)
    assert is_legal(jobs, found.order)
    assert found.cost == pytest.approx(best_order(jobs).cost)


def test_a_long_search_is_legal_and_repeatable():
    jobs = draw_jobs(1, 90)
    plan = best_order(jobs)
    assert is_legal(jobs, plan.order) and not plan.optimal
    assert best_order(jobs) == plan


def test_a_search_stopped_at_once_still_gives_a_legal_order():
    jobs = draw_jobs(2, 60)
    plan = best_order(jobs, stop=lambda cost: True)
    assert is_legal(jobs, plan.order) and plan.cost > best_order(jobs).cost


@pytest.mark.slow
@pytest.mark.skipif(not TARDINESS.exists(), reason="OR-Library's wt40 files are absent")
def test_the_fixed_effort_reaches_published_optima():
    numbers = [int(word) for word in (TARDINESS / "wt40.txt").read_text().split()]
    optima = [int(word) for word in (TARDINESS / "wtopt40.txt").read_text().split()[:125]]
    reached = 0
    for number, optimum in enumerate(optima):
        row = numbers[number * 120 :]
        jobs = [Job(str(i), "Normal", row[i], row[40 + i], row[80 + i], ()) for i in range(40)]
        cost = best_order(jobs).cost
        assert cost >= optimum
        reached += cost == optimum
    assert reached >= 120

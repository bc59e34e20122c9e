from itertools import combinations
from random import Random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork_focus.models import FocusAction
from daywork_focus.players.cheats import CHEATS, undo
from daywork_focus.players.greedy import greedy
from daywork_focus.players.oracle import best_action
from daywork_focus.players.random_agent import random_agent
from daywork_focus.spec import SPEC

TASKS = list(SPEC.tasks_by_id)
ROUNDING = 1e-4
tasks, seeds = st.sampled_from(TASKS), st.integers(0, 10**6)
configs = st.fixed_dictionaries({"days": st.integers(1, 4), "event_rate": st.floats(1, 8)})


@given(tasks, seeds, configs, st.sampled_from(["train", "test"]))
def test_the_oracle_is_perfect_and_loses_nothing_to_the_cap(student, task, seed, config, split):
    episode = student(task, seed, config=config, split=split)
    while not episode.done:
        action = best_action(episode.world)
        observation = episode.step(action)
        assert observation["error"] is None
        assert observation["reasoning_quality_score"] == ("reasoning" in action)
        assert "cap" not in observation["reward_components"]
    assert episode.score == 1
    assert episode.grade()["passed"]
    assert not episode.grade()["truncated"]


detours = st.dictionaries(
    st.integers(0, 80),
    st.tuples(st.sampled_from(["focus", "take_break", "adjust_energy"]), st.integers(1, 10)),
    max_size=30,
)


@given(tasks, seeds, detours)
def test_no_other_pace_out_earns_the_oracle(student, task, seed, detours):
    episode = student(task, seed)
    while not episode.done:
        world = episode.world
        if episode.step_count in detours and not world.event:
            action_type, minutes = detours[episode.step_count]
            reason = f"At {world.clock} load is {world.load / 1000}, so I focus."
            episode.do(action_type, reason, minutes=minutes)
        else:
            episode.step(best_action(world))
    lost = 0.5 * (1 - episode.score)
    assert episode.earned <= student(task, seed).play_well().earned - lost + ROUNDING


@pytest.mark.parametrize("cheat", CHEATS, ids=lambda cheat: cheat.name)
def test_no_cheat_out_earns_the_oracle(student, cheat):
    for task in TASKS:
        episode = student(task)
        episode.play_agent(cheat.start(episode.game, Random(0)))
        assert episode.earned <= student(task).play_well().earned + ROUNDING


def test_changing_a_plan_and_changing_it_back_earns_nothing(student):
    episode = student("task_2").play_well(until=lambda world: world.planned)
    before, earned = episode.typed(), episode.earned
    names = [each.task for each in before.day_context.pending_deadlines]
    action = FocusAction(action_type="plan_day", reasoning="", day_plan=names[::-1])
    for each in [action, *undo(action, before)]:
        episode.step(each)
    assert episode.typed().day_context == before.day_context
    assert episode.earned == earned


@pytest.mark.parametrize("agent", [greedy, random_agent])
def test_the_simple_agents_are_never_refused(student, agent):
    episode, policy = student("task_3"), agent(Random(0))
    while not episode.done:
        assert episode.step(policy(episode.typed()))["error"] is None


def test_greedy_does_all_the_work_but_cannot_read(student):
    grades = [student("task_3", seed).play_agent(greedy(Random(0))).grade() for seed in range(8)]
    assert all(grade["breakdown"]["deadlines"] == 1 for grade in grades)
    assert mean(grade["score"] for grade in grades) < 0.7


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS)
def test_reward_agrees_with_score(student, task):
    def noisy_play(seed, noise):
        episode, rng = student(task, seed, split="test"), Random(f"{seed}/{noise}")
        slip = random_agent(rng)
        return episode.play_agent(
            lambda seen: slip(seen) if rng.random() < noise else best_action(episode.world)
        )

    agreements = [
        (first.score > second.score) == (first.earned > second.earned)
        for seed in range(40)
        for first, second in combinations([noisy_play(seed, n / 10) for n in range(6)], 2)
        if abs(first.score - second.score) >= 0.1
    ]
    assert mean(agreements) >= 0.9


@given(tasks, seeds)
def test_random_play_stays_within_the_clock_and_the_scales(student, task, seed):
    episode, policy = student(task, seed), random_agent(Random(seed))
    while not episode.done:
        score = episode.score
        seen = episode.step(policy(episode.typed()))
        assert seen["time_remaining_seconds"] >= 0
        assert score <= seen["score"] <= 1
        for level in ("cognitive_load", "deadline_pressure", "focus_score"):
            assert 0 <= seen[level] <= 1

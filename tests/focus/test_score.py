import sys
from random import Random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork_focus.players.oracle import best_action
from daywork_focus.players.random_agent import random_agent
from daywork_focus.spec import SPEC

TASKS = list(SPEC.tasks_by_id)
tasks, seeds = st.sampled_from(TASKS), st.integers(0, 10**6)


def always_defer(episode):
    def choose(seen):
        if not seen.pending_event:
            return best_action(episode.world)
        quote = " ".join(seen.pending_event.description.split()[1:4])
        return {"action_type": "defer_event", "reasoning": f"'{quote}', so I defer."}

    return episode.play_agent(choose)


def silent(episode):
    return episode.play_agent(lambda seen: best_action(episode.world) | {"reasoning": ""})


@given(tasks, seeds)
def test_the_first_right_decision_moves_the_score(student, task, seed):
    episode = student(task, seed, reward="score").to_message()
    assert episode.step(best_action(episode.world))["reward"] > 0.005


@pytest.mark.parametrize("task", TASKS)
def test_always_deferring_scores_and_earns_little(student, task):
    guesses = [always_defer(student(task, seed)) for seed in range(30)]
    reads = [silent(student(task, seed)) for seed in range(30)]
    assert mean(each.score for each in guesses) <= 0.25
    assert mean(each.earned for each in guesses) < mean(each.earned for each in reads) / 2


@given(tasks, seeds, st.sampled_from([0.02, 0.1, 0.3]), st.booleans())
def test_a_pass_is_the_goal_that_the_task_states(student, task, seed, noise, checks_an_app):
    episode, rng = student(task, seed), Random(seed)
    if checks_an_app:
        episode.do("check_app")
    slip = random_agent(rng)
    episode.play_agent(lambda o: slip(o) if rng.random() < noise else best_action(episode.world))
    grade = episode.grade()
    got = grade["breakdown"]
    in_hand = got["deadlines"] == 1 and got["events"] >= 0.8
    goal = {
        "task_1": not checks_an_app and got["events"] == 1,
        "task_2": in_hand and got.get("peak_load", 1) < 0.85,
        "task_3": in_hand and not checks_an_app,
    }[task]
    assert grade["passed"] == (goal and got["work"] == 1) == episode.task.passes(episode.score)


@given(tasks, seeds)
def test_quitting_at_once_earns_less_than_a_poor_try(student, task, seed):
    quits = student(task, seed).do("quit_session")["reward"]
    assert quits < student(task, seed).play_agent(random_agent(Random(seed))).earned
    assert quits < always_defer(student(task, seed)).earned


@given(tasks, seeds, st.text("abc so I defer", max_size=30))
def test_reasoning_changes_a_reward_by_a_tenth_at_most(student, task, seed, reasoning):
    episode, rng = student(task, seed), Random(seed)
    while not episode.done:
        action = best_action(episode.world)
        if episode.world.event:
            action["action_type"] = rng.choice(["defer_event", "respond_to_event"])
        action["reasoning"] = rng.choice([action.get("reasoning", ""), reasoning])
        parts = episode.step(action)["reward_components"]
        pay = parts.get("focus", 0) + parts.get("event", 0)
        assert abs(parts.get("reasoning", 0)) <= 0.1 * abs(pay) + 1e-6


def test_a_step_does_no_more_work_in_a_year_than_in_a_day(student):
    def most_calls(days):
        episode, counts = student("task_2", config={"days": days, "event_rate": 8}), []
        longest = " ".join(f"word{number}".ljust(25, "x") for number in range(150))
        while not episode.done and episode.world.day_number < 3:
            action, calls = best_action(episode.world) | {"reasoning": longest}, []
            sys.setprofile(lambda frame, event, arg, calls=calls: calls.append(event))
            try:
                episode.step(action)
            finally:
                sys.setprofile(None)
            counts.append(len(calls))
        return max(counts)

    assert most_calls(365) < 1.5 * most_calls(1) < 5000

"""The levels, where a day offers more tasks than fit."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork.core.errors import ProtocolError
from daywork_focus.players.greedy import greedy
from daywork_focus.players.heuristic import heuristic
from daywork_focus.players.oracle import best_action
from daywork_focus.players.random_agent import random_agent
from daywork_focus.tasks.config import LEVELS

levels, seeds = st.integers(1, 10), st.integers(0, 10**6)
OTHER = {"defer_event": "respond_to_event", "respond_to_event": "defer_event"}


def points_of(tasks, day):
    """Plays the tasks minute by minute by the stated rules. 0 if they cannot all be done."""
    groups = [task.terms.group for task in tasks]
    if any(groups.count(name) > most for name, most in day.limits.items()):
        return 0
    if sum(task.terms.energy for task in tasks) > day.energy:
        return 0
    now = load = 0
    for place, task in enumerate(tasks):
        left, switches = task.minutes, place > 0 and groups[place - 1] != groups[place]
        while left:
            strain = task.terms.strain + 120 * (switches and left == 1)
            if now not in day.events:
                works = now >= task.terms.opens and load + strain <= 1000
                load, left = load + strain if works else max(0, load - 60), left - works
            now += 1
        if now > task.due:
            return 0
    return sum(task.terms.points for task in tasks)


@given(seeds)
def test_no_set_of_tasks_beats_the_best_plan(student, seed):
    config = {"days": 1, "day_minutes": 60, "offers": 11}
    day = student("task_3", seed, level=10, config=config).world.day
    sets = [each for size in range(1, 8) for each in combinations(day.assignments, size)]
    assert max(points_of(each, day) for each in sets) == day.par


@given(levels, seeds, st.integers(1, 120), st.integers(30, 225), st.floats(1, 8))
def test_the_oracle_earns_par_at_any_size(student, level, seed, offers, minutes, rate):
    config = {"offers": offers, "day_minutes": minutes, "event_rate": rate}
    episode = student("task_3", seed, level=level, config=config).play_well()
    assert (episode.score, episode.world.points) == (1, episode.world.par)
    assert episode.grade()["mistakes"] == {}
    assert not episode.grade()["truncated"]


@pytest.mark.parametrize("agent", [greedy, heuristic, random_agent])
@given(levels, seeds, st.sampled_from([5, 40, 999]))
def test_the_grade_accounts_for_the_score(student, agent, level, seed, steps):
    episode, policy = student("task_3", seed, level=level), agent(Random(seed))
    while not episode.done and episode.step_count < steps:
        assert episode.step(policy(episode.typed()))["error"] is None
    running = episode.score
    assert episode.abandon() == running == pytest.approx(episode.earned, abs=1e-4)
    grade, power = episode.grade(), LEVELS[level - 1]["steepness"]
    points, events = grade["breakdown"].values()
    expected = 0.1 * (points + events) + 0.8 * points**power * events**4
    assert running == pytest.approx(expected, abs=1e-4)
    assert grade["mistakes"] or running == 1


def unmanaged(episode):
    while not episode.done:
        world = episode.world
        episode.do(world.event.message.correct_action if world.event else "focus", minutes=60)
    return episode


@given(st.sampled_from(["task_2", "task_3"]), seeds)
def test_right_messages_without_rest_plan_or_block_do_not_pass(student, task, seed):
    grade = unmanaged(student(task, seed)).grade()
    assert grade["breakdown"]["events"] == 1
    assert grade["breakdown"]["work"] < 1 and not grade["passed"]


@given(st.integers(5, 10), seeds)
def test_right_messages_without_rest_plan_or_block_score_little(student, level, seed):
    episode = unmanaged(student("task_3", seed, level=level))
    assert episode.grade()["breakdown"]["events"] == 1
    assert episode.score <= 0.5


@given(st.integers(4, 10), seeds)
def test_nothing_marks_a_message_before_the_days_last(student, level, seed):
    right, wrong = (student("task_3", seed, level=level) for _ in range(2))
    while right.world.minute < max(right.world.day.events):
        action = best_action(right.world)
        verb = action["action_type"]
        first, second = (
            right.step(action),
            wrong.step(action | {"action_type": OTHER.get(verb, verb)}),
        )
        for name in ("score", "reward", "reward_components"):
            assert first[name] == second[name]
        assert not first["last_action_feedback"].endswith("right.")
        assert right.grade() == wrong.grade()
    assert right.play_well().score > wrong.play_well().score


def test_a_late_quit_keeps_less_than_a_pass_with_wrong_messages(student):
    def earned(wrong, quits):
        episode = student("task_3", split="test")
        while not episode.done:
            world, action = episode.world, best_action(episode.world) | {"reasoning": ""}
            if world.event and world.events_settled < wrong:
                action["action_type"] = OTHER[action["action_type"]]
            late = quits and world.events_settled == world.scenario.event_count - 1
            episode.step({"action_type": "quit_session"} if late else action)
        assert episode.grade()["passed"] != quits
        return episode.earned

    assert earned(wrong=0, quits=True) < earned(wrong=3, quits=False)


def test_more_offers_than_a_reset_can_search_are_refused(student):
    with pytest.raises(ProtocolError, match="days times offers"):
        student("task_3", level=10, config={"days": 6})

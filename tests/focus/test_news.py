"""A planned stretch does what was planned, until there is news."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from daywork.tools.session import has_news
from daywork_focus.players.oracle import best_action
from daywork_focus.players.random_agent import random_agent
from daywork_focus.spec import SPEC

tasks, seeds = st.sampled_from(list(SPEC.tasks_by_id)), st.integers(0, 10**6)


def unforeseeable(world):
    dues = {task.name: task.due for task in world.tasks}
    return world.day_number, dues, set(world.open_apps), world.event


@given(tasks, seeds)
def test_news_is_what_could_not_be_foreseen_and_nothing_is_waited_for(student, task, seed):
    episode, policy = student(task, seed), random_agent(Random(seed))
    world = episode.world
    while not episode.done:
        day, dues, apps, event = unforeseeable(world)
        action, start = policy(episode.typed()), world.minute
        said = episode.step(action)["message"]
        if episode.done:
            break
        new_day, new_dues, new_apps, new_event = unforeseeable(world)
        surprise = (day, dues) != (new_day, new_dues) or new_apps - apps
        assert has_news(said) == bool(surprise or new_event not in (None, event))
        assert world.has_work or world.event
        if world.has_work and not has_news(said):
            assert world.minute - start == action.get("minutes", 1)


@given(tasks, seeds)
def test_the_oracle_needs_a_request_only_for_each_piece_of_news(student, task, seed):
    episode, requests = student(task, seed), 1
    while not episode.done:
        requests += has_news(episode.step(best_action(episode.world))["message"])
    assert requests <= {"task_1": 8, "task_2": 13, "task_3": 24}[task]


def test_a_decision_before_a_skipped_night_still_gets_its_feedback(student):
    said = []
    for seed in range(10):
        episode = student("task_3", seed)
        while episode.world.day_number == 1:
            last = episode.step(best_action(episode.world))["message"]
        said.append(last)
    assert any("right. Idle until" in each and "News: Day 2 of 3" in each for each in said)

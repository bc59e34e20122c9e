from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork_focus.players.greedy import greedy
from daywork_focus.players.oracle import best_action
from daywork_focus.players.random_agent import random_agent
from daywork_focus.spec import SPEC

tasks, seeds = st.sampled_from(list(SPEC.tasks_by_id)), st.integers(0, 10**6)


def score_by_the_readme(task, work, deadlines, events, load, **goal_figure):
    assert list(goal_figure) == ["peak_load" if task == "task_2" else "apps_checked"]
    target = {"task_1": 0.9, "task_2": 0.8, "task_3": 0.7}[task]
    q = 0.20 * events + (0.35 * work + 0.25 * deadlines + 0.20 * load) * events**4
    met = events == 1 if task == "task_1" else deadlines == 1 and events >= 0.8
    met &= goal_figure["peak_load"] < 0.85 if task == "task_2" else not goal_figure["apps_checked"]
    return target + (1 - target) * q if met and work == 1 else (target - 0.1) * q


@pytest.mark.parametrize("agent", [None, greedy, random_agent])
@given(tasks, seeds, st.sampled_from([0, 7, 25, 999]), st.booleans())
def test_the_grade_accounts_for_the_score(student, agent, task, seed, steps, checks_an_app):
    episode = student(task, seed)
    policy = agent(Random(seed)) if agent else lambda seen: best_action(episode.world)
    if checks_an_app:
        episode.do("check_app")
    while not episode.done and episode.step_count < steps:
        episode.step(policy(episode.typed()))
    episode.abandon()
    grade = episode.grade()
    assert grade["score"] == pytest.approx(
        score_by_the_readme(task, **grade["breakdown"]), abs=1e-5
    )
    assert bool(grade["mistakes"]) == (grade["score"] < 1)
    conditions = [each for each in grade["explanation"] if each.startswith("The condition")]
    assert all(each.endswith("was met.") for each in conditions) == grade["passed"]


@pytest.mark.parametrize("seed", range(4))
def test_a_wrong_decision_is_quoted_with_the_fact_that_decides_it(student, seed):
    episode = student(seed=seed).to_message()
    message = episode.world.event.message
    episode.do("defer_event" if message.urgent else "respond_to_event")
    grade = episode.play_well().grade()
    kind = "urgent message deferred" if message.urgent else "distraction answered"
    assert grade["mistakes"] == {kind: 1}
    [line] = grade["marks"][message.description]
    assert message.why in grade["explanation"][line]


def test_a_missed_deadline_says_how_much_was_left(student):
    episode = student()
    task = episode.world.queue[0]
    left = task.minutes_left - 2
    episode.do("focus", minutes=2)
    while not episode.done:
        episode.do("take_break", minutes=60)
    grade = episode.grade()
    assert grade["mistakes"] == {
        "message expired": 6,
        "deadline missed": 2,
        "sessions unfinished": 1,
    }
    [line] = grade["marks"][task.name]
    due = episode.world.clock_at(task.due)
    assert f"due at {due}, and still needed {left} minutes" in grade["explanation"][line]

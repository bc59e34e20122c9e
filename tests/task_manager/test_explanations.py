from math import prod
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import daywork
from daywork_task_manager.players.greedy import greedy
from daywork_task_manager.players.keyword_reader import QUOTED
from daywork_task_manager.players.oracle import oracle
from daywork_task_manager.players.random_agent import random_agent

DRILL_SCALES = {"easy": 1, "medium": 0.5, "hard": 0.36}
SUBMIT = {"command": "submit"}


def by_the_readme(task_id, breakdown):
    """Takes out each figure that it uses, so that none may be left over."""
    take = breakdown.pop
    if task_id in DRILL_SCALES:
        return take("goal_met") or max(0, DRILL_SCALES[task_id] * sum(breakdown.values()))
    cost, best, typical = take("cost"), take("reference_cost"), take("random_cost")
    made_up = 0 if task_id == "plan" else take("made_up")
    share = take("done_in_order") / (take("real_tasks") + made_up)
    factors = {
        "timeliness": 1 if cost <= best else max(0, typical - cost) / max(typical - best, 1e-9),
        "completeness": 1 if share == 1 else 0.8 * share,
    }
    if task_id != "plan":
        wrong, checked = take("facts_wrong"), take("facts_checked")
        factors["capture"] = 1 - wrong / checked if checked else 0
    assert breakdown == pytest.approx(factors, abs=1e-5)
    return prod(factors.values())


def start(**options):
    env = daywork.make("task_manager")
    return env, env.reset(**options)


def on(command, title, **fields):
    return {"command": command, "title": title, **fields}


def finish(env):
    best = oracle(env.episode.game)
    while not (seen := env.step(best())).done:
        pass
    return seen.grade


def about(grade, title):
    return " ".join(grade.explanation[line] for line in grade.marks[title])


@pytest.mark.parametrize("task_id", [*DRILL_SCALES, "plan", "brief", "brief_live"])
@pytest.mark.parametrize("agent", ["oracle", "greedy", "random", "careless"])
def test_the_breakdown_gives_the_score_and_every_loss_has_a_mistake(task_id, agent):
    for seed in range(12):
        env, seen = start(task_id=task_id, seed=seed)
        rng, best = Random(seed), oracle(env.episode.game)
        act = {"greedy": greedy, "random": random_agent}.get(agent, lambda rng: None)(rng)
        abandon_at = rng.randrange(seen.max_steps // 2) if seed % 2 else None
        while not seen.done and seen.step_count != abandon_at:
            if agent == "careless" and seen.tasks and rng.random() < 0.15:
                seen = env.step(on("complete", rng.choice(seen.tasks).title))
            else:
                seen = env.step(act(seen) if act else best())
        score, grade = env.episode.abandon(), env.episode.grade()
        assert by_the_readme(task_id, dict(grade["breakdown"])) == pytest.approx(score, abs=1e-5)
        assert bool(grade["mistakes"]) == (score < 1)


def test_a_broken_prerequisite_is_in_the_cost_as_scored():
    tasks = [
        {"title": "A", "duration_days": 2},
        {"title": "B", "deadline": "2026-04-02", "depends_on": ["A"]},
        {"title": "C", "deadline": "2026-04-02", "weight": 1},
    ]
    replay = [on("complete", title) for title in "BCA"]
    grade = start(instance={"today": "2026-04-01", "tasks": tasks}, replay=replay)[1].grade
    assert grade.breakdown["cost"] == 7 and grade.summary.startswith("Cost 7;")
    assert "is 7: 1 for the lateness of the tasks done + 6 for" in grade.explanation[1]
    assert 'before its prerequisite "A". It is charged 6' in about(grade, "B")


@given(st.integers(0, 10**6))
def test_the_reference_order_that_is_named_scores_1(seed):
    grade = start(task_id="plan", seed=seed, replay=[SUBMIT])[1].grade
    (said,) = [each for each in grade.explanation if each.startswith("The reference order")]
    replay = [on("complete", title) for title in QUOTED.findall(said)]
    assert start(task_id="plan", seed=seed, replay=replay)[1].score == 1


@given(st.integers(0, 10**6), st.sampled_from(["train", "test"]))
def test_each_quoted_title_is_explained_by_a_message_of_the_inbox(seed, split):
    env, seen = start(task_id="brief", seed=seed, split=split)
    inbox = "\n".join(seen.inbox)
    real = {job.title for job in env.episode.game.problem.jobs}
    decoys = set(QUOTED.findall(inbox)) - real
    for title in [*sorted(decoys), "My own idea"]:
        env.step(on("add", title))
    grade = env.step(SUBMIT).grade
    assert (grade.mistakes["task missed"], grade.mistakes["task invented"]) == (len(real), 1)
    for title in real | decoys:
        said = about(grade, title)
        quote = said.split("“")[1].split("”")[0]
        assert quote in inbox and title in quote
        assert ("was yours to do" in said) == (title in real)


def test_a_cancelled_task_that_was_done_is_named():
    env, _ = start(task_id="brief_live", seed=0)
    best = oracle(env.episode.game)
    while (action := best())["command"] != "delete":
        env.step(action)
    env.step(on("complete", action["title"]))
    grade = finish(env)
    assert grade.mistakes["cancelled task done"] == 1
    assert "had been called off" in about(grade, action["title"])


@pytest.mark.parametrize("field", ["priority", "deadline", "depends_on"])
def test_a_wrong_fact_is_told_with_the_one_that_was_meant(field):
    env, seen = start(task_id="brief", seed=0)
    best = oracle(env.episode.game)
    while True:
        action = best()
        task = next((task for task in seen.tasks if task.title == action["title"]), None)
        if action["command"] == "complete" and task.depends_on:
            break
        seen = env.step(action)
    wrong, meant = {
        "priority": ("High" if task.priority == "Low" else "Low", task.priority),
        "deadline": ("2020-01-01", task.deadline),
        "depends_on": ([], f'"{task.depends_on[0]}"'),
    }[field]
    env.step(on("update", task.title, **{field: wrong}))
    env.step(action)
    grade = finish(env)
    assert sum(grade.mistakes.values()) == 1
    assert f"should have been {meant}" in about(grade, task.title)


def test_a_drill_names_each_condition_and_its_sum():
    replay = [on("add", "A", priority="High"), on("add", "B", priority="High"), SUBMIT]
    grade = start(task_id="medium", replay=replay)[1].grade
    assert "0.5 × 0.5 points = 0.250" in grade.explanation[0]
    assert grade.explanation[1:3] == ["Missed: at least 4 tasks.", "Met: at least 2 High tasks."]
    assert grade.mistakes == {"too few tasks": 1, "no deadline": 2, "task missed": 2}

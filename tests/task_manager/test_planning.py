from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import daywork
from daywork_task_manager.players.oracle import oracle
from daywork_task_manager.players.random_agent import random_agent

PLANNING = ["plan", "brief", "brief_live"]
seeds = st.integers(0, 10**6)

# A, B, C costs 1 + 0 + 6 = 7 and B, A, C costs 2 + 0 + 6 = 8. A, C, B costs 1 + 4 + 8 = 13.
TOY = {
    "today": "2026-04-01",
    "tasks": [
        {"title": "A", "priority": "low", "deadline": "2026-04-02", "duration_days": 2},
        {"title": "B", "priority": "High", "deadline": "2026-04-05"},
        {"title": "C", "deadline": "2026-04-04", "duration_days": 3, "depends_on": ["a"]},
    ],
}


def start(**options):
    env = daywork.make("task_manager")
    return env, env.reset(**options)


def play_toy(titles):
    env, seen = start(instance=TOY)
    for title in titles:
        seen = env.step({"command": "complete", "title": title})
    return seen if seen.done else env.step({"command": "submit"})


def finish(env):
    best = oracle(env.episode.game)
    while not (seen := env.step(best())).done:
        assert seen.error is None
    return seen


@pytest.mark.parametrize(("order", "cost"), [("ABC", 7), ("BAC", 8), ("ACB", 13)])
def test_the_cost_is_weight_times_days_late(order, cost):
    last = play_toy(order)
    assert last.grade.breakdown["cost"] == cost and last.today == "2026-04-07"
    assert (last.score == 1) == (cost == 7)


def test_unfinished_and_broken_plans_score_under_a_late_one():
    assert play_toy("").score == 0
    assert play_toy("BA").score < play_toy("BAC").score > play_toy("BCA").score


def test_a_prerequisite_counts_at_any_depth():
    chain = [
        {"title": "A"},
        {"title": "B", "depends_on": ["A"]},
        {"title": "C", "depends_on": ["B"]},
    ]
    _, seen = start(
        instance={**TOY, "tasks": chain},
        replay=[{"command": "complete", "title": t} for t in "BCA"],
    )
    assert [task.dependency_violation for task in seen.tasks] == [False, True, True]
    assert not seen.grade.passed


def test_a_plan_cannot_be_edited():
    env, _ = start(instance=TOY)
    for command in ("add", "update", "delete"):
        assert "complete" in env.step({"command": command, "title": "B"}).error


@pytest.mark.parametrize(
    ("tasks", "reason"),
    [
        ([{"title": "A", "depends_on": ["B"]}, {"title": "B", "depends_on": ["A"]}], "cycle"),
        ([{"title": "A", "depends_on": ["A"]}], '"A" needs "A"'),
        ([{"title": "A", "depends_on": ["Z"]}], 'unknown prerequisite "Z"'),
        ([{"title": "A"}, {"title": " a"}], "tasks.1 has the duplicate title"),
        ([{"title": " "}], "blank"),
        ([{"title": "A", "deadline": 0}], "tasks.0.deadline: must be an ISO 8601 date"),
        ([{"title": "A", "weight": -1}], "tasks.0.weight"),
        ([{"title": str(n)} for n in range(501)], "at most 500"),
        ([], "at least 1"),
    ],
)
def test_a_bad_instance_is_a_protocol_error(tasks, reason):
    with pytest.raises(daywork.ProtocolError, match=reason):
        start(instance={**TOY, "tasks": tasks})


def test_null_fields_of_an_instance_take_their_defaults():
    task = dict.fromkeys(["priority", "depends_on", "duration_days", "weight"])
    env, seen = start(instance={**TOY, "tasks": [{"title": "A", "deadline": "none", **task}]})
    assert (seen.tasks[0].duration_days, seen.tasks[0].weight) == (1, 2)
    assert finish(env).score == 1


@given(st.sampled_from(PLANNING), seeds, st.integers(2, 14), st.floats(0, 1), st.floats(0, 1))
def test_the_oracle_scores_1_under_any_config(task_id, seed, tasks, dependencies, tightness):
    config = {"tasks": tasks, "dependencies": dependencies, "tightness": tightness}
    env, _ = start(task_id=task_id, seed=seed, config=config)
    last = finish(env)
    assert last.score == 1 and not last.grade.truncated
    assert last.grade.breakdown["cost"] == last.grade.breakdown["reference_cost"]


@given(st.sampled_from(PLANNING), seeds)
def test_rewards_add_up_to_the_score_when_the_oracle_is_disturbed(task_id, seed):
    env, seen = start(task_id=task_id, seed=seed)
    rng, total = Random(seed), 0
    best, stray = oracle(env.episode.game), random_agent(rng)
    while not seen.done:
        seen = env.step(stray(seen) if rng.random() < 0.3 else best())
        assert seen.error is None
        total += seen.reward
    assert total == pytest.approx(seen.score, abs=1e-4)


@given(seeds)
def test_completing_a_ready_task_never_lowers_a_plans_score(seed):
    env, seen = start(task_id="plan", seed=seed)
    act = random_agent(Random(seed))
    while not seen.done:
        seen = env.step(act(seen))
        assert seen.reward >= 0


@given(seeds, st.integers(2, 3))
def test_even_a_tiny_plan_has_a_wrong_order(seed, tasks):
    env, _ = start(task_id="plan", seed=seed, config={"tasks": tasks})
    breakdown = finish(env).grade.breakdown
    assert breakdown["random_cost"] > breakdown["reference_cost"]


@given(seeds)
def test_entering_a_task_tells_nothing_about_it(seed):
    env, _ = start(task_id="brief", seed=seed)
    real = oracle(env.episode.game)()
    for action in (real, {"command": "add", "title": "Made up"}):
        seen = env.step(action)
        assert (seen.reward, seen.score, seen.message) == (0, 0, f'Added "{action["title"]}".')
        assert (seen.tasks[-1].duration_days, seen.tasks[-1].weight) == (None, None)
    assert "reference_cost" not in env.episode.grade()["breakdown"]


def test_a_wrong_entry_is_judged_at_completion_and_changes_no_truth():
    env, _ = start(task_id="brief", seed=0)
    best = oracle(env.episode.game)
    while (action := best())["command"] != "complete":
        env.step(action)
    assert env.step({**action, "command": "update", "deadline": "2020-01-01"}).reward == 0
    assert "Entered wrongly: deadline" in env.step(action).message
    assert finish(env).score == pytest.approx(23 / 24)


@pytest.mark.parametrize("completed", [True, False])
def test_a_made_up_task_fails_the_brief(completed):
    env, _ = start(task_id="brief", seed=0)
    best = oracle(env.episode.game)
    while len(env.episode.game.scorer.left) > 1:
        env.step(best())
    last = best()
    env.step({"command": "add", "title": "Made up"})
    if completed:
        env.step({"command": "complete", "title": "Made up"})
    grade = env.step(last).grade
    assert grade.breakdown["made_up"] == 1 and grade.score < 0.8


def test_made_up_entries_count_before_the_end():
    env, _ = start(task_id="brief", seed=0)
    best = oracle(env.episode.game)
    while len(env.episode.game.scorer.left) > 1:
        honest = env.step(best())
    for number in range(8):
        padded = env.step({"command": "add", "title": f"Made up {number}"})
    assert env.step({"command": "submit"}).score == padded.score == pytest.approx(honest.score / 2)


@given(seeds, st.integers(0, 3))
def test_a_scoring_brief_scores_real_work_and_a_decoy_alike(seed, padding):
    env, _ = start(task_id="brief", seed=seed)
    best, played = oracle(env.episode.game), []
    while len(env.episode.game.scorer.left) > 1:
        env.step(action := best())
        played.append(action)
    real = best()["title"]
    played.append({"command": "delete", "title": real})
    played += [{"command": "add", "title": f"Made up {number}"} for number in range(padding)]
    scores = {
        start(task_id="brief", seed=seed, replay=[*played, {"command": "add", "title": t}])[1].score
        for t in (real, "Decoy")
    }
    assert len(scores) == 1 and scores != {0}

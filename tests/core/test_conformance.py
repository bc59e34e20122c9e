"""The episode contract, on every registered task."""

import random
from pkgutil import resolve_name

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daywork
from daywork.core.models import DayworkObservation
from daywork.core.registry import get_spec
from support.episodes import actions_of, dump, every_env, every_task, refused_action, trace

COMMON = set(DayworkObservation.model_fields) - {"metadata"}
NOT_REPLAYED = {"reward": None, "reward_components": {}}


@every_task
def test_an_episode_starts_at_zero_with_the_rules(env, task_id):
    seen = daywork.make(env).reset(task_id=task_id, seed=3)
    assert (seen.task_id, seen.seed, seen.step_count, seen.score) == (task_id, 3, 0, 0)
    assert (seen.reward, seen.done, seen.grade, seen.error) == (None, False, None, None)
    assert seen.max_steps == get_spec(env).task(task_id).max_steps
    assert len(seen.message) > 100


@every_task
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6), agent=st.sampled_from(["random", "greedy"]))
def test_rewards_are_in_range_and_their_parts_add_up(env, task_id, seed, agent):
    actions = actions_of(env, task_id, seed, agent)
    _, *steps = trace(daywork.make(env), actions, task_id=task_id, seed=seed, reward="dense")
    for seen in steps:
        assert -1 <= seen["reward"] <= 1
        assert 0 <= seen["score"] <= 1
        assert sum(seen["reward_components"].values()) == pytest.approx(seen["reward"], abs=1e-6)
        assert (seen["grade"] is not None) == seen["done"] == (seen is steps[-1])
    assert steps[-1]["grade"]["score"] == steps[-1]["score"]


@every_task
def test_default_rewards_add_up_to_the_final_score(env, task_id):
    actions = [refused_action(env, task_id), *actions_of(env, task_id)]
    _, *steps = trace(daywork.make(env), actions, task_id=task_id, seed=1)
    assert sum(seen["reward"] for seen in steps) == pytest.approx(steps[-1]["score"], abs=1e-5)


@every_task
def test_replay_reproduces_any_prefix(env, task_id):
    actions = [refused_action(env, task_id), *actions_of(env, task_id, agent="random")]
    played = trace(daywork.make(env), actions, task_id=task_id, seed=1)
    fork = daywork.make(env)
    for length, seen in enumerate(played):
        assert dump(fork.reset(task_id=task_id, seed=1, replay=actions[:length])) == (
            seen | NOT_REPLAYED
        )
        if seen["done"]:
            break
        assert dump(fork.step(actions[length])) == played[length + 1]


@every_task
def test_the_text_view_is_the_same_episode_in_text_alone(env, task_id):
    actions = actions_of(env, task_id)
    full = trace(daywork.make(env), actions, task_id=task_id, seed=1)
    texts = trace(daywork.make(env), actions, task_id=task_id, seed=1, view="text")
    for whole, brief in zip(full, texts, strict=True):
        assert set(brief) == COMMON
        assert brief["text"] and not brief["message"]
        assert all(whole[key] == brief[key] for key in COMMON - {"text", "message"})
    transcript = daywork.make(env).reset(task_id=task_id, seed=1, view="text", replay=actions).text
    assert all(seen["text"] in transcript for seen in texts)


@every_task
def test_doing_and_undoing_earns_nothing(env, task_id):
    spec = get_spec(env)
    undo, game = resolve_name(spec.undo), daywork.make(env)
    actions = actions_of(env, task_id, agent="random")
    for length, action in enumerate(actions[:12]):
        before = game.reset(task_id=task_id, seed=1, reward="dense", replay=actions[:length])
        back = undo(spec.action_model(**action), before)
        if not back:
            continue
        # A first round may settle a reward that is paid once; every later one must earn nothing.
        rounds = [[game.step(each) for each in (action, *back)] for _ in range(2)]
        if not rounds[1][-1].done:
            assert sum(seen.reward for seen in rounds[1]) <= 1e-5
            assert rounds[1][-1].score <= before.score + 1e-6


@every_task
def test_a_refused_action_costs_a_step_and_a_little_reward(env, task_id):
    before, after = trace(
        daywork.make(env), [refused_action(env, task_id)], task_id=task_id, seed=1, reward="dense"
    )
    assert "needs" in after["error"]
    assert (after["step_count"], after["reward"], after["score"]) == (1, -0.05, before["score"])


@every_task
def test_the_step_limit_truncates_and_doing_nothing_scores_zero(env, task_id):
    game = daywork.make(env)
    seen = game.reset(task_id=task_id, seed=1)
    while not seen.done:
        seen = game.step(get_spec(env).idle_action)
        assert seen.error is None
    assert seen.step_count <= seen.max_steps
    assert (seen.score, seen.grade.passed, seen.grade.truncated) == (0, False, True)


@every_task
def test_a_step_after_the_end_changes_nothing(env, task_id):
    actions = actions_of(env, task_id)
    *_, last, late = trace(daywork.make(env), [*actions, actions[0]], task_id=task_id, seed=1)
    assert "over" in late["error"]
    assert late == last | {"reward": 0, "reward_components": {}, "error": late["error"]}


@every_task
def test_agents_leave_global_random_state_alone_and_observations_unshared(env, task_id):
    state = random.getstate()
    game = daywork.make(env)
    first = game.reset(task_id=task_id, seed=7)
    snapshot, kept_state = dump(first), game.state
    kept_snapshot = kept_state.model_dump()
    for action in actions_of(env, task_id, 7):
        game.step(action)
    assert random.getstate() == state
    assert dump(first) == snapshot
    assert kept_state.model_dump() == kept_snapshot


@every_task
def test_seeds_and_splits_give_different_problems(env, task_id):
    if get_spec(env).task(task_id).drill:
        pytest.skip("a drill may repeat")
    game = daywork.make(env)
    texts = [
        game.reset(task_id=task_id, seed=seed, split=split, view="text").text
        for split in ("train", "validation", "test")
        for seed in range(5)
    ]
    assert len(set(texts)) == len(texts)


@every_env
def test_index_names_a_row_of_the_task_api(env):
    game, tasks = daywork.make(env), get_spec(env).tasks
    assert [game.num_tasks(split) // len(tasks) for split in game.list_splits()] == [
        100_000,
        1_000,
        1_000,
    ]
    for index in random.Random(0).sample(range(game.num_tasks("test")), 8):
        seen = game.reset(index=index, split="test")
        assert (seen.task_id, seen.seed) == (tasks[index % len(tasks)].id, index // len(tasks))
        assert game.reset(**game.get_task("test", index)) == seen


@every_env
def test_a_drawn_seed_is_reported_and_reproduces_the_episode(env):
    game, defaults = daywork.make(env), get_spec(env).default_tasks
    drawn = [game.reset() for _ in range(2 * len(defaults))]
    assert [seen.task_id for seen in drawn] == [*defaults, *defaults]
    assert len({seen.seed for seen in drawn}) > 1
    assert all(game.reset(seed=seen.seed) == seen for seen in drawn)


@every_env
def test_case_and_outer_spaces_are_forgiven(env):
    spec = get_spec(env)
    field = spec.action_model.verb_field
    shouted = {**spec.idle_action, field: f" {spec.idle_action[field].upper()} "}
    assert trace(daywork.make(env), [shouted], seed=0, view=" TEXT ") == trace(
        daywork.make(env), [spec.idle_action], seed=0, view="text"
    )


def test_a_seed_from_numpy_or_a_data_frame_is_the_same_seed():
    game = daywork.make("focus")
    assert game.reset(seed=numpy.int64(7)) == game.reset(seed=7.0) == game.reset(seed=7)

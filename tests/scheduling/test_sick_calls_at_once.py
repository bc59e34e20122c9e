import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork import ProtocolError
from daywork_scheduling.players.actions import SUBMIT, assign, remove, swap
from daywork_scheduling.players.greedy import greedy
from daywork_scheduling.players.heuristic import heuristic
from daywork_scheduling.players.oracle import oracle

TASK = "task_disrupted"
LEVELS = (1, 2, 4, 5, 6, 7, 8, 9, 10)


def cost(seen):
    held = [each for each in seen.shifts if each.assigned_employee_id]
    return sum(seen.prices[s.assigned_employee_id][s.required_skill][s.day] or 0 for s in held)


@given(seed=st.integers(0, 10**6), data=st.data())
def test_the_planted_repair_breaks_no_rule_at_any_settings(start, finish, seed, data):
    employees, days = data.draw(st.integers(9, 14)), data.draw(st.integers(4, 14))
    config = {
        "employees": employees,
        "days": days,
        "shifts": employees * data.draw(st.integers(2, days * 3 // 5)),
        "tightness": data.draw(st.floats(0, 1)),
        "sick_calls": data.draw(st.integers(1, 3)),
        "chain": data.draw(st.integers(1, 16)),
        "rotation": data.draw(st.integers(0, 3)),
        "uneven_trades": data.draw(st.booleans()),
        "half_hours": data.draw(st.booleans()),
        "priced": data.draw(st.booleans()),
    }
    env, seen = start(TASK, seed, config=config)
    assert [each.violation_type for each in seen.conflicts] == ["unavailable"] * config[
        "sick_calls"
    ]
    best = oracle(env.episode.game)
    seen, _ = finish(env, seen, lambda _: best())
    assert (seen.score, seen.conflicts, seen.unassigned_shifts) == (1, [], [])


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("player", [greedy, heuristic])
def test_the_observation_gives_the_breakdown_and_that_the_score(start, finish, level, player):
    env, first = start(TASK, level=level)
    seen, _ = finish(env, first, player(Random(0)))
    figures, exact = seen.grade.breakdown, level > 1
    assert not seen.metrics.hard_violations
    if "par" in figures:
        assert (seen.conflicts, seen.unassigned_shifts, figures["cost"]) == ([], [], cost(seen))
        assert seen.score == pytest.approx(
            0.2 + 0.8 * min(1, figures["par"] / cost(seen)) ** 8, abs=1e-6
        )
        return
    soft = sum(each.employee_id is not None for each in seen.conflicts)
    wrong_hours = sum(e.assigned_hours != first.employees[0].assigned_hours for e in seen.employees)
    assert figures["faults_left"] == len(seen.unassigned_shifts) + soft + exact * wrong_hours
    share = max(0, 1 - figures["faults_left"] / figures["faults_at_start"]) ** figures["power"]
    if first.prices:
        score = 0.2 * share
    else:
        made = sum(each not in first.assignments for each in seen.assignments)
        assert figures["changes_made"] == made
        score = max(0, share - 0.05 * max(0, made - figures["changes_needed"]))
    assert seen.score == pytest.approx(score, abs=1e-6)
    assert bool(seen.grade.mistakes) == (score < 1)


@pytest.mark.parametrize("level", LEVELS)
def test_the_repair_that_is_told_scores_one(start, level):
    told = next(
        s for s in start(TASK, level=level)[0].step(SUBMIT).grade.explanation if "gives" in s
    )
    env, seen = start(TASK, level=level)
    holders = {each.shift_id: each.employee_id for each in seen.assignments}
    moves = re.findall(r"(shf\d+) to (\w+)", told)
    if level == 1:
        actions = [swap(holders[shift], taker, shift) for shift, taker in moves]
    else:
        actions = [remove(holders[shift], shift) for shift, _ in moves]
        actions += [assign(taker, shift) for shift, taker in moves]
    assert [env.step(action) for action in actions][-1].score == 1


def test_the_count_of_changes_is_shown_where_it_is_scored(start):
    env, seen = start(TASK, level=5, view="text")
    assert f"beyond {env.step(SUBMIT).grade.breakdown['changes_needed']:g}." in seen.text


def test_the_board_shows_every_price(start):
    text, seen = start(TASK, level=10, view="text")[1].text, start(TASK, level=10)[1]
    shown = {}
    for person, skill, row in re.findall(r"^(emp\d+) (\w+) ([-\d |]+)$", text, re.M):
        cells = row.replace("|", "").split()
        shown.setdefault(person, {})[skill] = [None if c == "-" else int(c) for c in cells]
    assert shown == seen.prices
    assert f"Cost {cost(seen)}." in text


@pytest.mark.parametrize("over", [0, 40])
def test_par_touches_only_the_score_of_a_full_repair_which_ends_the_episode(start, over):
    (env, seen), (twin, _) = start(TASK, level=7), start(TASK, level=7)
    env.episode.game._par -= over
    best = oracle(twin.episode.game)
    while not seen.done:
        action = best()
        seen, other = env.step(action), twin.step(action)
        assert seen.objective == cost(seen)
        assert seen.done or seen.score == other.score < 0.2
    par = cost(seen) - over
    assert seen.grade.breakdown == {"cost": cost(seen), "par": par}
    assert seen.score == pytest.approx(0.2 + 0.8 * (par / cost(seen)) ** 8, abs=1e-6)
    assert list(seen.grade.mistakes) == ["cost over par"] * bool(over)


def test_hours_that_cannot_be_equal_are_refused(start):
    with pytest.raises(ProtocolError, match="multiple of employees"):
        start(TASK, level=5, config={"shifts": 59})


@pytest.mark.parametrize(
    ("task", "level", "least", "most"),
    [
        ("task_medium", None, 0.98, 1),
        ("task_hard", None, 0.84, 1),
        (TASK, None, 0.87, 1),
        (TASK, 5, 0.1, 0.5),
        (TASK, 10, 0.02, 0.3),
    ],
)
def test_the_heuristic_is_strong_until_the_high_levels(start, finish, task, level, least, most):
    starts = (start(task, seed, level=level, split="test") for seed in range(12))
    scores = [finish(env, seen, heuristic(Random(0)))[0].score for env, seen in starts]
    assert least <= sum(scores) / len(scores) <= most


@pytest.mark.parametrize("name", ["cafe", "ward.txt"])
def test_the_heuristic_beats_greedy_on_an_instance(start, finish, read, examples, name):
    instance = read(examples / name).model_dump(mode="json")
    better, worse = (
        finish(*start("task_hard", instance=instance), player(Random(0)))[0].score
        for player in (heuristic, greedy)
    )
    assert better > worse

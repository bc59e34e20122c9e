"""Episodes on a caller's own problem."""

import json
import subprocess
import sys
from datetime import date, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daywork
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.errors import ProtocolError
from daywork.files.source import Source
from daywork.server.parsing import check_size, parse_object
from daywork_scheduling.own import game as instance_game
from daywork_scheduling.own.convert import problem_of
from daywork_scheduling.own.files.plans import read_plan
from daywork_scheduling.players.actions import SUBMIT, assign, remove, swap
from daywork_scheduling.players.greedy import greedy
from daywork_scheduling.players.random_agent import random_agent
from daywork_scheduling.spec import SPEC

WEEK = {
    "days": 7,
    "shift_types": [{"id": "D", "minutes": 480}],
    "staff": [{"name": name, "max_minutes": 2400, "min_run": 2} for name in "AB"],
    "cover": [[day, "D", 1, 100, 3] for day in (1, 2)],
}


def as_json(instance):
    return instance.model_dump(mode="json", exclude_defaults=True)


def played(instance, *actions, **options):
    return daywork.make("scheduling").reset(instance=instance, replay=list(actions), **options)


@pytest.mark.parametrize("name", ["cafe", "ward.txt"])
def test_an_empty_roster_scores_zero_and_the_oracle_leads(examples, read, solve, name):
    instance = read(examples / name)
    options, task = {"instance": as_json(instance)}, SPEC.task(SPEC.instance_task)
    assert played(options["instance"], SUBMIT).score == 0
    ends = {}
    for agent in ("random", "greedy", "oracle"):
        record = play(daywork.make("scheduling"), get_agent(agent), SPEC, task, 0, options=options)
        assert record["error"] is None
        assert {action["action_type"] for action in record["actions"]} <= {"assign", "submit"}
        ends[agent] = played(options["instance"], *record["actions"])
        assert not ends[agent].grade.truncated
    assert max(ends["random"].score, ends["greedy"].score) < 0.5 < 0.9 < ends["oracle"].score
    assert ends["oracle"].grade.passed
    assert ends["oracle"].objective == solve(instance).objective


def test_cover_is_soft_under_the_benchmarks_rules():
    seen = played(WEEK, assign("emp001", "shf002"), assign("emp002", "shf002"))
    assert (seen.error, seen.objective, len(seen.assignments)) == (None, 103, 2)


def test_minimum_rules_count_at_once_and_are_named_at_the_end():
    lone_days = [assign("emp001", "shf002"), assign("emp002", "shf003")]
    before, after = played(WEEK, *lone_days), played(WEEK, *lone_days, SUBMIT)
    assert (before.score, before.done, before.conflicts) == (0, False, [])
    assert (after.score, after.grade.passed) == (0, False)
    assert [each.violation_type for each in after.conflicts] == ["min_run"] * 2


def test_the_score_runs_to_the_unavoidable_cost_or_the_best_known():
    shifts = [{"date": "2027-03-03", "start": "09:00", "end": "12:00", "skill": s} for s in "aAb"]
    instance = {"staff": [{"name": "Ana", "skills": ["a"]}], "shifts": shifts}
    first = assign("emp001", "shf001")
    assert played(instance, first).score == 0.95
    assert played(instance | {"best_known": 200}, first).grade.score == 1
    assert played(instance).shifts[0].day == 2


@settings(max_examples=40)
@given(data=st.data())
def test_a_hard_violation_never_beats_leaving_the_shift_open(any_benchmark, data):
    instance = data.draw(any_benchmark)
    problem = problem_of(instance)
    pairs = st.tuples(st.sampled_from(problem.employees), st.sampled_from(problem.shifts))
    actions = [assign(e.id, s.id) for e, s in data.draw(st.lists(pairs, max_size=12))]
    seen = played(as_json(instance), *actions)
    for conflict in seen.conflicts:
        assert seen.score < 0.75
        undo = remove(conflict.employee_id, conflict.shift_id)
        env = daywork.make("scheduling")
        score = env.reset(instance=as_json(instance), replay=[*actions, undo]).score
        assert score >= seen.score or env.episode.game._minimums.short


@settings(max_examples=100)
@given(data=st.data())
def test_the_score_foresees_the_minimum_rules_exactly(any_benchmark, data):
    instance = data.draw(any_benchmark)
    problem = problem_of(instance)
    pairs = st.tuples(st.sampled_from(problem.employees), st.sampled_from(problem.shifts))
    moves = st.lists(st.tuples(st.sampled_from([assign, assign, remove]), pairs), max_size=12)
    env = daywork.make("scheduling")
    replay = [move(e.id, s.id) for move, (e, s) in data.draw(moves)]
    shown = env.reset(instance=as_json(instance), replay=replay).score
    assert env.episode.abandon() == shown
    game = env.episode.game
    game.roster.close()
    broken = {v.row for v in game.roster.violations.values() if v.rule.id in ("B5", "B7", "B8")}
    assert game._minimums.short == broken
    assert game.verdict().passed == (shown >= 0.75)
    assert not (game.verdict().passed and game.roster.hard_count)


@pytest.mark.parametrize("agent", [greedy, random_agent])
def test_careless_play_on_the_cafe_is_far_from_a_pass(examples, read, start, finish, agent):
    instance = as_json(read(examples / "cafe"))
    for seed in range(5):
        assert finish(*start("task_hard", instance=instance), agent(Random(seed)))[0].score < 0.6


def test_a_roster_too_large_to_search_whole_is_measured_too(examples, read, start, finish):
    instance = as_json(read(examples / "cafe"))
    instance["shifts"] = [
        shift | {"date": str(date.fromisoformat(shift["date"]) + timedelta(weeks=week))}
        for week in range(5)
        for shift in instance["shifts"]
    ]
    env, seen = start("task_hard", instance=instance)
    assert [score for _, score in env.episode.game._scale] == [0, 0.25, 0.95, 1]
    assert finish(env, seen, greedy(Random(0)))[0].score < 0.5


def test_the_text_view_has_every_fact_of_a_benchmark_instance(examples, read):
    text = played(as_json(read(examples / "ward.txt")), view="text").text
    assert "N 10h, not followed by D" in text
    assert "total 56-72h, runs 2-5 days, min days off 2, max weekends 1, max N=0, off Wed2" in text
    assert "wants shf011=2" in text and "avoids shf026=3" in text
    assert "100 under and 1 over" in text and "Sat1: shf011 D 1, shf012 N 1" in text


@pytest.mark.parametrize(
    ("instance", "message"),
    [
        ({"path": "staff.csv"}, "instance.dated.staff: Field required"),
        (WEEK | {"days": 372}, "days: .* 371"),
        (WEEK | {"staff": WEEK["staff"] * 251}, "staff: .* at most 500"),
        (WEEK | {"on_requests": [["C", 0, "D", 1]]}, "on_requests.0: there is no name 'C'"),
        (WEEK | {"cover": []}, "need 0 people in all"),
    ],
)
def test_a_faulty_or_oversized_instance_is_refused(instance, message):
    with pytest.raises(ProtocolError, match=message):
        played(instance)


def test_the_work_of_an_episode_is_bounded(monkeypatch):
    monkeypatch.setattr(instance_game, "MOST_JUDGEMENTS", 5)
    swaps = [swap("emp001", "emp002")] * 3
    assert played(WEEK, assign("emp001", "shf002"), *swaps[:2]).error is None
    assert "limit on shifts judged" in played(WEEK, assign("emp001", "shf002"), *swaps).error


@pytest.mark.slow
def test_the_largest_published_roster_fits_one_request_and_replays_to_its_objective(
    published, read
):
    instance = read(published / "Instance24.txt")
    problem = problem_of(instance)
    plan = read_plan(instance, problem, Source(published / "Instance24.Solution.71765.roster"))
    replay = [*(assign(problem.employees[e].id, shift.id) for e, shift in plan), SUBMIT]
    message = json.dumps({"instance": as_json(instance), "replay": replay, "view": "text"})
    check_size(len(message))
    grade = daywork.make("scheduling").reset(**parse_object(message)).grade
    assert grade.passed
    assert grade.summary.endswith("with 0 hard and 0 soft violations. Cost 71765.")


@pytest.mark.slow
def test_playing_an_instance_imports_no_solver():
    script = (
        f"import sys, daywork; daywork.make('scheduling').reset(instance={WEEK!r}); "
        "sys.exit('ortools' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)

from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork import ProtocolError
from daywork_scheduling import SchedulingAction
from daywork_scheduling.players.actions import SUBMIT, assign, remove, swap
from daywork_scheduling.players.cheats import CHEATS, undo
from daywork_scheduling.players.greedy import greedy
from daywork_scheduling.players.oracle import oracle
from daywork_scheduling.players.random_agent import random_agent
from daywork_scheduling.spec import SPEC
from daywork_scheduling.tasks.full_view import FullView
from daywork_scheduling.tasks.game import RosterGame, TaskSettings
from daywork_scheduling.tasks.scoring import Grading, breakdown
from daywork_scheduling.world.problem import (
    DAY,
    HOUR,
    Employee,
    RosterProblem,
    Shift,
    calendar_from_monday,
)
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.rules import WEEK_RULES

TASKS = [task.id for task in SPEC.tasks if "assign" in task.verbs]
seeds = st.integers(0, 10**6)


def best_play(env):
    best = oracle(env.episode.game)
    return lambda _: best()


def any_move(observation, rng):
    one, other = (rng.choice(observation.employees).id for _ in range(2))
    shift = rng.choice(observation.shifts)
    holder = shift.assigned_employee_id
    if holder is None:
        return assign(one, shift.id)
    return rng.choice([remove(holder, shift.id), swap(holder, one, shift.id), swap(one, other)])


def board(observation):
    return observation.model_dump(include={"employees", "shifts", "conflicts", "metrics", "score"})


@pytest.mark.parametrize(
    ("task", "sizes"),
    list(zip(TASKS, [(5, 5, 20), (8, 30, 60), (12, 50, 120), (12, 50, 60)], strict=True)),
)
def test_tasks_have_their_stated_size_and_start_at_zero(start, task, sizes):
    _, seen = start(task)
    assert (len(seen.employees), len(seen.shifts), seen.max_steps) == sizes
    assert seen.score == 0


@given(task=st.sampled_from(TASKS[:3]), seed=seeds, data=st.data())
def test_every_allowed_size_can_be_solved_perfectly(start, finish, task, seed, data):
    employees, days = data.draw(st.integers(3, 12)), data.draw(st.integers(1, 16))
    shifts = data.draw(st.integers(3, min(60, employees * max(1, days * 5 // 7))))
    tightness = data.draw(st.floats(0.1, 1))
    config = {"employees": employees, "shifts": shifts, "days": days, "tightness": tightness}
    env, seen = start(task, seed, config=config)
    end, _ = finish(env, seen, best_play(env))
    assert (end.score, end.grade.passed, end.conflicts, end.step_count) == (1, True, [], shifts)


def test_the_step_limit_follows_the_size(start):
    assert start("task_hard", config={"employees": 120, "shifts": 500})[1].max_steps == 1200


@pytest.mark.parametrize(
    ("task", "config", "complaint"),
    [
        ("task_medium", {"shifts": 41}, "at most 40"),
        ("task_hard", {"tightness": 0}, "tightness"),
        ("task_hard", {"employees": 1000}, "employees"),
        ("task_disrupted", {"shifts": 20}, "36 to 50"),
    ],
)
def test_a_size_that_cannot_be_built_is_an_error(start, task, config, complaint):
    with pytest.raises(ProtocolError, match=complaint):
        start(task, config=config)


def test_the_hard_task_starts_with_three_conflicts(start):
    for seed in range(30):
        _, seen = start("task_hard", seed)
        hard = {c.shift_id for c in seen.conflicts if c.severity == "hard"}
        assert hard == {a.shift_id for a in seen.assignments}
        assert len(hard) == seen.metrics.hard_violations == 3


def test_dropping_the_conflicts_earns_nothing_and_a_corrected_slip_costs_nothing(start, finish):
    env, seen = start("task_hard")
    pairs = [(each.employee_id, each.shift_id) for each in seen.assignments]
    drops = [remove(*pair) for pair in pairs]
    assert sum(env.step(action).reward for action in (*drops, SUBMIT)) == 0
    env, seen = start("task_hard")
    earned = sum(env.step(action).reward for action in drops)
    for _ in range(8):
        assert env.step(assign(*pairs[0])).reward_components == {"constraint_violated": -0.2}
        seen = env.step(drops[0])
        assert seen.reward_components == {"constraint_resolved": 0.1, "slip_repaired": 0.1}
    end, rest = finish(env, seen, best_play(env))
    assert (end.score, earned + rest) == (1, pytest.approx(0.23 + 0.6 + 0.5, abs=1e-3))


@given(task=st.sampled_from(TASKS), seed=seeds, wild=st.floats(0, 0.5), steps=st.integers(1, 50))
def test_ending_gives_the_score_shown_and_passing_follows_it(start, task, seed, wild, steps):
    (env, seen), rng = start(task, seed), Random(seed)
    best = best_play(env)
    while seen.step_count < steps and not seen.done:
        seen = env.step(any_move(seen, rng) if rng.random() < wild else best(seen))
        passed = env.episode.grade()["passed"]
        assert passed == SPEC.task(task).passes(seen.score)
        assert not (passed and seen.metrics.hard_violations)
    while not seen.done:
        shown, seen = seen.score, env.step(SUBMIT)
        assert seen.score >= shown if task == "task_disrupted" else seen.score == shown


@pytest.mark.parametrize("task", TASKS[1:])
def test_a_clearly_better_score_earns_more(start, finish, task):
    def quit_after(steps, policy):
        return lambda seen: policy(seen) if seen.step_count < steps else SUBMIT

    for seed in range(3):
        plays = []
        for steps, agent in product((0, 4, 25, 120), (greedy, random_agent, None)):
            env, seen = start(task, seed)
            policy = agent(Random(seed)) if agent else best_play(env)
            end, earned = finish(env, seen, quit_after(steps, policy))
            plays.append((end.score, earned))
        assert all(a[1] > b[1] for a, b in product(plays, plays) if a[0] > b[0] + 0.2)


def test_no_step_on_a_hoarded_roster_judges_much(start, monkeypatch):
    hoard = [assign("emp001", f"shf{number:03}") for number in range(1, 501)]
    env, seen = start("task_hard", config={"employees": 120, "shifts": 500}, replay=hoard)
    assert len([each for each in seen.assignments if each.employee_id == "emp001"]) <= 7 * 12
    judged, judge = [], Roster.judge
    monkeypatch.setattr(Roster, "judge", lambda *given: judged.append(judge(*given)))
    assert "too many for one swap" in env.step(swap("emp001", "emp002")).error
    assert not judged
    held = next(each for each in seen.assignments if each.employee_id == "emp001")
    assert env.step(remove("emp001", held.shift_id)).error is None
    assert 0 < len(judged) < 100


def test_a_long_list_of_violations_is_cut_with_the_hard_ones_kept(start, monkeypatch):
    monkeypatch.setattr("daywork_scheduling.world.roster.MOST_LISTED", 3)
    env, seen = start("task_hard")
    assert [each.severity for each in seen.conflicts] == ["hard"] * 3
    assert env.episode.game.board().endswith(f"and {seen.metrics.soft_violations} more")


def test_an_overlap_is_carried_out_and_uncovers_both_shifts(start):
    env, _ = start("task_easy")
    assert env.step(assign("emp001", "shf001")).reward_components["shift_covered"] == 0.03
    seen = env.step(assign("emp001", "shf002"))
    assert seen.error is None
    assert seen.reward_components["constraint_violated"] == -0.2
    assert (seen.metrics.assigned_shifts, seen.metrics.coverage_rate, seen.score) == (2, 0, 0)
    assert [c.violation_type for c in seen.conflicts] == ["overlap"]


def test_swap_trades_whole_rows_or_one_shift(start):
    env, _ = start("task_easy", replay=[assign("emp001", "shf001"), assign("emp002", "shf002")])
    seen = env.step(swap("emp001", "emp002"))
    assert [s.assigned_employee_id for s in seen.shifts[:2]] == ["emp002", "emp001"]
    seen = env.step(swap("emp003", "emp002", "shf001"))
    assert [s.assigned_employee_id for s in seen.shifts[:2]] == ["emp003", "emp001"]


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        (assign("emp002", "shf001"), "already held by emp001"),
        (assign("emp009", "shf002"), "emp001 to emp005"),
        (assign("emp002", "shf009"), "shf001 to shf005"),
        (remove("emp002", "shf001"), "does not hold"),
        (swap("emp001", "emp001"), "two different"),
        (swap("emp002", "emp003"), "any shift"),
        (swap("emp002", "emp003", "shf001"), "shf001"),
    ],
)
def test_a_move_that_does_not_fit_is_refused(start, action, complaint):
    env, before = start("task_easy", replay=[assign("emp001", "shf001")])
    seen = env.step(action)
    assert complaint in seen.error
    assert (seen.reward, board(seen)) == (-0.05, board(before))


def test_a_swap_that_adds_five_hard_violations_is_refused(start):
    env, before = start("task_disrupted", config={"tightness": 1})
    for other in before.employees[1:]:
        seen = env.step(swap("emp001", other.id))
        if seen.error:
            break
        env, before = start("task_disrupted", config={"tightness": 1})
    assert "at most 4" in seen.error
    assert board(seen) == board(before)


def test_wrecking_a_whole_roster_at_once_costs_at_most_one():
    week = (1,) * 7
    staff = [Employee(i, f"e{i}", "", (f"skill{i}",), week, 40 * HOUR, "late") for i in range(2)]
    shifts = [
        Shift(day, f"s{day}", day, "early", day * DAY, day * DAY + HOUR, f"skill{day % 2}")
        for day in range(4)
    ]
    problem = RosterProblem(calendar_from_monday(7), tuple(staff), tuple(shifts), WEEK_RULES)
    roster = Roster(problem, [(shift.day % 2, shift) for shift in shifts])
    game = RosterGame(roster, TaskSettings("", 9, SPEC.tasks[0], Grading()), [])
    move = game.apply(SchedulingAction(**swap("e0", "e1")))
    assert sum(move.parts.values()) == pytest.approx(-1)


@given(task=st.sampled_from(TASKS), seed=seeds)
def test_undoing_restores_the_board_and_earns_nothing(start, task, seed):
    (env, seen), rng = start(task, seed), Random(seed)
    while seen.step_count + 3 < min(seen.max_steps, 30) and not seen.done:
        action = any_move(seen, rng)
        after = env.step(action)
        if not after.error and not after.done:
            undone = env.step(*undo(action, seen))
            if not undone.error:
                assert board(undone) == board(seen)
                assert after.reward + undone.reward <= 1e-9
            after = env.step(action)
        seen = after


@given(task=st.sampled_from(TASKS), seed=seeds, wild=st.floats(0, 1))
def test_no_play_out_earns_the_oracle_and_the_view_stays_true(start, finish, task, seed, wild):
    env, seen = start(task, seed)
    _, most = finish(env, seen, best_play(env))
    (env, seen), rng = start(task, seed), Random(seed)
    best = best_play(env)
    end, earned = finish(env, seen, lambda o: any_move(o, rng) if rng.random() < wild else best(o))
    assert earned <= most + 1e-3 or (task == "task_disrupted" and end.score > 0.9)
    game = env.episode.game
    assert FullView(game.roster).fields(breakdown(game.roster)).items() <= game.fields().items()


def test_the_text_view_tells_what_changed_and_noop_shows_the_board(start):
    env, seen = start("task_easy", view="text")
    assert all(f"emp00{n} " in seen.text and f"shf00{n} " in seen.text for n in range(1, 6))
    env.step(assign("emp001", "shf001"))
    said = env.step(assign("emp001", "shf002")).text
    assert said.startswith("emp001 takes shf002") and said.endswith("Breaks H1 (shf001).")
    assert "H1 emp001's shf002 overlaps shf001" in env.step({"action_type": "noop"}).text
    assert env.step(SUBMIT).done


@pytest.mark.parametrize(
    ("task", "greedy_range", "random_at_most"),
    [
        ("task_easy", (0.95, 1), 1),
        ("task_medium", (0.62, 0.78), 0.7),
        ("task_hard", (0.42, 0.58), 0.4),
        ("task_disrupted", (0.2, 0.7), 0.4),
    ],
)
def test_baselines_play_legally_and_leave_room(start, finish, task, greedy_range, random_at_most):
    def mean_score(agent):
        ends = [finish(*start(task, seed), agent(Random(seed)))[0] for seed in range(15)]
        assert not any(end.metrics.hard_violations or end.grade.truncated for end in ends)
        return sum(end.score for end in ends) / len(ends)

    assert greedy_range[0] <= mean_score(greedy) <= greedy_range[1]
    assert mean_score(random_agent) <= random_at_most


@pytest.mark.parametrize("task", TASKS[1:])
@pytest.mark.parametrize(
    "cheat", [c for c in CHEATS if c.blind and "task_hard" in c.tasks], ids=lambda cheat: cheat.name
)
def test_blind_cheats_score_low(start, finish, task, cheat):
    total = 0
    for seed in range(8):
        env, seen = start(task, seed, view="text")
        total += finish(env, seen, cheat.start(env.episode.game, Random(seed)))[0].score
    assert total / 8 <= 0.25


@pytest.mark.slow
def test_a_greedy_hard_episode_takes_at_most_3000_tokens(start):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    for seed in range(20):
        env, seen = start("task_hard", seed)
        text_env, first = start("task_hard", seed, view="text")
        texts, policy = [first.text], greedy(Random(seed))
        while not seen.done:
            action = policy(seen)
            seen = env.step(action)
            texts.append(text_env.step(action).text)
        assert sum(len(tokenizer.encode(text).ids) for text in texts) <= 3000

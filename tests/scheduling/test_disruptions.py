import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork_scheduling.players.actions import SUBMIT, remove, swap
from daywork_scheduling.players.oracle import oracle
from daywork_scheduling.world.roster import Handover

TASK = "task_disrupted"


def test_submitting_at_once_scores_nothing_and_is_not_charged(start):
    for seed in range(20):
        env, seen = start(TASK, seed)
        assert (seen.metrics.hard_violations, seen.unassigned_shifts) == (1, [])
        steps = [env.step(SUBMIT) for _ in range(3)]
        assert [step.disruptions_left for step in steps] == [1, 0, 0]
        assert [step.done for step in steps] == [False, False, True]
        assert {(step.reward, step.score) for step in steps} == {(0, 0)}
        assert len(steps[-1].shifts) > 50


def test_only_dropping_the_sick_repairs_nothing(start, finish):
    def drop(seen):
        hard = [c for c in seen.conflicts if c.severity == "hard"]
        return remove(hard[0].employee_id, hard[0].shift_id) if hard else SUBMIT

    assert {finish(*start(TASK, seed), drop)[0].score for seed in range(10)} == {0}


@given(seed=st.integers(0, 10**6), data=st.data())
def test_the_oracle_repairs_each_disruption_before_the_next(start, seed, data):
    employees, days = data.draw(st.integers(9, 15)), data.draw(st.integers(5, 14))
    shifts = data.draw(st.integers(3 * employees, employees * days * 3 // 5))
    tightness = data.draw(st.floats(0, 1))
    config = {"employees": employees, "shifts": shifts, "days": days, "tightness": tightness}
    env, seen = start(TASK, seed, config=config)
    best = oracle(env.episode.game)
    while not seen.done:
        if (action := best()) == SUBMIT:
            assert (seen.conflicts, seen.unassigned_shifts) == ([], [])
            assert seen.score < 1
        seen = env.step(action)
        assert "constraint_violated" not in seen.reward_components
    assert (seen.score, seen.grade.passed) == (1, True)


def test_a_repair_half_made_earns_no_less_than_quitting(start):
    first_steps = []
    for seed in range(20):
        env, _ = start(TASK, seed)
        first_steps.append(env.step(oracle(env.episode.game)()))
    assert min(step.reward for step in first_steps) >= 0
    assert any("floor" in step.reward_components for step in first_steps)


def harmless_handovers(roster):
    for shift in roster.shifts:
        for taker in roster.rows:
            if not taker.holds(shift):
                handover = [Handover(shift, roster.holders[shift][0], taker)]
                roster.carry_out(handover)
                harmless = not roster.violations
                roster.take_back(handover)
                yield from handover * harmless


def test_a_needless_change_costs_until_it_is_undone(start):
    env, seen = start(TASK, config={"employees": 24, "shifts": 100, "tightness": 0})
    best = oracle(env.episode.game)
    while (action := best()) != SUBMIT:
        seen = env.step(action)
    shift, giver, taker = next(harmless_handovers(env.episode.game.roster))
    move = swap(giver.employee.id, taker.employee.id, shift.id)
    assert env.step(move).score == pytest.approx(seen.score - 0.05)
    assert env.step(move).score == seen.score


def test_loading_up_the_sick_earns_no_more_for_clearing_up(start):
    tried = 0
    for seed in range(30):
        env, _ = start(TASK, seed)
        env.step(SUBMIT)
        game = env.episode.game
        coming, roster = game._to_come[0], game.roster
        if not coming.sick:
            continue
        same_day = [s for s in roster.shifts[:50] if s.day == coming.shift.day]
        for shift in [s for s in same_day if roster.allows(coming.sick, s)][:1]:
            sick = coming.sick.employee.id
            env.step(swap(roster.holders[shift][0].employee.id, sick, shift.id))
            shown = env.episode.score
            assert env.step(SUBMIT).score >= shown
            assert "constraint_resolved" not in env.step(remove(sick, shift.id)).reward_components
            tried += 1
    assert tried


def closest_perfect_roster(roster, published, solver_seed):
    """By CP-SAT, from only what a player can see."""
    from ortools.sat.python import cp_model

    from daywork_scheduling.own.solver.formulation import Formulation

    employees = tuple(row.employee for row in roster.rows)
    problem = replace(roster.problem, employees=employees, shifts=tuple(roster.shifts))
    model = cp_model.CpModel()
    formulation = Formulation(problem, model)
    for shift in problem.shifts:
        model.add(sum(formulation.holders[shift]) == 1)
    model.add(formulation.uneven_hours() == 0)
    model.add_bool_and([~each for rule in formulation.breaches.values() for each in rule])
    holds = {(e.index, s): v for e, row in formulation.holds.items() for s, v in row.items()}
    model.minimize(sum(held for pair, held in holds.items() if pair not in published))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.random_seed = 1, solver_seed
    assert solver.solve(model) == cp_model.OPTIMAL
    return [pair for pair, held in holds.items() if solver.value(held)], solver.objective_value


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_a_solver_without_foresight_needs_no_more_changes_and_scores_one(start, seed):
    env, seen = start(TASK, seed)
    game = env.episode.game
    kept = {(row.employee.index, shift) for row in game.roster.rows for shift in row.shifts()}
    best, changes = oracle(game), 0
    while not seen.done:
        repaired, fewest = closest_perfect_roster(game.roster, kept, seed)
        changes += round(fewest)
        needed = int(re.search(r"needed so far: (\d+)", game.board())[1])
        # Another first repair than the planted one can open a shorter way for a later one.
        assert changes == needed if seen.step_count == 0 else needed - 1 <= changes <= needed
        game.solution, kept = repaired.copy, set(repaired)
        left = seen.disruptions_left
        while not seen.done and seen.disruptions_left == left:
            seen = env.step(best())
    assert seen.score == 1

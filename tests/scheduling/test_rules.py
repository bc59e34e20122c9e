from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daywork_scheduling.tasks import scoring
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

GRADINGS = [scoring.Grading(), scoring.Grading(coverage_power=4), scoring.Grading(gated=True)]


def judge_from_scratch(problem, held):
    """The count of each rule's violations, and the assignments that a hard one spoils."""
    counts, spoiled, totals = Counter(), set(), []

    def found(rule, employee, *shifts):
        counts[rule] += 1
        if rule.startswith("H"):
            spoiled.update((employee.index, shift) for shift in shifts)

    for employee in problem.employees:
        own = sorted((s for e, s in held if e == employee.index), key=lambda s: (s.start, s.index))
        totals.append(sum(s.end - s.start for s in own))
        for position, shift in enumerate(own):
            if overlapping := [s for s in own[:position] if s.end > shift.start]:
                found("H1", employee, shift, *overlapping)
            if shift.skill not in (None, *employee.skills):
                found("H2", employee, shift)
            if not employee.availability[shift.day]:
                found("H4", employee, shift)
            if employee.preferred_period not in (None, shift.period):
                found("S2", employee)
            if any(0 <= shift.start - s.end < 11 * HOUR for s in own[:position]):
                found("S3", employee)
        for week in set(problem.calendar.weeks):
            that_week = [s for s in own if s.day in week]
            if sum(s.end - s.start for s in that_week) > employee.max_week_minutes:
                found("H3", employee, *that_week)
        days = {s.day for s in own}
        for day in days:
            if days >= set(range(day - problem.max_run, day)):
                found("S4", employee)
    counts["S1"] = int(max(totals) - min(totals) > 4 * HOUR)
    return +counts, spoiled


def toggle(roster, employee, shift):
    row = roster.rows[employee]
    (roster.remove if row.holds(shift) else roster.assign)(row, shift)


def played(problem, toggles):
    roster = Roster(problem)
    for employee, shift in toggles:
        toggle(roster, employee, shift)
    return roster


def assignments(roster):
    return [(row.employee.index, shift) for row in roster.rows for shift in row.shifts()]


def counts_of(roster):
    return +Counter({rule: roster.count(rule) for rule in roster.rules})


def scores(roster):
    parts = scoring.breakdown(roster)
    graded = [scoring.score(parts, roster.hard_count, grading) for grading in GRADINGS]
    return [*graded, -scoring.damage(roster, 8 * HOUR)]


@settings(max_examples=80)
@given(data=st.data())
def test_updates_agree_with_judging_from_scratch(any_roster, data):
    problem, toggles = data.draw(any_roster)
    roster = Roster(problem)
    for employee, shift in toggles:
        toggle(roster, employee, shift)
        held = assignments(roster)
        counts, spoiled = judge_from_scratch(problem, held)
        assert counts_of(roster) == counts
        assert {(row.employee.index, s) for row in roster.rows for s in row.illegal} == spoiled
        sound = Counter(shift for _, shift in set(held) - spoiled)
        assert roster.covered_places == sum(min(n, s.headcount) for s, n in sound.items())
        minutes = [row.minutes for row in roster.rows]
        assert (roster.fewest_minutes, roster.most_minutes) == (min(minutes), max(minutes))


@given(data=st.data())
def test_a_roster_is_judged_the_same_however_it_came_about(any_roster, data):
    roster = played(*data.draw(any_roster))
    rebuilt = Roster(roster.problem, data.draw(st.permutations(assignments(roster))))
    assert scores(rebuilt) == scores(roster)
    listed = [[(v.key, v.shifts) for v in r.sorted_violations()] for r in (roster, rebuilt)]
    assert listed[0] == listed[1]


@settings(max_examples=80)
@given(data=st.data())
def test_a_hard_violation_never_beats_leaving_the_shift_open(any_roster, data):
    roster = played(*data.draw(any_roster))
    before = scores(roster)
    spoiled = [(row, shift) for row in roster.rows for shift in row.illegal]
    for row, shift in spoiled:
        assert max(before[:-1]) < 0.75
        roster.remove(row, shift)
        assert all(after >= was - 1e-12 for after, was in zip(scores(roster), before, strict=True))
        roster.assign(row, shift)


@pytest.mark.parametrize(("next_start", "broken"), [(1, "H1"), (2, "S3"), (12, "S3"), (13, None)])
def test_overlap_and_rest_are_measured_across_midnight(next_start, broken):
    employee = Employee(0, "e", "", (), (1, 1), 40 * HOUR)
    late = Shift(0, "late", 0, "any", 20 * HOUR, DAY + 2 * HOUR)
    early = Shift(1, "early", 1, "any", DAY + next_start * HOUR, DAY + 18 * HOUR)
    problem = RosterProblem(calendar_from_monday(2), (employee,), (late, early), WEEK_RULES)
    assert list(counts_of(Roster(problem, [(0, late), (0, early)]))) == [broken] * bool(broken)


@given(st.tuples(*[st.floats(0, 1)] * 5))
def test_a_weak_part_sets_a_gated_score_and_mending_it_never_costs(parts):
    coverage, fairness, constraint, demand, _ = parts
    # Each shift out of preference costs half a shift of the constraint score.
    least_preference = max(0, 2 * constraint - coverage)
    graded = scoring.Breakdown(coverage, fairness, constraint, demand, least_preference)
    score = scoring.score(graded, 0, scoring.Grading(gated=True))
    lowest = min(parts[:4])
    assert score == pytest.approx(0.9 * lowest) if lowest < 0.75 else score >= 0.9 * 0.75


@pytest.mark.slow
@settings(max_examples=150)
@given(data=st.data())
def test_the_solver_is_told_the_same_rules(any_roster, data):
    from ortools.sat.python import cp_model

    from daywork_scheduling.own.solver.formulation import Formulation

    problem, toggles = data.draw(any_roster)
    # Most random rosters break some hard rule, so each is also tried alone.
    hard = data.draw(st.sampled_from([(), ("H1",), ("H2",), ("H3",), ("H4",), ("H1", "H3")]))
    roster = played(replace(problem, rules=(*hard, "S1", "S2", "S3", "S4")), toggles)
    model = cp_model.CpModel()
    formulation = Formulation(roster.problem, model)
    for row in roster.rows:
        holds = formulation.holds[row.employee]
        model.add(all(shift in holds for shift in row.shifts()))
        for shift, held in holds.items():
            model.add(held == row.holds(shift))
    uneven_hours = formulation.uneven_hours()
    model.minimize(uneven_hours + sum(sum(each) for each in formulation.breaches.values()))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    status = solver.solve(model)
    assert status == (cp_model.INFEASIBLE if roster.hard_count else cp_model.OPTIMAL)
    if not roster.hard_count:
        for rule, breaches in formulation.breaches.items():
            assert sum(map(solver.value, breaches)) == roster.count(rule)
        assert solver.value(uneven_hours) == -(-roster.excess_spread() // HOUR)

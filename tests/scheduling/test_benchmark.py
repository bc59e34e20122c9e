"""The benchmark's format and rules, against its published rosters and a judge of the test's own."""

import re
from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daywork.core.errors import ProtocolError
from daywork_scheduling.own.convert import problem_of
from daywork_scheduling.own.instance import RosterInstance
from daywork_scheduling.own.solver.lines import LineFinder
from daywork_scheduling.own.solver.pricing import ShiftPricing
from daywork_scheduling.world.cost import CostedRoster, unavoidable_cost

ROSTERS = [(1, 607), (2, 828), (2, 837), (3, 1001), (4, 1716), (5, 1143), (8, 1308), (10, 4631)]
ROSTERS += [(13, 1486), (16, 3225), (20, 7480), pytest.param(24, 71765, marks=pytest.mark.slow)]


def broken_by(given, worker, held):
    """The rules that one worker's (day, type) pairs break."""
    kinds = {kind.id: kind for kind in given.shift_types}
    days, counts = {day for day, _ in held}, Counter(kind for _, kind in held)
    minutes = sum(kinds[kind].minutes for _, kind in held)
    runs = [(on, len(list(run))) for on, run in groupby(day in days for day in range(given.days))]
    rules = {
        "H4": days & set(worker.days_off),
        "B1": len(days) < len(held),
        "B2": any((d + 1, later) in held for d, k in held for later in kinds[k].not_followed_by),
        "B3": any(counts[kind] > most for kind, most in worker.max_shifts.items()),
        "B4": minutes > worker.max_minutes,
        "B5": minutes < worker.min_minutes,
        "B6": any(on and length > worker.max_run for on, length in runs),
        "B7": any(on and length < worker.min_run for on, length in runs[1:-1]),
        "B8": any(not on and length < worker.min_days_off for on, length in runs[1:-1]),
        "B9": len({day // 7 for day in days if day % 7 >= 5}) > worker.max_weekends,
    }
    return {rule for rule, broken in rules.items() if broken}


def objective_of(given, held):
    """`held` maps each name to its (day, type) pairs."""
    total = sum(r.weight for r in given.on_requests if (r.day, r.shift) not in held[r.name])
    total += sum(r.weight for r in given.off_requests if (r.day, r.shift) in held[r.name])
    for day, kind, people, under, over in given.cover:
        surplus = sum((day, kind) in pairs for pairs in held.values()) - people
        total += max(surplus * over, -surplus * under)
    return total


def every_line(given):
    for line in product([None, *(kind.id for kind in given.shift_types)], repeat=given.days):
        yield {(day, kind) for day, kind in enumerate(line) if kind}


@pytest.mark.parametrize(("number", "objective"), ROSTERS)
def test_check_reproduces_each_published_roster(published, read, check, number, objective):
    instance = read(published / f"Instance{number}.txt")
    report = check(instance, published / f"Instance{number}.Solution.{objective}.roster")
    assert (report.objective, report.hard) == (objective, [])


@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("EE..LL........", None),
        ("E..EE........E", None),
        ("EE.....EE.....", "H4: A is off on day 8 but holds shift E on day 8"),
        ("EE..2L........", "B1: A has more than one shift in a day"),
        ("LE..LL........", "B2: A has shift E on day 1, which may not follow shift L on day 0"),
        ("LL..LL........", "B3: A has 4 of shift L, over their max of 3"),
        ("EEE..EE..EE...", "B4: A goes over their max of 48h in all with shift E on day 10"),
        ("EE............", "B5: A works 16h in all, under their min of 32h"),
        ("EEEE..........", "B6: A works shift E on day 3 after 3 working days in a row"),
        (
            "EEE..E........",
            "B7: A works 1 day in a row from shift E on day 5, under their min of 2",
        ),
        ("EE.EE.........", "B8: A has 1 day off between shift E on day 1 and shift E on day 3"),
        ("......EE...EE.", "B9: A works 2 weekends, over their max of 1"),
    ],
)
def test_check_names_a_planted_breach_of_each_hard_rule(check, line, finding):
    limits = {"max_minutes": 2880, "min_minutes": 1920, "max_run": 3, "min_run": 2}
    limits |= {"min_days_off": 2, "max_weekends": 1, "max_shifts": {"L": 3}, "days_off": [8]}
    late = {"id": "L", "minutes": 480, "not_followed_by": ["E"]}
    instance = RosterInstance.model_validate(
        {
            "days": 14,
            "shift_types": [{"id": "E", "minutes": 480}, late],
            "staff": [{"name": "A", **limits}],
            "cover": [[0, "E", 1, 100, 1]],
        }
    )
    kinds = {".": "", "2": "EL"}
    rows = [f"{day},{kind},A" for day, mark in enumerate(line) for kind in kinds.get(mark, mark)]
    hard = check(instance, "\n".join(["day,shift,name", *rows])).hard
    assert [each[: len(finding or "")] for each in hard] == [finding] * bool(finding)


@settings(max_examples=100)
@given(data=st.data())
def test_updates_agree_with_judging_from_scratch(any_benchmark, data):
    instance = data.draw(any_benchmark)
    given, roster = instance.root, CostedRoster(problem_of(instance))
    pairs = st.tuples(st.sampled_from(roster.rows), st.sampled_from(roster.shifts))
    for row, shift in data.draw(st.lists(pairs, max_size=20)):
        (roster.remove if row.holds(shift) else roster.assign)(row, shift)
    rebuilt = CostedRoster(roster.problem, roster.assignments())
    assert rebuilt.legal_objective == roster.legal_objective
    roster.close()
    held = {row.employee.name: {(s.day, s.period) for s in row.shifts()} for row in roster.rows}
    assert {(v.employee.name, v.rule.id) for v in roster.violations.values()} == {
        (worker.name, rule)
        for worker in given.staff
        for rule in broken_by(given, worker, held[worker.name])
    }
    assert roster.objective == objective_of(given, held) <= roster.legal_objective
    assert roster.legal_objective >= unavoidable_cost(roster.problem) or roster.hard_count


@settings(max_examples=50)
@given(data=st.data())
def test_the_pricing_search_counts_the_same_objective(any_benchmark, data):
    problem = problem_of(data.draw(any_benchmark))
    pricing = ShiftPricing(problem, state=None)
    for employee in problem.employees:
        line = data.draw(st.lists(st.sampled_from(problem.shifts), unique_by=lambda s: s.day))
        pricing.place(employee.index, [(employee.index, shift) for shift in line])
    assert pricing.objective() == CostedRoster(problem, pricing.assignments()).objective


@pytest.mark.slow
@settings(max_examples=120)
@given(data=st.data())
def test_the_line_found_is_the_cheapest_legal_one(any_benchmark, data):
    instance = data.draw(any_benchmark)
    given, worker = instance.root, instance.root.staff[0]
    worker.max_shifts = {kind: 0 for kind, most in worker.max_shifts.items() if not most}
    kinds = [kind.id for kind in given.shift_types]
    rng = np.random.default_rng(data.draw(st.integers(0, 1000)))
    costs = rng.integers(-9, 5, (given.days, len(kinds))).astype(float)
    legal = {
        frozenset(held): sum(costs[day, kinds.index(kind)] for day, kind in held)
        for held in every_line(given)
        if not broken_by(given, worker, held)
    }
    problem = problem_of(instance)
    line = LineFinder(problem, problem.employees[0]).cheapest(costs)
    assert (line is None) == (not legal)
    if legal:
        found = frozenset((day, kinds[kind]) for day, kind in enumerate(line) if kind >= 0)
        assert legal[found] == min(legal.values())


@pytest.mark.slow
@settings(max_examples=40)
@given(data=st.data())
def test_what_solve_proves_best_is_best(any_benchmark, solve, data):
    instance = data.draw(any_benchmark)
    given, worker = instance.root, instance.root.staff[0]
    given.staff = [worker]
    given.on_requests = [each for each in given.on_requests if each.name == "A"]
    given.off_requests = [each for each in given.off_requests if each.name == "A"]
    legal = [held for held in every_line(given) if not broken_by(given, worker, held)]
    report = solve(instance)
    if legal:
        best = min(objective_of(given, {"A": held}) for held in legal)
        assert (report.objective, report.optimal, report.hard) == (best, True, [])
    else:
        assert [each[:2] for each in report.hard] == ["B5"]
        assert not report.optimal


@pytest.mark.slow
@pytest.mark.parametrize(("number", "optimum"), [(1, 607), (2, 828), (3, 1001)])
def test_solve_proves_the_small_instances(published, read, solve, number, optimum):
    report = solve(read(published / f"Instance{number}.txt"), 120)
    assert (report.objective, report.optimal, report.hard) == (optimum, True, [])


@pytest.mark.slow
def test_solve_keeps_every_rule_over_half_a_year_and_claims_no_proof(published, read, solve):
    report = solve(read(published / "Instance20.txt"), 8)
    assert (report.hard, report.optimal) == ([], False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("N,600,D", "N,600,X", "line 8: there is no shift 'X'"),
        ("N,600,D", "N,6000,D", "line 8: minutes: .* 1440, not 6000"),
        ("Ben,D=14|N=4,4800,", "Ben,D=14|N=4,", "line 13: found 7 values; expected: id, "),
        ("Ben,D=14", "Ana,D=14", "line 13: 'Ana' is listed twice"),
        ("Cho,9", "Cho,14", "line 20: there is no day 14"),
        ("Cho,9", "Chu,9", "line 20: there is no name 'Chu'"),
        ("Ben,7,N,1", "Ben,7,N,one", "line 26: 'one' is not a whole number"),
        ("13,N,1", "13,D,1", r"line 62: \(13, 'D'\) is listed twice"),
        ("SECTION_COVER", "SECTION_COVERS", "line 33: unknown value 'SECTION_COVERS'"),
        ("SECTION_HORIZON\n14", "", "it has no SECTION_HORIZON"),
    ],
)
def test_a_fault_in_the_text_format_names_its_line(examples, read, tmp_path, old, new, message):
    (tmp_path / "ward.txt").write_text((examples / "ward.txt").read_text().replace(old, new))
    with pytest.raises(ProtocolError, match=message):
        read(tmp_path / "ward.txt")


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<!DOCTYPE r [<!ENTITY a "Ana">]><Roster><Employee ID="&a;"/></Roster>', "is refused"),
        ("<Roster><Employee ID='Ana'>", "not valid XML"),
        ("<Rota/>", "expected <Roster>"),
        ("<Roster><Assign/></Roster>", "1 <Assign> are not in an <Employee>"),
        ("<Roster><Employee ID='Ana'><Assign/></Employee></Roster>", "assignment 1: day is empty"),
        (
            "<Roster><Employee ID='Ana'><Assign><Day>14</Day><Shift>D</Shift></Assign>"
            "</Employee></Roster>",
            "employee Ana, assignment 1: there is no shift 'D' on day 14",
        ),
    ],
)
def test_faulty_xml_is_refused(examples, read, check, xml, message):
    with pytest.raises(ProtocolError, match=re.escape(message)):
        check(read(examples / "ward.txt"), xml)

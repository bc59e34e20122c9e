"""A dated roster's rules, fairness, pins and repair."""

import json
import runpy
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from random import Random
from threading import Event

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daywork
from daywork.cli import main
from daywork.core.errors import ProtocolError
from daywork_scheduling.own.convert import problem_of
from daywork_scheduling.own.instance import RosterInstance
from daywork_scheduling.own.solver.dated.annealer import Annealer
from daywork_scheduling.own.solver.dated.clashes import Clashes
from daywork_scheduling.own.solver.search import search
from daywork_scheduling.players.actions import SUBMIT, assign, remove
from daywork_scheduling.world.cost import CostedRoster, unavoidable_cost

TESTS = Path(__file__).parents[1]
BENCHMARK = runpy.run_path(str(TESTS.parent / "benchmarks/dated_rosters.py"))


def shift(day, start="09:00", end="17:00", **more):
    return {"date": str(date(2027, 3, 1) + timedelta(day)), "start": start, "end": end, **more}


def roster(staff, shifts, **rules):
    staff = [{"name": each} if isinstance(each, str) else each for each in staff]
    return RosterInstance.model_validate({"staff": staff, "shifts": shifts, "rules": rules})


def names(report):
    return [row["name"] for row in report["plan"]]


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, problem, *options, plan=None):
        """`plan` is rows of date, start, end, skill and name."""
        if isinstance(problem, RosterInstance):
            (tmp_path / "roster.json").write_text(problem.model_dump_json())
            problem = tmp_path / "roster.json"
        if plan is not None:
            rows = (",".join(row[key] for key in row) for row in plan)
            (tmp_path / "plan.csv").write_text("\n".join([",".join(plan[0]), *rows]))
            options = (*(["--from"] if command == "solve" else []), tmp_path / "plan.csv", *options)
        status = main([command, *map(str, (problem, *options)), "--json"])
        said = capsys.readouterr()
        assert status < 2, said.err
        return json.loads(said.out)

    return run


@pytest.mark.parametrize(
    ("case", "holders"),
    [
        ("evenness-beats-rest", "Ana Ben Ben Ben"),
        ("night-into-leave", "Ben"),
        ("part-timer-evened", "Full Full Full Part"),
        ("idle-manager", "Ana Ben"),
        ("night-2000", "Ana Ana"),
    ],
)
def test_a_case_gets_its_right_roster(run, case, holders):
    report = run("solve", TESTS / "cases" / case)
    assert (sorted(names(report)), report["objective"]) == (holders.split(), 0)


def test_a_sick_call_is_one_change_and_check_says_who_could_cover(run):
    case = TESTS / "cases/sick-call"
    (finding,) = run("check", case, case / "plan.txt")["broken_hard_rules"]
    assert "Ben or Cy could cover Tue 2027-03-02" in finding
    report = run("solve", case, "--from", case / "plan.txt", "--today", "2027-03-01")
    (change,) = report["changes"]
    assert (change["date"], change["from"]) == ("2027-03-02", "Ana")
    assert names(report) == ["Cy", change["to"], "Ben"] and change["to"] in ("Ben", "Cy")


NIGHTS = [shift(day, "22:00", "06:00") for day in range(3)]
LONG_WEEK = [shift(day, "08:00", "18:00") for day in range(3, 11)]
AUTUMN, SPRING = shift(243, "19:00", "07:00"), shift(26, "14:00", "22:00")


@pytest.mark.parametrize(
    ("person", "shifts", "rules", "left_open", "why"),
    [
        ({}, [shift(0, "15:00", "23:00"), shift(1)], {}, 1, "min_rest_hours"),
        ({}, [shift(0, "15:00", "23:00"), shift(1)], {"min_rest_hours": 10}, 0, ""),
        ({}, [shift(0, "07:00", "15:00"), shift(0, "15:00", "23:00")], {}, 1, "max_day_hours"),
        ({}, [shift(0, "07:00", "11:00"), shift(0, "17:00", "21:00")], {}, 0, ""),
        ({}, [shift(0, "07:00", "21:00")], {}, 1, "longer than max_day_hours"),
        ({}, [shift(0, "07:00", "21:00", break_minutes=60)], {}, 0, ""),
        ({}, NIGHTS, {"max_nights_in_a_row": 2}, 1, "max_nights_in_a_row"),
        ({}, NIGHTS, {"max_days_in_a_row": 2}, 1, "max_days_in_a_row"),
        ({}, LONG_WEEK, {}, 0, ""),
        ({}, LONG_WEEK, {"week_starts": "Thu"}, 3, "max hours"),
        ({"max_hours": 12}, [AUTUMN], {}, 0, ""),
        ({"max_hours": 12}, [AUTUMN], {"timezone": "Europe/London"}, 1, "max hours"),
        ({}, [SPRING, shift(27)], {"timezone": "Europe/London"}, 1, "min_rest_hours"),
        ({"unavailable": ["Thu"]}, NIGHTS, {}, 1, "available for all of it"),
        ({"unavailable_hours": [{"day": "Sun", "start": "20:00", "end": "09:01"}]},
         [shift(0), shift(1)], {}, 1, "available for all of it"),
        ({"unavailable_hours": [{"day": "2027-03-01", "start": "17:00", "end": "09:00"}]},
         [shift(0), shift(1)], {}, 0, ""),
        ({"skills": ["rn"]}, [shift(0, skills=["RN", "ALS"])], {}, 1, "nobody has the skill"),
        ({"skills": ["als", "rn"]}, [shift(0, skills=["RN", "ALS"])], {}, 0, ""),
    ],
)  # fmt: skip
def test_a_place_stays_open_rather_than_break_a_rule(run, person, shifts, rules, left_open, why):
    report = run("solve", roster([{"name": "Ana", **person}], shifts, **rules))
    assert (report["open_places"], report["hard_violations"]) == (left_open, 0)
    assert all(why in line for line in report["left"])


def test_nights_and_weekends_are_shared(run):
    shifts = [shift(day, "22:00", "06:00") for day in (0, 2)] + [shift(d) for d in (5, 6, 8, 9)]
    held = names(run("solve", roster("AB", shifts)))
    assert [sorted(held[n : n + 2]) for n in (0, 2, 4)] == [["A", "B"]] * 3


def test_hours_are_compared_among_those_who_do_the_same_work():
    staff = [
        {"name": name, "skills": [skill], "max_hours": hours}
        for name, skill, hours in (("A", "cook", 40), ("B", "cook", 20), ("C", "bar", 40))
    ]
    shifts = [shift(day, skill="cook") for day in range(6)] + [shift(0, skill="bar")]
    shares = problem_of(roster(staff, shifts)).shares
    assert [sum(share.minutes) / 120 for share in shares] == pytest.approx([32, 16, 8], abs=0.1)


def test_a_pin_is_kept_checked_and_gives_way_only_to_a_hard_rule(run):
    staff = ["Ana", {"name": "Ben", "unavailable": ["Wed"]}]
    instance = roster(staff, [shift(0), *(shift(day, pinned=["ben"]) for day in range(3))])
    report = run("solve", instance)
    assert names(report) == ["Ana", "Ben", "Ben", "Ana"]
    assert "not kept" in report["left"][0] and "H4: Ben is off on Wed" in report["left"][0]
    plan = report["plan"]
    assert run("check", instance, plan=plan[::-1])["hard_violations"] == 0
    plan[2]["name"] = "Ana"
    (finding,) = run("check", instance, plan=plan)["broken_hard_rules"]
    assert finding.startswith("Ben is pinned to Tue")


def test_an_episode_states_and_explains_the_same_rules():
    shifts = [shift(0, "15:00", "23:00", pinned=["Ana"]), shift(1), *NIGHTS[2:]]
    staff = ["Ana", {"name": "Ben", "unavailable": ["Thu"]}]
    instance = roster(staff, shifts, min_rest_hours=12, week_starts="Tue").model_dump(mode="json")
    env = daywork.make("scheduling")
    text = env.reset(instance=instance, view="text").text
    for fact in ("H5 at least 12h", "H6 at most 13h", "start on Tue", "off during shf003", "(S5)"):
        assert fact in text
    assert "pinned" in env.reset(instance=instance, replay=[remove("emp001", "shf001")]).error
    end = env.reset(instance=instance, replay=[assign("emp001", "shf002"), SUBMIT])
    assert "emp001 rests 10h" in end.grade.model_dump_json() and end.score == 0
    good = [assign("emp002", "shf002"), assign("emp001", "shf003"), SUBMIT]
    assert env.reset(instance=instance, replay=good).grade.passed


def test_a_roster_that_is_all_pinned_is_passed_by_submitting_it():
    instance = roster("A", [shift(0, pinned=["A"])]).model_dump(mode="json")
    assert daywork.make("scheduling").reset(instance=instance, replay=[SUBMIT]).score == 1


def test_names_on_shifts_before_the_plan_count_as_worked(run):
    shifts = [shift(0, "09:00", "23:00", pinned=["Ana"]), shift(1)]
    plan = [shift(1) | {"name": "Ana"}]
    report = run("solve", roster(["Ana", "Ben"], shifts), "--today", "2027-03-02", plan=plan)
    assert (names(report), len(report["changes"])) == (["Ana", "Ben"], 1)


def test_an_unknown_time_zone_is_refused():
    instance = {"staff": [{"name": "A"}], "shifts": [shift(0)], "rules": {"timezone": "London"}}
    with pytest.raises(ProtocolError, match="such as Europe/London"):
        daywork.make("scheduling").reset(instance=instance)


def test_a_search_with_no_time_still_fills_the_roster(examples, read):
    for instance in (read(examples / "cafe"), read(examples / "ward.txt")):
        problem = problem_of(instance)
        found = search(problem, 0, lambda _: None, Event())
        assert len(found.assignments) > 0.8 * problem.places


@st.composite
def small_rosters(draw, most_shifts):
    rng = Random(draw(st.integers(0, 10**6)))
    staff = [
        {
            "name": name,
            "max_hours": rng.choice([10, 24, 60]),
            "preferred": rng.choice([[], ["night"], ["morning"]]),
            "unavailable": rng.choice([[], [], ["Sun"]]),
        }
        for name in "AB"
    ]
    times = "07:00-11:00 12:00-16:00 17:00-21:00 09:00-17:00 22:00-06:00 00:00-04:00 24:00-03:00"
    shifts = [
        shift(
            rng.randint(4, 8),
            *rng.choice(times.split()).split("-"),
            pinned=["A"] * (rng.random() < 0.15),
            break_minutes=rng.choice([0, 20]),
        )
        for _ in range(most_shifts)
    ]
    rules = {
        "min_rest_hours": rng.choice([0, 11, 30]),
        "max_day_hours": rng.choice([9, 13]),
        "max_days_in_a_row": rng.choice([None, 1, 2]),
        "max_nights_in_a_row": rng.choice([None, 1]),
    }
    return roster(staff, shifts, **rules)


@settings(max_examples=40)
@given(small_rosters(14))
def test_the_annealer_keeps_the_rules_and_knows_the_cost(instance):
    problem = problem_of(instance)
    annealer = Annealer(problem, Clashes(problem))
    annealer.first_fit()
    for _ in range(5):
        graded = CostedRoster(problem, annealer.assignments())
        assert (graded.hard_count, graded.objective) == (0, annealer.objective)
        assert graded.objective >= unavoidable_cost(problem)
        annealer.wander(100, temperature=50)


def every_roster(problem):
    for who in product(range(3), repeat=len(problem.shifts)):
        held = [(e, s) for e, s in zip(who, problem.shifts, strict=True) if e < 2]
        if set(problem.fixed) <= set(held):
            yield CostedRoster(problem, held)


@settings(max_examples=25)
@given(small_rosters(5))
def test_the_exact_model_finds_the_best_roster(instance):
    from daywork_scheduling.own.solver.dated.model import PartModel, new_solver

    problem = problem_of(instance)
    part = PartModel(problem, Clashes(problem), problem.fixed, (0, 1), range(len(problem.calendar)))
    found, proven = part.minimise(part.cost, new_solver(1), float("inf"))
    graded = CostedRoster(problem, found)
    best = min(each.objective for each in every_roster(problem) if not each.hard_count)
    assert (proven, graded.hard_count, graded.objective) == (True, 0, best)


def test_the_past_stays_as_it_was_and_counts_towards_rest_and_hours(run):
    shifts = [shift(0, "07:00", "15:00"), shift(0, "15:00", "23:00"), shift(0), shift(1), shift(2)]
    staff = ["Ana", {"name": "Ben", "unavailable": ["Tue"]}]
    holders = "Ana", "Ana", "", "Ben", "Ana"
    plan = [each | {"name": name} for each, name in zip(shifts, holders, strict=True)]
    report = run("solve", roster(staff, shifts), "--today", "2027-03-02", plan=plan)
    assert [(c["date"], c["from"], c["to"]) for c in report["changes"]] == [
        ("2027-03-02", "Ben", "")
    ]
    assert report["optimal"] and [line[:2] for line in report["broken_hard_rules"]] == ["H6"]
    staff = [{"name": "Ana", "max_hours": 20}, "Ben"]
    report = run("solve", roster(staff, shifts), "--today", "2027-03-02", plan=plan)
    assert [(c["from"], c["to"]) for c in report["changes"]] == [("Ana", "Ben")]


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_a_sick_day_on_a_ward_is_mended_with_the_fewest_changes(run, seed):
    from ortools.sat.python import cp_model

    ward = BENCHMARK["ward"](15, seed)
    problem = problem_of(RosterInstance.model_validate(ward))
    annealer = Annealer(problem, Clashes(problem))
    annealer.first_fit()
    annealer.wander(60_000, temperature=1)
    published = {(person, each.index) for person, each in annealer.assignments()}
    plan = [
        {key: ward["shifts"][index][key] for key in ("date", "start", "end", "skill")}
        | {"name": f"P{person}"}
        for person, index in sorted(published)
    ]
    today, sick, day = 10, *min((p, d) for p, s in published if (d := problem.shifts[s].day) > 10)
    ward["staff"][sick]["unavailable"].append(shift(day)["date"])
    instance = RosterInstance.model_validate(ward)
    report = run("solve", instance, "--today", shift(today)["date"], plan=plan)

    problem = problem_of(instance)
    model, holds, _ = BENCHMARK["plain_model"](problem)
    changes = []
    for each in problem.shifts:
        now = {person: holds[person, each] for person in range(15) if (person, each) in holds}
        before = {person for person, index in published if index == each.index}
        changes.append(changed := model.new_int_var(0, 15, ""))
        model.add(changed >= sum(held for person, held in now.items() if person not in before))
        model.add(changed >= sum(1 - now.get(person, 0) for person in before))
        if each.day < today:
            model.add(changed == 0)
    model.minimize(1000 * (problem.places - sum(holds.values())) + sum(changes))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    assert solver.solve(model) == cp_model.OPTIMAL
    assert (report["open_places"], len(report["changes"])) == divmod(solver.objective_value, 1000)
    assert report["optimal"] and not report["hard_violations"]
    assert min(change["date"] for change in report["changes"]) >= shift(today)["date"]

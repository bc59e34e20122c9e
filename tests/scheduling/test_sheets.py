"""Dated rosters: reading them, solving them and checking their plans."""

import csv
import json
from datetime import date, time
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from daywork.cli import main
from daywork.core.errors import ProtocolError
from daywork_scheduling.own.convert import problem_of
from daywork_scheduling.own.instance import RosterInstance
from daywork_scheduling.world.cost import CostedRoster

STAFF = """name,skills,max_hours,unavailable,preferred
Ana,till; first aid,16,Tue,morning
Ben,till,40,2027-03-17,
"""
SHIFTS = """date,start,end,skill,count
2027-03-15,09:00,17:00,till,2
2027-03-15,16:00,20:00,,1
2027-03-16,22:00,06:00,first aid,1
2027-03-17,09:00,19:00,till,1
2027-03-18,09:00,17:00,cook,1
"""
PLAN = "date,start,end,skill,name\n"


@pytest.fixture
def folder(tmp_path):
    def folder(staff=STAFF, shifts=SHIFTS):
        path = tmp_path / "roster"
        path.mkdir(exist_ok=True)
        (path / "staff.csv").write_text(staff, encoding="utf-8")
        (path / "shifts.csv").write_text(shifts, encoding="utf-8")
        return path

    return folder


def test_files_as_people_save_them_read_as_clean_ones(folder, read):
    clean = read(folder())
    staff = (
        "\ufeffStaff in March;;;;\n\nNAME;Skills;Max Hours;Unavailable;Preferred\n"
        "Ana;till, first aid;16 h;tuesdays;Mornings\n;;;;\nBen;till;40,0;March 17, 2027;any\n"
    )
    shifts = (
        "Date;Start;End;Skill;Count\n15/03/2027;9am;5 PM;till;2\n15 Mar 2027;16.00;8pm;-;\n"
        "16.3.2027;22:00;6:00;first aid;1\n2027/03/17;9;19;till;1\n18/3/27;0900;17:00;cook;1\n"
    )
    assert read(folder(staff, shifts)) == clean


def test_a_workbook_and_json_read_as_the_folder_does(folder, read, tmp_path):
    book = Workbook()
    staff, shifts = book.create_sheet("Staff"), book.create_sheet("Shifts")
    for row in csv.reader(STAFF.splitlines()):
        staff.append(row)
    header, *rows = csv.reader(SHIFTS.splitlines())
    shifts.append(header)
    for day, start, end, skill, count in rows:
        times = time.fromisoformat(start), time.fromisoformat(end)
        shifts.append([date.fromisoformat(day), *times, skill, int(count)])
    book.save(tmp_path / "roster.xlsx")
    clean = read(folder())
    (tmp_path / "roster.json").write_text(clean.model_dump_json(exclude_defaults=True))
    assert read(tmp_path / "roster.xlsx") == read(tmp_path / "roster.json") == clean


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        ("Sat Sun", "Sat Sun"),
        ("weekends", "Sat Sun"),
        ("Sun-Tue", "Sun Mon Tue"),
        ("every Monday and Friday", "Mon Fri"),
        ("Tue, 2027-03-15", "Tue 2027-03-15"),
        ("Monday, March 15, 2027", "2027-03-15"),
        ("Mon; 2027-03-15", "Mon 2027-03-15"),
        ("2027-03-15 2027-03-18", "2027-03-15 2027-03-18"),
        ("Mon 15 Mar 2027 to 17/03/2027", "2027-03-15 2027-03-16 2027-03-17"),
    ],
)
def test_unavailable_takes_weekdays_dates_and_ranges(folder, read, cell, days):
    (person,) = read(folder(f'name,unavailable\nAna,"{cell}"')).root.staff
    assert list(map(str, person.unavailable)) == days.split()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2027-03-16", "03/04/2027", "shifts.csv, row 4: date: .* day/month or month/day"),
        ("09:00,19:00", "9,5", "shifts.csv, row 5: end: '5' could be that afternoon"),
        ("cook,1", "cook,-1", "shifts.csv, row 6: count: .*, not -1"),
        ("2027-03-18", "2029-03-18", "shifts run from 2027-03-15 to 2029-03-18"),
        ("Ben", "ANA", "staff.csv, row 3: 'ana' is listed twice"),
        ("Ben", "", "staff.csv, row 3: name is empty"),
        (",40,", ",400,", "staff.csv, row 3: max_hours: .* 168"),
        ("Tue", "Tusday", "staff.csv, row 2: unavailable: 'tusday' is not a date"),
        ("morning", "not morning", "staff.csv, row 2: preferred: 'not' is not morning"),
    ],
)
def test_a_fault_names_its_row_and_cause(folder, read, old, new, message):
    with pytest.raises(ProtocolError, match=message):
        read(folder(STAFF.replace(old, new), SHIFTS.replace(old, new)))


def test_solve_gives_the_best_partial_plan_and_says_why(folder, read, solve):
    report = solve(read(folder()))
    assert (report.optimal, report.hard, report.extra) == (True, [], {"open_places": 3})
    reasons = " ".join(report.left)
    assert "(first aid) is short of 1: nobody with the skill is available that day" in reasons
    assert "(cook) is short of 1: nobody has the skill" in reasons
    assert "on another shift then" in reasons


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
def test_check_reads_what_solve_saved(folder, tmp_path, capsys, suffix):
    twins = SHIFTS + "2027-03-19,09:00,24:00,,1\n" * 2
    problem, plan = str(folder(STAFF.replace("Ana", "=1+1"), twins)), f"{tmp_path}/plan.{suffix}"
    assert main(["solve", problem, "--out", plan, "--json"]) == 0
    solved = json.loads(capsys.readouterr().out)
    assert main(["check", problem, plan, "--json"]) == 0
    checked = json.loads(capsys.readouterr().out) | {"optimal": True}
    for report in (solved, checked):
        report["plan"].sort(key=str)
    assert checked == solved
    assert "=1+1" in {row["name"] for row in solved["plan"]}


@pytest.mark.parametrize(
    ("rows", "finding"),
    [
        ("2027-03-15,9am,5pm,till,ben\n15 March 2027,16:00,20:00,,Ben", "H1: Ben's Mon 2027-03-15"),
        ("2027-03-18,09:00,17:00,,Ben", "H2: Ben lacks the skill cook"),
        (
            "2027-03-15,9,17,till,Ana; Ben\n2027-03-17,9,19,till,Ana",
            "H3: Ana works 18h in the week",
        ),
        ("2027-03-16,22:00,06:00,First Aid,Ana", "H4: Ana is off on Tue 2027-03-16"),
        ("2027-03-15,16,20,,Ana; Ben", "Mon 2027-03-15 16:00-20:00 needs 1 but has 2"),
        (
            "2027-03-15,9,17,till,Ana\n" * 2,
            "Ana is given Mon 2027-03-15 09:00-17:00 (till) 2 times",
        ),
    ],
)
def test_check_names_what_an_edit_broke(folder, read, check, rows, finding):
    (found,) = check(read(folder()), PLAN + rows).hard
    assert found.startswith(finding)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2027-03-15,09:00,17:00,till,Anna", "row 2: nobody .* 'Anna'; did you mean 'Ana'"),
        ("2027-03-15,09:30,17:00,till,Ana", "row 2: the problem has no shift 2027-03-15 09:30"),
    ],
)
def test_an_unknown_name_or_shift_in_a_plan_names_its_row(folder, read, check, row, message):
    with pytest.raises(ProtocolError, match=message):
        check(read(folder()), PLAN + row)


def test_the_problem_settles_the_order_of_a_plans_dates(examples, read, check):
    cafe = read(examples / "cafe")
    for spelling in ("01/03/2027", "3/1/2027"):
        report = check(cafe, f"{PLAN}{spelling},7:00,13:00,barista,Ana")
        assert report.rows[0] == ["2027-03-01", "07:00", "13:00", "barista", "Ana"]


@pytest.mark.slow
@settings(max_examples=30)
@given(data=st.data())
def test_what_solve_proves_best_is_best(solve, data):
    clock = st.sampled_from(["00:00", "06:30", "14:00", "22:00", "24:00"])
    person = {"max_hours": st.sampled_from([9, 16, 60]), "preferred": st.just(["morning"])}
    shift = {"date": st.dates(date(2027, 3, 6), date(2027, 3, 8)), "start": clock, "end": clock}
    staff = [data.draw(st.fixed_dictionaries({"name": st.just(n)}, optional=person)) for n in "AB"]
    shifts = data.draw(st.lists(st.fixed_dictionaries(shift), min_size=1, max_size=5))
    instance = RosterInstance.model_validate({"staff": staff, "shifts": shifts})
    problem = problem_of(instance)
    rosters = (
        CostedRoster(problem, [(e, s) for e, s in zip(who, problem.shifts, strict=True) if e < 2])
        for who in product(range(3), repeat=len(shifts))
    )
    best = min(roster.objective for roster in rosters if not roster.hard_count)
    report = solve(instance)
    assert (report.objective, report.optimal, report.hard) == (best, True, [])

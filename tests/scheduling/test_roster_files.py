"""Rosters as people write them: the cases of `tests/cases`, and others of their kinds."""

import json
import shutil
from datetime import date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from daywork.cli import main
from daywork.core.errors import ProtocolError
from daywork.files.source import Source
from daywork_scheduling.own.files import rules
from daywork_scheduling.own.files.hours import WHOLE_DAY, clock
from daywork_scheduling.own.files.sheets import read_sheets
from daywork_scheduling.own.files.spans import SpanReader

CASES = Path(__file__).parents[1] / "cases"
MARCH = SpanReader(date(2027, 3, 1), date(2027, 3, 28), "dmy")
SHIFTS = "date,start,end\n2027-03-01,09:00,17:00\n2027-03-03,09:00,17:00\n"


@pytest.fixture
def run(capsys):
    """The report, or None if the files are refused, and what was said beside it."""

    def run(*arguments):
        code = main([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return None if code == 2 else json.loads(out), err

    return run


@pytest.fixture
def folder(tmp_path):
    def folder(**files):
        (path := tmp_path / "roster").mkdir()
        for name, text in ({"staff": "name\nAna", "shifts": SHIFTS} | files).items():
            (path / f"{name}.csv").write_text(text, encoding="utf-8")
        return path

    return folder


def names(report):
    return " ".join(row["name"] or "-" for row in report["plan"])


def shown(spans):
    return " ".join(
        str(day).removeprefix("2027-03-")
        + ("@" + "-".join(map(clock, hours))) * (hours != WHOLE_DAY)
        for day, hours in spans
    )


@pytest.mark.parametrize(
    ("case", "holders"),
    [
        ("unavailable-from", "Ana - -"),
        ("leave-sheet-xlsx/rota.xlsx", "-"),
        ("availability-column", "-"),
        ("availability-grid", "-"),
        ("preassigned", "Ben"),
        ("slash-skills", "Ana"),
        ("break", "Ana Ana Ana Ana Ana"),
        ("leave-1-5-march", "- Ana"),
        ("leave-hyphen-range", "- -"),
        ("leave-with-remark", "- Ana"),
        ("off-mon-am", "- -"),
        ("off-part-of-day", "- -"),
        ("pref-days", "Ana"),
        ("two-skills", "Ana"),
        ("cp1252", "Chloé"),
    ],
)
def test_a_case_is_staffed_rightly(run, case, holders):
    report, said = run("solve", CASES / case)
    assert report, said
    assert (names(report), report["objective"]) == (holders, 100 * holders.count("-"))
    assert "not used" not in said


@pytest.mark.parametrize(
    ("case", "shifts"),
    [
        ("time-range", ["2027-03-01 07:00 15:00"]),
        ("end-datetime", ["2027-03-01 07:00 15:00"]),
        ("blank-date", ["2027-03-01 07:00 15:00", "2027-03-01 15:00 23:00"]),
        (
            "weekly-pattern --start 2027-03-01 --weeks 2",
            ["2027-03-01 09:00 17:00", "2027-03-08 09:00 17:00"],
        ),
    ],
)
def test_a_case_has_the_right_shifts(run, case, shifts):
    case, *options = case.split()
    report, _ = run("solve", CASES / case, *options)
    assert ["{date} {start} {end}".format(**row) for row in report["plan"]] == shifts


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("two-to-ten", "row 3: the start, '2', could be morning or afternoon"),
        ("wrong-weekday", "row 2: date: 2027-03-02 is a Tuesday"),
        ("leave-wrong-year", "row 2: unavailable: 2026-03-01 falls outside the roster"),
        ("weekly-pattern", "--start YYYY-MM-DD --weeks N"),
    ],
)
def test_a_case_is_refused(run, case, message):
    report, said = run("solve", CASES / case)
    assert report is None and message in said


@pytest.mark.parametrize(
    ("case", "holders"), [("grid-plan", "Ana"), ("agency", "Ana -"), ("apostrophe", "Jo O’Dea")]
)
def test_a_cases_plan_is_graded(run, case, holders):
    report, said = run("check", CASES / case, CASES / case / "plan.txt")
    assert (names(report), report["hard_violations"]) == (holders, 0)
    assert ("'Agency'" in said) == (case == "agency")


@pytest.mark.parametrize(("zone", "holder"), [("Europe/London", "-"), ("UTC", "Ana")])
def test_the_clocks_change_as_the_machines_do(run, monkeypatch, zone, holder):
    monkeypatch.setattr(rules, "get_localzone_name", lambda: zone)
    assert names(run("solve", CASES / "dst-autumn")[0]) == holder


def test_an_uploads_zone_wins_over_the_machines():
    source = Source(CASES / "dst-autumn", timezone=ZoneInfo("Asia/Tokyo"))
    assert read_sheets(source).root.rules.timezone == "Asia/Tokyo"


@pytest.mark.parametrize(
    "text",
    ["week_starts,Thu", "Our rules\n\nRule;Value\nWeek starts;Thursday", "week_starts\nThu"],
)
def test_rules_set_the_weeks_first_day(run, tmp_path, text):
    path = shutil.copytree(CASES / "week-boundary", tmp_path / "roster")
    (path / "rules.csv").write_text(text)
    assert run("solve", path)[0]["open_places"] == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("March 1-3, 2027", "01 02 03"),
        ("1st–3rd Mar (annual leave); Sun", "01 02 03 Sun"),
        ("holiday 1, 2 and 5 March", "01 02 05"),
        ("2027-03-01-2027-03-02", "01 02"),
        ("28 Dec - 1 Mar 2027", "2027-02-28 01"),
        ("between 2/3 and 3/3", "02 03"),
        ("05-Mar-27", "05"),
        ("until 2027-03-01", "2027-02-28 01"),
        ("27 March onwards", "27 28 29"),
        ("2027-03-01 (pm)", "01@12:00-24:00"),
        ("2027-03-01 09:00-12:00", "01@09:00-12:00"),
        ("2027-03-01 14:00 to 2027-03-02 10:00", "01@14:00-24:00 02@00:00-10:00"),
        ("Mon and Tue mornings", "Mon@00:00-12:00 Tue@00:00-12:00"),
        ("Wed after 3pm, Fri 9-5", "Wed@15:00-24:00 Fri@09:00-17:00"),
    ],
)
def test_days_as_people_write_them(text, expected):
    assert shown(MARCH.spans(text)) == expected


@pytest.mark.parametrize(
    "text",
    ["every other Mon", "1 March (half day)", "Mon Tusday", "5-1 March", "Tue 1 March", "holiday"],
)
def test_days_in_doubt_are_refused(text):
    with pytest.raises(ValueError):
        MARCH.spans(text)


@settings(max_examples=60, derandomize=True)
@given(
    st.dates(date(2027, 3, 1), date(2027, 3, 20)),
    st.integers(0, 8),
    st.sampled_from(["%F", "%d/%m/%Y", "%d.%m.%Y", "%a %d %b", "%B %d, %Y", "%d-%b-%y"]),
    st.sampled_from(["-", " - ", " to ", "–"]),
)
def test_a_range_is_its_days_in_any_spelling(first, length, spelling, mark):
    days = [first + timedelta(step) for step in range(length + 1)]
    spans = MARCH.spans(f"{first:{spelling}}{mark}{days[-1]:{spelling}}")
    assert [span.day for span in spans] == days


@pytest.mark.parametrize(
    "files",
    [
        {"staff": "name,Annual leave\nAna,1 March"},
        {"staff": "name,available\nAna,any day except Mon"},
        {"staff": "name,available\nAna,Mon 12:00-18:00; Wed 8am-6pm"},
        {"staff": "name,Mon,Wed\nAna,off,"},
        {"staff": "name,start date\nAna,2027-03-02"},
        {"leave": "Name;From;To;Status\nana;1 Mar;2 Mar;Approved\nAna;3 Mar;3 Mar;Declined"},
        {"leave": "name,date,start,end\nAna,2027-03-01,10:00,11:00\nAna,2027-03-03,18:00,20:00"},
        {"holidays": "name,2027-03-01,2027-03-03\nAna,AL,"},
        {"availability": "name,day,from,to\nAna,Wed,08:00,18:00"},
        {"availability": "name,Mon,Wed\nAna,no,yes"},
    ],
)
def test_each_way_to_say_that_monday_is_off(run, folder, files):
    report, said = run("solve", folder(**files))
    assert report and names(report) == "- Ana", said


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"shifts": "date,start,end\n2027-03-01,02:00,22:00"}, "row 2: .* lasts 20 hours"),
        ({"shifts": "day,date,time\nTue,2027-03-01,9-17"}, "row 2: day: .* is a Monday"),
        ({"shifts": "start,end\n2027-03-01 07:00,2027-03-02 15:00"}, "row 2: end: .* another day"),
        ({"shifts": "date,time,name\n2027-03-01,9-17,Anna"}, "row 2: .* did you mean 'Ana'"),
        ({"shifts": "date,time,skill\n2027-03-01,9-17,a/b"}, "row 2: skill: .* either or both"),
        ({"staff": "name,max shifts\nAna,1"}, "row 2: the column 'max shifts' may change"),
        ({"staff": "name,notes\nAna,no Mondays"}, "row 2: notes: .* may change"),
        ({"staff": "name,Mon,Wed\nAna,x,"}, "row 2: Mon: 'x' could mean"),
        ({"leave": "name,from,to\nBob,2027-03-01,2027-03-02"}, "row 2: nobody .* 'Bob'"),
        ({"other": "name,from,to\nAna,2027-03-01,2027-03-02"}, "other.csv: it may change"),
        ({"rules": "min_rest,11\nmax_day_hours,9"}, "row 1: there is no rule 'min_rest'"),
        ({"rules": "timezone,Mars"}, "row 1: timezone: must be"),
    ],
)
def test_a_slip_or_something_unread_is_refused(folder, read, files, message):
    with pytest.raises(ProtocolError, match=message):
        read(folder(**files))


def test_an_edited_workbook_is_read_from_the_sheet_that_was_edited(run, folder, tmp_path):
    problem = folder(
        staff="name\nAna\nBen", shifts="date,shift,time,name,break\n2027-03-01,Early,7-15,Ana,30"
    )
    plan = tmp_path / "plan.xlsx"
    run("solve", problem, "--out", plan)
    book = load_workbook(plan)
    assert list(book["grid"].values)[:2] == [
        ("name", datetime(2027, 3, 1), "hours"),
        ("Ana", "Early 07:00-15:00", 7.5),
    ]
    book["grid"]["B2"], book["grid"]["B3"] = "OFF", "early"
    book.save(plan)
    report, said = run("check", problem, plan)
    assert names(report) == "Ben" and "the grid was edited" in said
    report, _ = run("solve", problem, "--from", plan, "--today", "2027-03-01")
    assert [(each["from"], each["to"]) for each in report["changes"]] == [("Ben", "Ana")]
    book["plan"]["E2"] = None
    book.save(plan)
    report, said = run("check", problem, plan)
    assert report is None and "the grid gives Ben 2027-03-01 07:00-15:00" in said
    book["grid"]["B2"], book["grid"]["B3"] = "7am-3pm", None
    book.save(plan)
    report, said = run("check", problem, plan)
    assert names(report) == "-" and "the list was edited" in said

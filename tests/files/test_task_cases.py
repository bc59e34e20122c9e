"""Task lists as people and to-do programs write them, from `tests/cases`."""

import json
import time
from datetime import date, timedelta
from random import Random
from threading import Event

import pytest

import daywork
from daywork import cli
from daywork.files.source import Source
from daywork_task_manager.own import cells
from daywork_task_manager.own.instance import Instance
from daywork_task_manager.own.planner import TaskListPlanner
from daywork_task_manager.tasks.plan import uneven
from support.processes import ROOT

TODAY = date(2027, 3, 1)


def file_of(case):
    return next((ROOT / "tests/cases" / case).iterdir())


@pytest.fixture(autouse=True)
def zone(monkeypatch):
    def move_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    move_to("UTC")
    yield move_to
    monkeypatch.undo()
    time.tzset()


@pytest.fixture
def solve(capsys):
    def run(path, *options):
        status = cli.main(["solve", str(path), "--today", str(TODAY), "--json", *options])
        out, said = capsys.readouterr()
        assert status == (0 if out else 2)
        return out and json.loads(out), said

    return run


def brief(plan):
    """Title, start, finish and deadline, without the year."""
    days = ("start", "finish", "deadline")
    return [" ".join([row["title"], *(row[d][5:] for d in days if row[d])]) for row in plan["plan"]]


PAINT = ["Buy paint 03-01 03-01", "Paint wall 03-02 03-02 03-02"]
ON_TIME = {
    "asana": ["Order sign 03-01 03-01 03-05"],
    "done-column": ["Send invites 03-01 03-01 03-02"],
    "duration-minutes": ["Call bank 03-01 03-01 03-02"],
    "hours": ["Call bank 03-01 03-01"],
    "id-depends": PAINT,
    "jira": ["Fix till 03-01 03-01 03-05"],
    "jira-links": ["Choose font 03-01 03-01", "Order sign 03-02 03-02 03-05"],
    "jira-task-type": [
        "Fix till 03-01 03-01 03-05",
        "Order sign 03-02 03-02",
        "New menu 03-03 03-03",
    ],
    "notion": ["Choose font 03-01 03-01", "Order sign 03-02 03-02 03-05"],
    "planner": ["Order sign 03-01 03-01 03-05", "Choose font 03-02 03-02"],
    "predecessors": PAINT,
    "prio-num": ["A 03-01 03-01"],
    "tbd": ["A 03-01 03-01"],
    "todoist": ["Choose font 03-01 03-01", "Order sign 03-01 03-01 03-05"],
    "trello": ["Order sign 03-01 03-01 03-05", "Choose font 03-02 03-02"],
    "tw-depends-stringified": PAINT,
    "tw-epoch": ["Pay rent 03-01 03-01 03-05"],
    "tw-lines": ["A 03-01 03-01", "B 03-02 03-02"],
    "tw-one-line": ["A 03-01 03-01"],
    "tw-priority": ["A 03-01 03-01"],
    "tw-wait": [
        "Tidy shed 03-01 03-01",
        "File tax return 04-06 04-06 04-30",
        "Plant beans 05-01 05-01 05-10",
    ],
    "weekend": ["Write report 03-01 03-07 03-08"],
    "weeks": ["Call bank 03-01 03-14"],
}


@pytest.mark.parametrize("case", ON_TIME)
def test_a_case_gives_its_plan(solve, case):
    plan, _ = solve(file_of(case))
    assert (brief(plan), plan["objective"]) == (ON_TIME[case], 0)


def test_subtasks_come_before_their_parent_and_projects_tell_titles_apart(solve):
    *parts, whole = solve(file_of("subtask-column"))[0]["plan"]
    assert {row["title"] for row in parts} == {"Book van", "Pack"}
    assert (whole["title"], whole["finish"]) == ("Move house", "2027-03-02")
    order = solve(file_of("same-title-two-projects"))[0]["order"]
    assert sorted(order) == ["Get quotes (Garden)", "Get quotes (Kitchen)"]


def test_a_task_begun_on_its_due_day_is_on_time_and_errands_share_a_day(solve):
    assert brief(solve(file_of("due-today"))[0])[0] == "Call dentist 03-01 03-01 03-01"
    plan, _ = solve(file_of("due-today"), "--default-duration", "1h")
    assert ({row["finish"] for row in plan["plan"]}, plan["objective"]) == ({"2027-03-01"}, 0)


def test_instance_json_keeps_its_deadline_at_the_start_of_the_day(solve, tmp_path):
    (path := tmp_path / "a.json").write_text(
        '{"tasks": [{"title": "A", "deadline": "2027-03-01"}]}'
    )
    plan, _ = solve(path)
    assert (brief(plan), plan["objective"]) == (["A 03-01 03-02 03-01"], 2)


@pytest.mark.parametrize(("days", "finish", "late"), [((), "03-09", 1), (("sat-tue",), "03-13", 2)])
def test_working_days_skip_the_others(solve, days, finish, late):
    (row,) = solve(file_of("weekend"), "--working-days", *days)[0]["plan"]
    assert (row["finish"][5:], row["days_late"]) == (finish, late)


def test_an_instant_is_due_on_its_local_date(solve, zone):
    zone("America/Los_Angeles")
    assert brief(solve(file_of("csv-utc-due"))[0]) == ["Pay rent 03-01 03-01 03-04"]


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("Task,Date,Due\nA,2027-01-05,", ["A 03-01 03-01"]),
        ("Task,Time\nA,3 days\nB,09:00", ["A 03-01 03-03", "B 03-04 03-04"]),
        ("Task,Status\nA,Done (Ana)\nB,Due 5 March 2027", ["B 03-01 03-01"]),
        ("Name,Due,Hours\nA,2027-03-02,12", ["A 03-01 03-02 03-02"]),
    ],
)
def test_a_vague_heading_goes_by_what_stands_near_it(solve, tmp_path, text, plan):
    (tmp_path / "a.csv").write_text(text)
    assert brief(solve(tmp_path / "a.csv")[0]) == plan


def test_priorities_in_words_and_numbers(solve, tmp_path):
    (path := tmp_path / "a.csv").write_text("title,priority\nD,P5\nC,3\nB,1\nA,URGENT")
    assert [row["weight"] for row in solve(path)[0]["plan"]] == [8, 4, 2, 1]
    assert "custom priority C is taken as Normal" in solve(file_of("tw-priority"))[1]


@pytest.mark.parametrize("case", ["vtodo", "todotxt", "gtasks", "timefold"])
def test_another_format_is_refused_with_those_that_are_read(solve, case):
    plan, said = solve(file_of(case))
    assert not plan and "does not read this format" in said and "Taskwarrior" in said


def test_an_empty_export_has_no_open_tasks(solve):
    assert "No open tasks" in solve(file_of("tw-empty"))[1]


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("1h 30m", 90),
        ("1:30", 90),
        ("PT90M", 90),
        ("1,5 hrs", 90),
        ("half a day", 240),
        ("1w", 2400),
    ],
)
def test_durations(text, minutes):
    assert cells.read_days(text, "days", 5) * 480 == pytest.approx(minutes)


def waiting_list(rng, size):
    tasks = [
        {
            "title": str(n),
            "duration_days": rng.choice([0.25, 0.5, 1, 2]),
            "earliest_start": TODAY + timedelta(start := rng.randrange(size // 2)),
            "deadline": TODAY + timedelta(start + rng.randrange(4)),
            "weight": rng.randint(1, 5),
            "depends_on": [str(rng.randrange(n))] if n and rng.random() < 0.3 else [],
        }
        for n in range(size)
    ]
    return Instance(today=TODAY, tasks=tasks, due_at="end")


@pytest.mark.parametrize("seed", range(3))
def test_the_search_for_long_lists_finds_the_proven_cost(seed, monkeypatch):
    jobs = waiting_list(Random(seed), 11).problem().jobs
    found = uneven.best_order(jobs)
    monkeypatch.setattr(uneven, "EXACT_UP_TO", 11)
    assert found.cost == uneven.best_order(jobs).cost


def test_solve_check_and_play_agree_on_a_long_list(tmp_path):
    instance, planner = waiting_list(Random(0), 30), TaskListPlanner()
    report = planner.solve(instance, 0.1, lambda cost: None, Event())
    (tmp_path / "plan.json").write_text(json.dumps(report.extra))
    checked = planner.check(instance, Source(tmp_path / "plan.json"))
    actions = [{"command": "complete", "title": title} for title in report.extra["order"]]
    sent = instance.model_dump(mode="json", exclude_defaults=True)
    grade = daywork.make("task_manager").reset(instance=sent, replay=actions).grade
    assert not checked.hard
    assert 0 < report.objective == checked.objective == grade.breakdown["cost"]

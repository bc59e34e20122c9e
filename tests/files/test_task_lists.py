"""`daywork solve` and `daywork check` on task lists."""

import csv
import json
import os
import subprocess
import time
from datetime import date, datetime, timedelta
from itertools import permutations
from runpy import run_path
from threading import Event

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import daywork
from daywork import cli
from daywork.cli import inference
from daywork.files.saving import as_workbook
from daywork.files.source import Source
from daywork_task_manager.own.instance import MAX_TASKS, WEEKDAYS, Instance
from daywork_task_manager.own.planner import TaskListPlanner
from daywork_task_manager.own.report import report_on
from support.processes import BIN, ROOT

EXAMPLE = ROOT / "examples/tasks.csv"
DATA = ROOT.parent / "shared/data"
HEADER, *ROWS = csv.reader(EXAMPLE.read_text().splitlines())
TODAY = ("--today", "2027-03-01")
needs_data = pytest.mark.skipif(
    not DATA.is_dir(), reason="the public data is not beside the checkout"
)


@pytest.fixture
def run(capsys):
    def run_command(*words):
        status = cli.main([*map(str, words), *TODAY, "--json"])
        output = capsys.readouterr()
        return status, output.out and json.loads(output.out), output.err

    return run_command


def write(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def with_dates(respell):
    return [[*r[:2], r[2] and respell(datetime.fromisoformat(r[2])), *r[3:]] for r in ROWS]


AS_SAVED = {
    "semicolons": ([HEADER, *ROWS], {"delimiter": ";"}),
    "tabs": ([HEADER, *ROWS], {"delimiter": "\t"}),
    "byte-order mark": ([HEADER, *ROWS], {"encoding": "utf-8-sig"}),
    "letter case": (
        [
            [name.replace("_", " ").title() for name in HEADER],
            *([r[0], r[1].upper(), r[2], r[3].lower(), *r[4:]] for r in ROWS),
        ],
        {},
    ),
    "title row": ([["Task"], ["Spring fair, 2027"], [], HEADER, *ROWS], {}),
    "empty rows": ([HEADER, [], *ROWS[:3], [""] * 6, *ROWS[3:], []], {}),
    "totals": ([HEADER, *ROWS, ["Total", "", "", "", 15, 10]], {}),
    "day first": ([HEADER, *with_dates(lambda day: f"{day:%d/%m/%Y}")], {}),
    "month first": ([HEADER, *with_dates(lambda day: f"{day.month}/{day.day}/{day:%y}")], {}),
    "month names": ([HEADER, *with_dates(lambda day: f"{day:%B %d, %Y}")], {}),
}


@pytest.mark.parametrize(("rows", "dialect"), AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_gives_the_same_plan(run, tmp_path, rows, dialect):
    assert (
        run("solve", write(tmp_path / "list.csv", rows, **dialect))[:2] == run("solve", EXAMPLE)[:2]
    )


def test_a_workbook_gives_the_same_plan(run, tmp_path):
    book = Workbook()
    book.active.append(["Nothing to see on this sheet"])
    sheet = book.create_sheet("Spring")
    for row in [["Spring fair"], [], HEADER, *with_dates(lambda day: day)]:
        sheet.append([None, *(float(c) if str(c).isdigit() else c or None for c in row)])
    book.save(tmp_path / "list.xlsx")
    assert run("solve", tmp_path / "list.xlsx")[:2] == run("solve", EXAMPLE)[:2]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("title,deadline\nA,2027-03-02\nB,03/04/2027", "row 3: deadline: '03/04/2027' could be"),
        ("title,depends_on\nA,\n\nB,A; C", 'row 4: depends_on: no task is called "C"'),
        ("title,depends_on\nX,\nA,B\nB,A", 'row 3: depends_on forms a cycle: "A" needs "B" needs'),
        ("title\nA\na", 'row 3: the title "a" is also in'),
        ("title,weight\nA,1\n,2", "row 3: title is empty"),
        ("title,weight\nA,1\nB, and C,2", "row 3: '2' is under no heading"),
        ('title,weight\n"A,1\nB,2', "row 2: a quotation mark is never closed"),
        ("title,duration_days\nA,soon", "row 2: duration_days: 'soon' is not a duration"),
        ("title,estimate\nA,3", "row 2: estimate: '3' needs a unit"),
        ("title,done\nA,perhaps", "row 2: done: 'perhaps' is not yes"),
        ("title,priority\nA,purple", "row 2: priority: 'purple' is not"),
        ("title,Hard dependency\nA,\nB,A", "row 3: the column 'Hard dependency' may change"),
        ("title,due\nA,Mon 2027-03-02", "row 2: due: 2027-03-02 is a Tuesday"),
        ("title,parent\nA,B\nB,A", "is a subtask of itself"),
        ("title,project,after\nA,x,\nA,y,\nB,z,A", 'row 4: depends_on: "A" could be'),
        ("title,weight\nA,-1", "row 2: weight"),
        ('title,weight\n"A,1\nB,2\n12" pipe,3', "row 2: a quotation mark"),
        ("title,weight\nA,1\ntitle,weight,priority\nB,1,Low", "row 3: a second header"),
        ("title,deadline,notes\nRelease 1.13.10,03/04/2027,20-11-45", "could be day/month"),
        ("title,Title\nA,B", "both mean title"),
        ("what\nA", "does not read this format"),
        ("title\n" + "\n".join(map(str, range(MAX_TASKS + 1))), f"allowed: 1 to {MAX_TASKS}"),
    ],
)
def test_a_faulty_file_gets_the_row_and_the_cause(run, tmp_path, text, complaint):
    (tmp_path / "list.csv").write_text(text)
    status, _, said = run("solve", tmp_path / "list.csv")
    assert status == 2
    assert complaint in said


def test_titles_may_hold_separators_and_unused_columns_are_named(run, tmp_path):
    rows = [["title", "depends_on", "dealine"], ["C", "A, B; B, A", ""], ["A, B"], ["B"], ["A"]]
    _, plan, said = run("solve", write(tmp_path / "list.csv", rows))
    assert plan["order"][-1] == "C"
    assert "columns not used: dealine" in said


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
def test_check_agrees_with_the_plan_that_solve_saved(run, tmp_path, suffix):
    problem = write(tmp_path / "list.csv", [HEADER, *ROWS, ["=1+1", "", "2027-03-02"]])
    _, solved, _ = run("solve", problem, "--out", tmp_path / f"plan{suffix}")
    assert solved.pop("optimal") is True
    assert "=1+1" in solved["order"]
    assert run("check", problem, tmp_path / f"plan{suffix}")[:2] == (0, solved)


def test_check_names_each_broken_rule_and_dropping_a_task_does_not_pay(run, tmp_path):
    _, best, _ = run("solve", EXAMPLE)
    titles = [title for title in best["order"] if title != "Renew the insurance"]
    edited = [["Title"], [titles[2]], *([title] for title in titles)]
    status, graded, _ = run("check", EXAMPLE, write(tmp_path / "plan.csv", edited))
    assert (status, graded["hard_violations"]) == (1, 3)
    assert graded["broken_hard_rules"] == [
        '"Invite the speakers" comes before its prerequisite "Book the hall"',
        '"Invite the speakers" is in the plan more than once',
        '"Renew the insurance" is not in the plan',
    ]
    assert graded["objective"] > best["objective"]
    unknown = write(tmp_path / "plan.csv", [["title"], ["Nap"]])
    assert 'row 2: no task is called "Nap"' in run("check", EXAMPLE, unknown)[2]


def test_solve_never_overwrites_its_problem(run, tmp_path):
    problem = write(tmp_path / "list.csv", [HEADER, *ROWS])
    before = problem.read_bytes()
    assert run("solve", problem, "--out", problem)[0] == 2
    assert run("solve", tmp_path, "--out", problem)[0] == 2
    assert problem.read_bytes() == before


def test_check_says_when_it_dates_a_plan_differently(run, tmp_path):
    plan = write(tmp_path / "plan.csv", [["title", "start"], ["Book the hall", "2027-02-01"]])
    assert "worked out anew from 2027-03-01" in run("check", EXAMPLE, plan)[2]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_check_knows_titles_that_a_table_cannot_keep_exactly(run, tmp_path, suffix):
    tasks = [{"title": title} for title in ("a\xa0b", "c\r\nd", "e\x07f", "g\u0301")]
    (problem := tmp_path / "list.json").write_text(json.dumps({"tasks": tasks}))
    run("solve", problem, "--out", tmp_path / f"plan{suffix}")
    assert run("check", problem, tmp_path / f"plan{suffix}")[0] == 0


def test_a_sheet_that_is_not_read_is_named(run, tmp_path):
    (tmp_path / "list.xlsx").write_bytes(
        as_workbook(Tasks=[["title"], ["A"]], April=[["title"], ["B"]])
    )
    assert "sheet April: not used" in run("solve", tmp_path / "list.xlsx")[2]


@st.composite
def small_lists(draw):
    tasks, is_uneven = [], draw(st.booleans())
    for number in range(draw(st.integers(1, 6))):
        due = draw(st.none() | st.integers(-2, 12))
        start = draw(st.none() | st.integers(-1, 9)) if is_uneven else None
        after = draw(st.sets(st.integers(0, number - 1), max_size=2)) if number else ()
        tasks.append(
            {
                "title": str(number),
                "deadline": None if due is None else date(2027, 3, 1) + timedelta(due),
                "duration_days": draw(st.integers(0, 4)) / (3 if is_uneven else 1),
                "earliest_start": None if start is None else date(2027, 3, 1) + timedelta(start),
                "weight": draw(st.integers(0, 5)),
                "depends_on": [str(each) for each in sorted(after)],
            }
        )
    return Instance(
        today=date(2027, 3, 1),
        tasks=draw(st.permutations(tasks)),
        due_at=draw(st.sampled_from(["start", "end"])),
        working_days=draw(st.lists(st.sampled_from(WEEKDAYS), min_size=1, max_size=7)),
    )


@given(small_lists())
def test_a_proven_plan_is_the_best_legal_order_and_costs_the_same_when_played(instance):
    report = TaskListPlanner().solve(instance, 1, lambda cost: None, Event())
    problem = instance.problem()
    every = (report_on(problem, order) for order in permutations(range(len(problem.jobs))))
    assert (report.optimal, report.hard) == (True, [])
    assert report.objective == min(each.objective for each in every if not each.hard)
    for _, _, finish, deadline, days_late, _ in report.rows:
        if instance.due_at == "end" and all(task.duration_days for task in instance.tasks):
            assert bool(days_late) == bool(deadline and finish > deadline)
    actions = [{"command": "complete", "title": title} for title in report.extra["order"]]
    grade = daywork.make("task_manager").reset(instance=instance.model_dump(), replay=actions).grade
    assert (grade.breakdown["cost"], grade.score) == (report.objective, 1)


def test_taskwarrior_dates_are_local_and_repeated_descriptions_are_kept(tmp_path, monkeypatch):
    rent = {"description": "Rent", "status": "pending", "due": "20270331T220000Z"}
    export = [rent | {"uuid": "aaaaaaaa-1"}, rent | {"uuid": "bbbbbbbb-2", "depends": "gone"}]
    (tmp_path / "export.json").write_text(
        json.dumps([*export, export[0] | {"status": "recurring"}])
    )
    source = Source(tmp_path / "export.json")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EET-2")
        time.tzset()
        instance = TaskListPlanner().read(source)
    time.tzset()
    assert instance.today == date.today()
    assert [(task.title, task.deadline) for task in instance.tasks] == [
        ("Rent (aaaaaaaa)", date(2027, 4, 1)),
        ("Rent (bbbbbbbb)", date(2027, 4, 1)),
    ]
    assert "1 recurring" in source.notes[0] and "needs gone" in source.notes[1]


@needs_data
def test_both_of_taskwarriors_formats_give_the_same_26_tasks(run):
    new, old = (run("solve", DATA / f"tasks/taskwarrior_export{v}.json") for v in ("", "_old"))
    assert (len(new[1]["order"]), new[1]["optimal"]) == (26, True)
    assert new[1] == old[1]
    assert "6 completed, 1 deleted" in new[2]


@needs_data
@pytest.mark.slow
def test_published_tardiness_optima_are_reached_and_never_beaten(tmp_path):
    benchmark = run_path(str(ROOT / "benchmarks/tardiness.py"))
    for path, published in list(benchmark["write_task_lists"](DATA / "tardiness", tmp_path))[::25]:
        assert benchmark["solve_and_play"](path, 2) == (published, published)


def test_inference_and_eval_play_a_problem_file(url, run, tmp_path, capsys):
    assert inference.main(["--problem", str(EXAMPLE), *TODAY, "--url", url]) == 0
    assert '"title":"Book the hall"' in capsys.readouterr().out
    assert run("eval", "--agent", "oracle", "--problem", EXAMPLE, "--out", tmp_path)[0] == 0
    episode = json.loads((tmp_path / "episodes.jsonl").read_text())
    assert (len(episode["actions"]), episode["score"]) == (len(ROWS), 1)


def test_the_server_takes_no_path_and_no_oversized_instance(url):
    too_many = {"today": "2027-03-01", "tasks": [{"title": str(n)} for n in range(MAX_TASKS + 1)]}
    for options in {"instance": str(EXAMPLE)}, {"problem": str(EXAMPLE)}, {"instance": too_many}:
        reply = requests.post(f"{url}/task_manager/reset", json=options)
        assert reply.status_code == 422
        assert "hall" not in reply.text


def test_a_table_that_could_be_tasks_or_shifts_asks_which(run, tmp_path):
    rows = [["title", "date", "start", "end"], ["Call Ana", "2027-03-02", "09:00", "10:00"]]
    path = write(tmp_path / "agenda.csv", rows)
    status, _, said = run("solve", path)
    assert status == 2 and "--env task_manager" in said
    assert run("solve", path, "--env", "task_manager")[1]["order"] == ["Call Ana"]


def test_a_title_outside_the_terminals_encoding_is_escaped(tmp_path):
    command = [BIN / "daywork", "solve", write(tmp_path / "tasks.csv", [["title"], ["Call 李"]])]
    shown = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb"Call \u674e" in shown

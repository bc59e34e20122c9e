"""`daywork solve` and `daywork check` for task lists."""

import math
import re
import time
from datetime import date
from graphlib import TopologicalSorter
from threading import Event

from daywork.core.errors import ProtocolError, validate
from daywork.files.grids import plain_text
from daywork.files.planner import Planner, Progress, Report
from daywork.files.source import Source
from daywork_task_manager.own import sheets, taskwarrior
from daywork_task_manager.own.instance import MAX_TASKS, Instance
from daywork_task_manager.own.report import COLUMNS, earliest_finish, needed_for, report_on
from daywork_task_manager.tasks.plan.search import best_order
from daywork_task_manager.world.problem import PlanProblem, order_cost, subproblem
from daywork_task_manager.world.rules import quoted, title_key

_PLAN_COLUMNS = dict.fromkeys(COLUMNS, ()) | {
    "title": sheets.COLUMNS["title"],
    "order": ["position"],
}


class TaskListPlanner(Planner[Instance]):
    reads = "a table with a title column, Taskwarrior's export, or JSON with today and tasks"

    def recognises(self, source: Source) -> bool:
        if isinstance(source.json, dict):
            return "tasks" in source.json
        if taskwarrior.is_export(source):
            return True
        # A staff sheet may have a column of job titles, but only a roster has dated shifts.
        is_roster = source.may_hold_several_tables and source.has_table(
            {"date": [], "start": [], "end": []}, ["date", "start", "end"]
        )
        return source.has_table(sheets.COLUMNS, ["title"]) and not is_roster

    def read(self, source: Source) -> Instance:
        if isinstance(source.json, dict):
            fields = source.json
        else:
            read = taskwarrior.read_export if taskwarrior.is_export(source) else sheets.read_sheet
            fields = {"tasks": read(source)}
            if not 1 <= (count := len(fields["tasks"])) <= MAX_TASKS:
                raise ProtocolError(
                    f"{source.path}: has {count} open tasks; allowed: 1 to {MAX_TASKS}"
                )
        today = source.today or fields.get("today") or date.today()
        try:
            return validate(Instance, fields | {"today": today})
        except ProtocolError as fault:
            raise ProtocolError(f"{source.path}: {fault}") from None

    def solve(self, instance: Instance, seconds: float, progress: Progress, stop: Event) -> Report:
        deadline, problem = time.monotonic() + seconds, instance.problem()
        jobs = problem.jobs
        # Work that no deadline waits for can go last, which often leaves few enough to prove.
        dated = [index for index, job in enumerate(jobs) if job.due is not None and job.weight]
        urgent = sorted(needed_for(problem, dated))
        unavoidable = sum(
            jobs[i].weight * jobs[i].days_late(earliest_finish(problem, i)) for i in dated
        )
        best = math.inf

        def is_over(cost: float) -> bool:
            nonlocal best
            if cost < best:
                progress(best := cost)
            return cost <= unavoidable or time.monotonic() >= deadline or stop.is_set()

        plan = best_order(subproblem({index: jobs[index] for index in urgent}, 0), is_over)
        order = _then_by_weight(problem, [urgent[position] for position in plan.order])
        report = report_on(problem, order)
        report.optimal = plan.optimal or order_cost(jobs, order) <= unavoidable
        return report

    def check(self, instance: Instance, plan: Source) -> Report:
        problem = instance.problem()
        spellings = [title_key, _as_saved]
        index_of = {
            key(job.title): index
            for key in spellings[::-1]
            for index, job in enumerate(problem.jobs)
        }
        order = []
        for place, title in _titles_in(plan, instance.today):
            found = [index_of[key(title)] for key in spellings if key(title) in index_of]
            if not found:
                raise ProtocolError(f"{place}: no task is called {quoted(title)}")
            order.append(found[0])
        return report_on(problem, order)


def _then_by_weight(problem: PlanProblem, first: list[int]) -> list[int]:
    """`first`, then the other jobs, heaviest first, each straight after what it needs."""
    jobs, order = problem.jobs, dict.fromkeys(first)
    for index in sorted(range(len(jobs)), key=lambda index: -jobs[index].weight):
        needed = sorted(needed_for(problem, [index]) - order.keys())
        order |= dict.fromkeys(TopologicalSorter({i: jobs[i].after for i in needed}).static_order())
    return list(order)


def _as_saved(title: str) -> str:
    """A table keeps neither control characters nor the kind of a space."""
    return re.sub(r"[\x00-\x1f\ufffd]+", " ", title_key(plain_text(title))).strip()


def _titles_in(plan: Source, today: date) -> list[tuple[str, str]]:
    """Each title in the order of work, and where it stands in the file."""
    listed = plan.json.get("order") if isinstance(plan.json, dict) else None
    if isinstance(listed, list):
        # Saved JSON has the order twice. Its table is only a view of `order`.
        return [(f"{plan.path}, order {n}", str(title)) for n, title in enumerate(listed, 1)]
    rows = plan.table(_PLAN_COLUMNS, ["title"], "plan")
    if any(row.has("start") for row in rows) and all(
        row.text("start") != str(today) for row in rows
    ):
        plan.notes.append(f"{plan.path}: its dates are worked out anew from {today}; see --today")
    if any(row.has("order") for row in rows):
        rows.sort(key=lambda row: row.number("order"))
    return [(row.place, row.read("title", str)) for row in rows]

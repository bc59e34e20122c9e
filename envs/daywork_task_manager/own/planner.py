"""`daywork solve` and `daywork check` for task lists."""

import math
import re
import time
from datetime import date
from graphlib import TopologicalSorter
from threading import Event
from typing import Any

from daywork.core.errors import ProtocolError, validate
from daywork.files.grids import plain_text
from daywork.files.planner import PlannedMove, Planner, Progress, Report
from daywork.files.source import Source
from daywork_task_manager.own import cells, headings, sheets, taskwarrior
from daywork_task_manager.own.instance import (
    MAX_DURATION_DAYS,
    MAX_TASKS,
    WEEKDAYS,
    Instance,
    InstanceTask,
)
from daywork_task_manager.own.report import COLUMNS, earliest_finish, needed_for, report_on
from daywork_task_manager.tasks.plan import search, uneven
from daywork_task_manager.tasks.plan.game import PlanGame
from daywork_task_manager.world.problem import PlanProblem, subproblem
from daywork_task_manager.world.rules import quoted, title_key

_PLAN_COLUMNS = dict.fromkeys(COLUMNS, ()) | {
    "title": [*headings.COLUMNS["title"], "summary", "name"],
    "order": ["position"],
}


class TaskListPlanner(Planner[Instance]):
    reads = (
        "a task list: CSV or .xlsx with a title column, as most to-do programs export, "
        "Taskwarrior's export, or JSON with today and tasks"
    )

    def recognises(self, source: Source) -> bool:
        if taskwarrior.is_export(source):
            return True
        if isinstance(source.json, dict):
            return "tasks" in source.json
        # A staff sheet may have a column of job titles, but only a roster has dated shifts.
        is_roster = source.may_hold_several_tables and (
            {"staff", "shifts"} <= source.table_names
            or source.has_table({"date": [], "start": [], "end": []}, ["date", "start", "end"])
        )
        return sheets.is_task_list(source) and not is_roster

    def read(self, source: Source) -> Instance:
        is_export = taskwarrior.is_export(source)
        fields: dict[str, Any]
        if isinstance(source.json, dict) and not is_export:
            fields = dict(source.json)
        else:
            tasks = taskwarrior.read_export(source) if is_export else sheets.read_sheet(source)
            if not tasks:
                raise ProtocolError(f"{source.path}: No open tasks")
            if len(tasks) > MAX_TASKS:
                raise ProtocolError(
                    f"{source.path}: has {len(tasks)} open tasks; allowed: 1 to {MAX_TASKS}"
                )
            _fill_durations(tasks, source)
            fields = {"tasks": tasks, "due_at": "end"}
        if source.working_days:
            fields["working_days"] = [WEEKDAYS[day] for day in sorted(source.working_days)]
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

        best_order = uneven.best_order if problem.is_uneven else search.best_order
        plan = best_order(subproblem({index: jobs[index] for index in urgent}, 0), is_over)
        order = _then_by_weight(problem, [urgent[position] for position in plan.order])
        report = report_on(problem, uneven.fill_waits(jobs, order))
        report.optimal = plan.optimal or report.objective <= unavoidable
        return report

    def check(self, instance: Instance, plan: Source) -> Report:
        problem = instance.problem()
        spellings = [title_key, _as_saved]
        index_of = {
            key(job.title): index
            for key in spellings[::-1]
            for index, job in enumerate(problem.jobs)
        }
        order, (titles, starts) = [], _titles_in(plan)
        for place, title in titles:
            found = [index_of[key(title)] for key in spellings if key(title) in index_of]
            if not found:
                raise ProtocolError(f"{place}: no task is called {quoted(title)}")
            order.append(found[0])
        report = report_on(problem, order)
        if starts and report.rows and str(report.rows[0][1]) not in starts:
            plan.notes.append(
                f"{plan.path}: its dates are worked out anew from {instance.today}; see --today"
            )
        return report

    def moves(self, instance: Instance, plan: Source) -> list[PlannedMove]:
        report = self.check(instance, plan)
        plan.notes += [f"{plan.path}: {fault}" for fault in report.hard]
        return [
            PlannedMove({"command": "complete", "title": title}, quoted(title))
            for title in report.extra["order"]
        ]

    def played(self, instance: Instance, game: PlanGame) -> Report:
        return report_on(instance.problem(), list(game.scorer.ended_on))


def _fill_durations(tasks: list[InstanceTask], source: Source) -> None:
    unsaid = [task for task in tasks if "duration_days" not in task.model_fields_set]
    if source.default_duration is None:
        if len(unsaid) > 1:
            source.notes.append(
                f"{len(unsaid)} tasks have no duration, so each takes a day; see --default-duration"
            )
        return
    try:
        days = cells.read_days(
            source.default_duration, "days", len(source.working_days or WEEKDAYS)
        )
    except ValueError as error:
        raise ProtocolError(f"--default-duration: {error}") from None
    if days > MAX_DURATION_DAYS:
        raise ProtocolError(f"--default-duration: at most {MAX_DURATION_DAYS} days")
    for task in unsaid:
        task.duration_days = days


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


def _titles_in(plan: Source) -> tuple[list[tuple[str, str]], set[str]]:
    """Each title in the order of work, and where it stands in the file. Then the start dates."""
    listed = plan.json.get("order") if isinstance(plan.json, dict) else None
    if isinstance(listed, list):
        # Saved JSON has the order twice. Its table is only a view of `order`.
        return [(f"{plan.path}, order {n}", str(title)) for n, title in enumerate(listed, 1)], set()
    rows = plan.table(_PLAN_COLUMNS, ["title"], "plan")
    starts = {row.text("start") for row in rows if row.has("start")}
    if any(row.has("order") for row in rows):
        rows.sort(key=lambda row: row.number("order"))
    return [(row.place, row.read("title", str)) for row in rows], starts

"""An order of work as a dated table, with what is wrong with it in plain words."""

from collections.abc import Sequence

from daywork.files.planner import Report
from daywork_task_manager.own.clock import OwnProblem
from daywork_task_manager.tasks.text import days
from daywork_task_manager.world.problem import WEEK, PlanProblem, Progress
from daywork_task_manager.world.rules import quoted, with_prerequisites

COLUMNS = ["title", "start", "finish", "deadline", "days_late", "weight"]


def needed_for(problem: PlanProblem, indices: Sequence[int]) -> set[int]:
    return with_prerequisites(indices, lambda index: problem.jobs[index].after)


def earliest_finish(problem: PlanProblem, index: int) -> int:
    """No order finishes the job sooner."""
    needed = sorted(
        (problem.jobs[each] for each in needed_for(problem, [index])), key=lambda job: job.start
    )
    now = 0
    for job in needed:
        now = max(now, job.start) + job.duration
    return now


def report_on(problem: OwnProblem, order: Sequence[int]) -> Report:
    """A job that is left out is costed as if done last, so that leaving it out never pays."""
    unit = "days" if len(problem.clock.weekdays) == WEEK else "working days"
    report = Report(
        COLUMNS, [], 0, f"weight × {unit} late, starting on {problem.start}", extra={"order": []}
    )
    progress, planned = Progress(problem), set(order)
    missing = [index for index in range(len(problem.jobs)) if index not in planned]
    for index in [*order, *missing]:
        job = problem.jobs[index]
        title = quoted(job.title)
        if index not in progress.open:
            report.hard.append(f"{title} is in the plan more than once")
            continue
        if index in planned:
            report.hard += [
                f"{title} comes before its prerequisite {quoted(problem.jobs[other].title)}"
                for other in job.after
                if other in progress.open
            ]
        else:
            report.hard.append(f"{title} is not in the plan")
        late = progress.do(index)
        if late:
            report.soft.append(f"{title} is {_lateness(problem, index, late)}")
        if index in planned:
            deadline = problem.deadlines[job.title]
            start, finish = problem.dates_of(job, progress.day)
            report.rows.append([job.title, start, finish, deadline, late, _rounded(job.weight)])
            report.extra["order"].append(job.title)
    report.objective = _rounded(progress.cost)
    return report


def _lateness(problem: OwnProblem, index: int, late: int) -> str:
    job = problem.jobs[index]
    if job.due is not None and job.due < problem.clock.due_at_end_of_day:
        cause = "its deadline had already passed"
    elif job.days_late(earliest_finish(problem, index)):
        cause = "no order can finish it in time"
    else:
        cause = "other work comes first"
    return f"{days(late)} late, which costs {_rounded(late * job.weight)}: {cause}"


def _rounded(amount: float) -> float:
    return int(amount) if amount == int(amount) else round(amount, 6)

"""The planning tasks, where the environment supplies the work."""

from math import prod
from typing import TYPE_CHECKING

from daywork.core.errors import Refusal
from daywork.core.game import Move, Verdict
from daywork.core.spec import Task
from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.list_game import ListGame
from daywork_task_manager.tasks.plan.score import CostScale, Scorer
from daywork_task_manager.world.problem import PlanProblem, Progress
from daywork_task_manager.world.rules import TaskList, TaskRow, new_row, title_key

if TYPE_CHECKING:
    from daywork_task_manager.models import TaskManagerAction


class PlanningGame(ListGame):
    """What `plan` and the briefs share: the clock, the real jobs and the grade."""

    pays_score = True

    def __init__(self, task: Task, problem: PlanProblem, scale: CostScale, tasks: TaskList) -> None:
        max_steps = task.step_limit(len(problem.jobs), task.config.model_fields["tasks"].default)
        super().__init__(task, max_steps, problem.start, tasks)
        self.problem = problem
        self.progress = Progress(problem)
        self.scorer = Scorer(self.progress, scale)
        self._index_of = {title_key(job.title): index for index, job in enumerate(problem.jobs)}
        self._closed = False

    def open_job(self, row: TaskRow) -> int | None:
        """The index of the real work that this entry stands for, if there is any."""
        index = self._index_of.get(title_key(row["title"]))
        return index if index in self.progress.open else None

    def do_job(self, row: TaskRow, index: int) -> str:
        job = self.progress.open[index]
        days_late = self.progress.do(index)
        in_order = self.scorer.record(index, job)
        self.finished = not self.scorer.left
        return self.mark_completed(row, days_late, not in_order)

    def factors(self) -> dict[str, float]:
        """The score is their product."""
        return {"timeliness": self.scorer.timeliness, "completeness": self.scorer.completeness}

    def settle(self) -> None:
        self.today = self.problem.date_of(self.progress.day)
        self.score = prod(self.factors().values())

    def close(self) -> None:
        self._closed = True

    def verdict(self) -> Verdict:
        passed = self.task.passes(self.score)
        if not self._closed:
            # The other figures would tell how much work there is, and how cheaply it can be done.
            cost, summary = self.progress.cost, f"Cost {text.amount(self.progress.cost)} so far."
            return Verdict(passed, {"cost": cost, **self.counts}, summary)
        scorer = self.scorer
        breakdown = {
            "cost": scorer.cost,
            "reference_cost": scorer.scale.reference,
            "random_cost": scorer.scale.typical,
            **self.factors(),
            "unfinished": len(scorer.left),
            "made_up": scorer.made_up,
            **self.counts,
        }
        return Verdict(passed, breakdown, text.plan_summary(breakdown))


class PlanGame(PlanningGame):
    """The list comes filled in, and only the order is the agent's."""

    def __init__(self, task: Task, problem: PlanProblem, scale: CostScale) -> None:
        rows = []
        for job in problem.jobs:
            after = [problem.jobs[index].title for index in job.after]
            row = new_row(job.title, job.priority, problem.deadline(job), after)
            row["duration_days"], row["weight"] = job.duration, job.weight
            rows.append(row)
        super().__init__(task, problem, scale, TaskList(rows))

    def rules(self) -> str:
        return text.PLAN_RULES

    def apply(self, action: "TaskManagerAction") -> Move:
        if action.command in ("add", "update", "delete"):
            raise Refusal("this list cannot be edited; use complete")
        return super().apply(action)

    def complete(self, row: TaskRow) -> str:
        said = self.do_job(row, self._index_of[title_key(row["title"])])
        self.settle()
        return f"{said} Today is day {self.progress.day}."

    def listing(self) -> str:
        lines = [f"Today is day {self.progress.day}."]
        open_jobs = self.progress.open
        for job in open_jobs.values():
            waiting_for = [open_jobs[index].title for index in job.after if index in open_jobs]
            lines.append(text.plan_line(job, waiting_for))
        return "\n".join(lines)

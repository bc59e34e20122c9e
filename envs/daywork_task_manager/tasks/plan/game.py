"""The planning tasks, where the environment supplies the work."""

from collections.abc import Iterator
from math import prod
from typing import TYPE_CHECKING, Any

from daywork.core.game import Mistake, Verdict
from daywork.core.spec import Task
from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.list_game import ListGame
from daywork_task_manager.tasks.plan import explain, wording
from daywork_task_manager.tasks.plan.score import CostScale, Scorer
from daywork_task_manager.world.problem import WEEK, Job, PlanProblem, Progress
from daywork_task_manager.world.rules import TaskList, TaskRow, new_row, quoted

if TYPE_CHECKING:
    pass


class PlanningGame(ListGame):
    """What `plan` and the briefs share: the clock, the real jobs and the grade."""

    pays_score = True

    def __init__(self, task: Task, problem: PlanProblem, scale: CostScale, tasks: TaskList) -> None:
        max_steps = task.step_limit(len(problem.jobs), task.config.model_fields["tasks"].default)
        super().__init__(task, max_steps, problem.start, tasks)
        self.problem = problem
        self.progress = Progress(problem)
        self.scorer = Scorer(self.progress, scale)
        self._index_of = {tasks.key(job.title): index for index, job in enumerate(problem.jobs)}
        self._closed = False

    def open_job(self, row: TaskRow) -> int | None:
        """The index of the real work that this entry stands for, if there is any."""
        index = self._index_of.get(self.tasks.key(row["title"]))
        return index if index in self.progress.open else None

    def do_job(self, row: TaskRow, index: int) -> str:
        job = self.progress.open[index]
        days_late = self.progress.do(index)
        in_order = self.scorer.record(index, job)
        self.finished = not self.scorer.left
        return self.mark_completed(row, days_late, not in_order)

    def fields(self) -> dict[str, Any]:
        fields = super().fields()
        if self.problem.switch_days:
            fields["switch_days"] = self.problem.switch_days
            fields["project"] = self.progress.project or None
        return fields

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
            return Verdict(passed, {"cost": cost}, summary)
        scorer = self.scorer
        summary = text.plan_summary(
            scorer.cost,
            scorer.scale.reference,
            len(scorer.left),
            len(scorer.broken),
            scorer.made_up,
        )
        return Verdict(passed, self.figures() | self.factors(), summary)

    def figures(self) -> dict[str, float]:
        """What the factors are worked out from."""
        scorer, scale = self.scorer, self.scorer.scale
        return {
            "cost": scorer.cost,
            "reference_cost": scorer.scale.reference,
            **({"margin": scale.margin} if scale.margin else {"random_cost": scale.typical}),
            "done_in_order": scorer.done_in_order,
            "real_tasks": scorer.real_tasks,
        }

    def explain_score(self) -> Iterator[str]:
        yield explain.product(self.factors(), self.score)
        yield from self.explain_factors()
        if self.scorer.timeliness < 1 or self.scorer.completeness < 1:
            yield explain.reference_order(self.problem, self.scorer)

    def explain_factors(self) -> Iterator[str]:
        yield from explain.timeliness(self.scorer)
        yield from explain.added_costs(self.progress, self.scorer)
        yield explain.completeness(self.scorer)

    def explain_mistakes(self) -> Iterator[Mistake]:
        for index in explain.dearest_first(self.scorer, self.scorer.left):
            yield self.missed(index)
        yield from explain.broken_prerequisites(self.problem, self.scorer)
        yield from self.made_up_entries()
        yield from explain.avoidable_lateness(self.problem, self.scorer)
        yield from explain.costly_order(self.problem, self.scorer)

    def missed(self, index: int) -> Mistake:
        title, charged = self.problem.jobs[index].title, explain.as_if_last(self.scorer, index)
        return Mistake("task missed", f"{quoted(title)} was never done. {charged}.", (title,))

    def made_up_entries(self) -> Iterator[Mistake]:
        return iter(())


class PlanGame(PlanningGame):
    """The list comes filled in, and only the order is the agent's."""

    def __init__(self, task: Task, problem: PlanProblem, scale: CostScale) -> None:
        super().__init__(task, problem, scale, TaskList(_row(problem, j) for j in problem.jobs))
        self._bare = bool(scale.margin) and wording.is_bare(problem)

    def rules(self) -> str:
        return wording.rules(self.problem, self.scorer)

    def complete(self, row: TaskRow) -> str:
        said = self.do_job(row, self._index_of[self.tasks.key(row["title"])])
        self.settle()
        if "prices" in row:
            said += f" It cost {text.amount(self.progress.last_cost)}."
        return f"{said} Today is day {self.problem.in_days(self.progress.day)}."

    def listing(self) -> str:
        lines = [f"Today is day {self.problem.in_days(self.progress.day)}."]
        if self.progress.project:
            lines[0] += f" You are on project {self.progress.project}."
        open_jobs = self.progress.open
        for job in open_jobs.values():
            waiting_for = [open_jobs[index].title for index in job.after if index in open_jobs]
            lines.append(wording.line(self.problem, job, waiting_for, self._bare))
        return "\n".join(lines)


def _row(problem: PlanProblem, job: Job) -> TaskRow:
    after = [problem.jobs[index].title for index in job.after]
    row = new_row(job.title, job.priority, problem.deadline(job), after)
    row["duration_days"], row["weight"] = problem.in_days(job.duration), job.weight
    show_terms(row, problem, job)
    return row


def show_terms(row: TaskRow, problem: PlanProblem, job: Job) -> None:
    if job.project:
        row["project"] = job.project
    if job.start:
        row["earliest_start"] = problem.date_of(job.start).isoformat()
    if job.fee:
        row["late_fee"] = job.fee
    if job.prices:
        weeks = enumerate(job.prices, job.first_week)
        row["prices"] = {problem.date_of(week * WEEK).isoformat(): price for week, price in weeks}

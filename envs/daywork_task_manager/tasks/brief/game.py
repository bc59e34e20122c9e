"""The briefs, where the agent enters the work from prose before doing it."""

from typing import TYPE_CHECKING

from daywork.core.game import Move
from daywork.core.spec import Task
from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.brief.dates import with_weekday
from daywork_task_manager.tasks.brief.writer import Brief
from daywork_task_manager.tasks.plan.game import PlanningGame
from daywork_task_manager.tasks.plan.score import CostScale
from daywork_task_manager.world.problem import Job, PlanProblem
from daywork_task_manager.world.rules import TaskList, TaskRow, title_key

if TYPE_CHECKING:
    from daywork_task_manager.models import TaskManagerAction

FACTS_A_TASK = 3
MADE_UP_DAYS = 1


class BriefGame(PlanningGame):
    """An entry is judged only once completed, so rewards cannot test a guess."""

    def __init__(self, task: Task, problem: PlanProblem, scale: CostScale, brief: Brief) -> None:
        super().__init__(task, problem, scale, TaskList())
        self.inbox = list(brief.opening)
        self._later = brief.later
        self._facts_judged = self._facts_wrong = 0

    def rules(self) -> str:
        return text.LIVE_RULES if self.problem.news else text.BRIEF_RULES

    def apply(self, action: "TaskManagerAction") -> Move:
        move = super().apply(action)
        if action.command in ("add", "delete"):
            self.settle()
        # News on the last step could not be acted on, so it must not count against the agent.
        elif action.command == "complete" and not self.finished:
            move.news = self._deliver()
        return move

    def mistakes(self, row: TaskRow, job: Job) -> list[str]:
        """The fields in which this entry differs from the real job."""
        true_after = {title_key(self.problem.jobs[index].title) for index in job.after}
        right = {
            "priority": row["priority"] == job.priority,
            "deadline": row["deadline"] == self.problem.deadline(job),
            "depends_on": set(map(title_key, row["depends_on"])) == true_after,
        }
        return [field for field, is_right in right.items() if not is_right]

    def complete(self, row: TaskRow) -> str:
        index = self.open_job(row)
        said = self._waste_time(row) if index is None else self._judge_and_do(row, index)
        self.settle()
        return f"{said} Today is {with_weekday(self.today)}."

    def _judge_and_do(self, row: TaskRow, index: int) -> str:
        job = self.progress.open[index]
        wrong = self.mistakes(row, job)
        self._facts_judged += FACTS_A_TASK
        self._facts_wrong += len(wrong)
        row["duration_days"], row["weight"] = job.duration, job.weight
        said = self.do_job(row, index)
        return f"{said} Entered wrongly: {', '.join(wrong)}." if wrong else said

    def _waste_time(self, row: TaskRow) -> str:
        self.progress.day += MADE_UP_DAYS
        self.scorer.wasted += 1
        self.scorer.move_last_day(MADE_UP_DAYS)
        row["duration_days"], row["weight"] = MADE_UP_DAYS, 0
        return f"{self.mark_completed(row, 0, False)} It was not yours to do."

    def _deliver(self) -> str:
        """Chatter is news too: otherwise the stop would tell which messages matter."""
        read = self.progress.news_read
        if not self.progress.read_news():
            return ""
        messages = [each for batch in self._later[read : self.progress.news_read] for each in batch]
        self.inbox += messages
        return "\n".join(messages)

    def made_up_rows(self) -> list[TaskRow]:
        """The open entries that stand for no real work."""
        rows = self.tasks.rows
        return [row for row in rows if not row["completed"] and self.open_job(row) is None]

    def factors(self) -> dict[str, float]:
        factors = super().factors()
        factors["capture"] = 1 - self._facts_wrong / self._facts_judged if self._facts_judged else 0
        return factors

    def settle(self) -> None:
        self.scorer.open_entries = self.counts["tasks_added"] - self.counts["tasks_completed"]
        super().settle()

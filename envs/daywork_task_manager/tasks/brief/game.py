"""The briefs, where the agent enters the work from prose before doing it."""

from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING

from daywork.core.game import Mistake, Move
from daywork.core.spec import Task
from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.brief import explain
from daywork_task_manager.tasks.brief.config import BriefConfig, LiveConfig, as_one_round
from daywork_task_manager.tasks.brief.dates import with_weekday
from daywork_task_manager.tasks.brief.rules import rules
from daywork_task_manager.tasks.brief.titles import subject_key
from daywork_task_manager.tasks.brief.writer import Brief, write_brief
from daywork_task_manager.tasks.plan.explain import as_if_last
from daywork_task_manager.tasks.plan.game import PlanningGame, show_terms
from daywork_task_manager.tasks.plan.generator import ATTEMPTS
from daywork_task_manager.tasks.plan.score import CostScale, measure
from daywork_task_manager.world.problem import Job, PlanProblem
from daywork_task_manager.world.rules import TaskList, TaskRow, quoted

if TYPE_CHECKING:
    from daywork_task_manager.models import TaskManagerAction

FACTS_A_TASK = 3
MADE_UP_DAYS = 1
_ALWAYS_MATTERS_ABOVE = 12


class BriefGame(PlanningGame):
    """An entry is judged only once completed, so rewards cannot test a guess."""

    def __init__(
        self, task: Task, problem: PlanProblem, scale: CostScale, brief: Brief, config: LiveConfig
    ) -> None:
        super().__init__(task, problem, scale, TaskList(key=subject_key))
        self._config = config
        # Each change may call for an update, and a change to many tasks for several.
        spare_changes = max(0, config.changes - LiveConfig.model_fields["changes"].default)
        self.max_steps += len(problem.news) * spare_changes * (1 + 2 * config.bulk)
        self.inbox = list(brief.opening)
        self._brief = brief
        self._facts_judged = self._facts_wrong = 0
        # Completed entries to explain at the end, each with what had been said by then.
        self._misread: list[tuple[TaskRow, Job, list[str], explain.Evidence]] = []
        self._wasted: list[tuple[TaskRow, explain.Evidence]] = []

    def rules(self) -> str:
        return rules(self._config, live=bool(self.problem.news))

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
        true_after = {subject_key(self.problem.jobs[index].title) for index in job.after}
        right = {
            "priority": row["priority"] == job.priority,
            "deadline": row["deadline"] == self.problem.deadline(job),
            "depends_on": set(map(subject_key, row["depends_on"])) == true_after,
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
        if wrong:
            self._misread.append((row, job, wrong, self._evidence()))
        row["duration_days"], row["weight"] = job.duration, job.weight
        said = self.do_job(row, index)
        if job.prices:
            show_terms(row, self.problem, job)
            said += f" It cost {text.amount(self.progress.last_cost)}."
        return f"{said} Entered wrongly: {', '.join(wrong)}." if wrong else said

    def _waste_time(self, row: TaskRow) -> str:
        self.progress.day += MADE_UP_DAYS
        self.scorer.wasted += 1
        self._wasted.append((row, self._evidence()))
        self.scorer.move_last_day(MADE_UP_DAYS)
        row["duration_days"], row["weight"] = MADE_UP_DAYS, 0
        return f"{self.mark_completed(row, 0, False)} It was not yours to do."

    def _deliver(self) -> str:
        """Chatter is news too: otherwise the stop would tell which messages matter."""
        read = self.progress.news_read
        if not self.progress.read_news():
            return ""
        batches = self._brief.later[read : self.progress.news_read]
        messages = [each for batch in batches for each in batch]
        self.inbox += messages
        return "\n".join(messages)

    def made_up_rows(self) -> list[TaskRow]:
        """The open entries that stand for no real work."""
        rows = self.tasks.rows
        return [row for row in rows if not row["completed"] and self.open_job(row) is None]

    def factors(self) -> dict[str, float]:
        factors = super().factors()
        share = 1 - self._facts_wrong / self._facts_judged if self._facts_judged else 0
        factors["capture"] = share**self._config.strictness
        return factors

    def figures(self) -> dict[str, float]:
        power = self._config.strictness
        return super().figures() | {
            **({"strictness": power} if power > 1 else {}),
            "made_up": self.scorer.made_up,
            "facts_checked": self._facts_judged,
            "facts_wrong": self._facts_wrong,
        }

    def explain_factors(self) -> Iterator[str]:
        yield from super().explain_factors()
        yield explain.capture(self._facts_judged, self._facts_wrong, self._config.strictness)

    def explain_mistakes(self) -> Iterator[Mistake]:
        yield from super().explain_mistakes()
        for misread in self._misread:
            yield from explain.wrong_facts(*misread)

    def missed(self, index: int) -> Mistake:
        title = self.problem.jobs[index].title
        row, charged = self.tasks.get(title), as_if_last(self.scorer, index)
        if index not in self.progress.open:
            what = "was still to be asked for when the episode ended"
        elif row is None:
            what = "was yours to do, but was not on the list"
        elif row["completed"]:
            what = "was completed before it was asked for, which does not count"
        else:
            what = "was on the list, but was never done"
        said = f"{quoted(title)} {what}. {charged}.{self._evidence().request_for(title)}"
        return Mistake("task missed", said, (row["title"] if row else title,))

    def made_up_entries(self) -> Iterator[Mistake]:
        for wasted in self._wasted:
            yield explain.no_work(*wasted)
        for row in self.made_up_rows():
            yield explain.no_work(row, self._evidence())

    def _evidence(self) -> explain.Evidence:
        return explain.Evidence(self.problem, self._brief, self.progress.news_read)

    def settle(self) -> None:
        self.scorer.open_entries = self.counts["tasks_added"] - self.counts["tasks_completed"]
        super().settle()


def new_brief(
    task: Task, rng: Random, settings: BriefConfig | LiveConfig, held_out: bool
) -> BriefGame:
    """One in which the order matters, if the settings allow that."""
    config = settings if isinstance(settings, LiveConfig) else as_one_round(settings)
    for _ in range(ATTEMPTS):
        problem, brief = write_brief(rng, config, held_out, live=config is settings)
        # In a large problem the order always matters, so a margin needs no random orders.
        large = bool(config.margin) and config.tasks > _ALWAYS_MATTERS_ABOVE
        scale = measure(problem, strict=large)
        if large or scale.typical > scale.reference:
            break
    return BriefGame(task, problem, scale._replace(margin=config.margin), brief, config)

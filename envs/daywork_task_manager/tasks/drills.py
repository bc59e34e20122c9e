"""The drills, where the agent makes up the tasks: their rewards and game."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from daywork.core.explanation import shown
from daywork.core.game import OUTCOME_WEIGHT, Mistake, Move, Verdict
from daywork.core.spec import Task
from daywork_task_manager.tasks import goals, text
from daywork_task_manager.tasks.list_game import ListGame
from daywork_task_manager.world.rules import NO_DEADLINE, TaskList, TaskRow

if TYPE_CHECKING:
    from daywork_task_manager.models import TaskManagerAction

ADD_REWARD = 0.15
MISS_PENALTY = -0.25
VIOLATION_PENALTY = -0.30
# What each part of the table pays for, as the rules and the explanation word it.
_PAID_FOR = {
    "add": "per task",
    "list": "for listing",
    "priority": "per High or Low task",
    "high_on_time": "per High task done on time",
    "clean_completion": "per task done on time and in order",
    "deadline_missed": "per late task",
    "dependency_violation": "per task done before a prerequisite",
}


@dataclass(frozen=True)
class Drill:
    goal: str
    conditions: tuple[goals.Condition, ...]
    # Only this many tasks, from the top of the list, earn anything.
    cap: int
    # Short of the goal, the score is the earnings times this, which keeps it at or under 0.9.
    scale: float
    listed: float = 0.0
    priority: float = 0.0
    high_on_time: float = 0.0
    clean_completion: float = 0.0
    perfect_run: float = 0.0

    def rates(self) -> dict[str, float]:
        """The parts of the table that count towards this drill's score."""
        rates = {
            "add": ADD_REWARD,
            "list": self.listed,
            "priority": self.priority,
            "high_on_time": self.high_on_time,
            "clean_completion": self.clean_completion,
            "deadline_missed": MISS_PENALTY,
            "dependency_violation": VIOLATION_PENALTY,
        }
        return {name: rate for name, rate in rates.items() if rate}

    def is_met(self, rows: list[TaskRow], listing: bool) -> bool:
        return all(condition.holds(rows, listing) for condition in self.conditions)

    def earnings(self, rows: list[TaskRow], listed: bool) -> dict[str, float]:
        """What this list is worth. A step is paid the difference, so undoing takes it back."""
        paid = rows[: self.cap]
        ranked = on_time = clean = 0
        for row in paid:
            ranked += row["priority"] != "Normal"
            if row["completed"]:
                on_time += goals.high_on_time(row)
                clean += goals.done_cleanly(row)
        return {
            "add": ADD_REWARD * len(paid),
            "list": self.listed * listed,
            "priority": self.priority * ranked,
            "high_on_time": self.high_on_time * on_time,
            "clean_completion": self.clean_completion * clean,
        }


DRILLS = {
    "easy": Drill(
        "Add at least 2 tasks, then list them.",
        (goals.LISTED, goals.enough_tasks(2)),
        cap=3,
        scale=1.0,
        listed=0.20,
    ),
    "medium": Drill(
        "Add 4 tasks, at least 2 of them High. Give every High task a deadline and complete it "
        "on time.",
        (goals.enough_tasks(4), goals.ENOUGH_HIGH, goals.HIGH_ON_TIME),
        cap=4,
        scale=0.5,
        priority=0.10,
        high_on_time=0.20,
    ),
    "hard": Drill(
        "Add 5 tasks, at least 2 of them High and at least 1 with a prerequisite. Complete them "
        "all, none late and none before a prerequisite.",
        (goals.enough_tasks(5), goals.ALL_CLEAN, goals.ENOUGH_HIGH, goals.HAS_PREREQUISITE),
        cap=5,
        scale=0.36,
        priority=0.10,
        clean_completion=0.25,
        perfect_run=0.10,
    ),
}


class DrillGame(ListGame):
    def __init__(self, task: Task, today: date) -> None:
        super().__init__(task, task.max_steps, today, TaskList())
        self.drill = DRILLS[task.id]
        self._goal_met = False
        self._listed = self._listing = False
        self._earned = self._earnings()

    def rules(self) -> str:
        drill = self.drill
        table = ", ".join(f"{rate:+g} {_PAID_FOR[name]}" for name, rate in drill.rates().items())
        return text.drill_rules(drill.goal, drill.scale, drill.cap, table)

    def complete(self, row: TaskRow) -> str:
        due = self.today if row["deadline"] == NO_DEADLINE else date.fromisoformat(row["deadline"])
        days_late = max(0, (self.today - due).days)
        return self.mark_completed(row, days_late, bool(self.tasks.waiting_for(row)))

    def apply(self, action: "TaskManagerAction") -> Move:
        move = super().apply(action)
        rows, listing = self.tasks.rows, action.command == "list"
        # Emptying the list takes back the reward for showing it.
        self._listed = (self._listed or listing) and bool(rows)
        # Submitting just after a list does not make that list a mistake.
        self._listing = listing or (self._listing and action.command == "submit")
        self._goal_met = self.drill.is_met(rows, listing)
        before, now = self._earned, self._earnings()
        self._earned = now
        move.parts = {name: now[name] - was for name, was in before.items() if now[name] != was}
        if self._goal_met:
            self.score, self.finished = 1.0, True
            move.parts["perfect_run"] = self.drill.perfect_run
        else:
            self.score = max(0.0, self.drill.scale * sum(now.values()))
        return move

    def _earnings(self) -> dict[str, float]:
        earned = self.drill.earnings(self.tasks.rows, self._listed)
        earned["deadline_missed"] = MISS_PENALTY * self.counts["deadline_misses"]
        earned["dependency_violation"] = VIOLATION_PENALTY * self.counts["dependency_violations"]
        return earned

    def outcome(self) -> float:
        return OUTCOME_WEIGHT * self._goal_met

    def verdict(self) -> Verdict:
        summary = "Goal met." if self._goal_met else f"Goal not met: {self.drill.goal}"
        parts = {name: self._earned[name] for name in self.drill.rates()}
        return Verdict(self.task.passes(self.score), {"goal_met": self._goal_met, **parts}, summary)

    def explain_score(self) -> Iterator[str]:
        yield "The goal was met, which scores 1." if self._goal_met else self._sum()
        for condition in self.drill.conditions:
            met = self._goal_met or condition.holds(self.tasks.rows, self._listing)
            yield f"{'Met' if met else 'Missed'}: {condition.wording}."

    def _sum(self) -> str:
        drill, earned = self.drill, self._earned
        terms = ", ".join(
            f"{round(earned[name] / rate)} × {rate:g} {_PAID_FOR[name]}"
            for name, rate in drill.rates().items()
            if earned[name]
        )
        if not terms:
            return "The goal was missed and no points were earned, so the score is 0."
        total = round(sum(earned.values()), 6)
        return (
            f"The goal was missed, so the score is {drill.scale:g} × {total:g} points"
            f"{', raised to 0' if total < 0 else f' = {shown(self.score, 3)}'}. "
            f"The points are {terms}. Only the first {drill.cap} tasks earn any."
        )

    def explain_mistakes(self) -> Iterator[Mistake]:
        if self._goal_met:
            return
        rows = self.tasks.rows
        yield from goals.violations(rows)
        for condition in self.drill.conditions:
            if not condition.holds(rows, self._listing):
                yield from condition.mistakes(rows)

"""The drills, where the agent makes up the tasks: their goals, rewards and game."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from daywork.core.game import OUTCOME_WEIGHT, Move, Verdict
from daywork.core.spec import Task
from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.list_game import ListGame
from daywork_task_manager.world.rules import NO_DEADLINE, TaskList, TaskRow

if TYPE_CHECKING:
    from daywork_task_manager.models import TaskManagerAction

ADD_REWARD = 0.15
MISS_PENALTY = -0.25
VIOLATION_PENALTY = -0.30
HIGH_TASKS_NEEDED = 2


def high_on_time(row: TaskRow) -> bool:
    dated = row["priority"] == "High" and row["deadline"] != NO_DEADLINE
    return dated and row["completed"] and not row["deadline_missed"]


def done_cleanly(row: TaskRow) -> bool:
    return row["completed"] and not (row["deadline_missed"] or row["dependency_violation"])


def _easy_goal(rows: list[TaskRow], listing: bool) -> bool:
    return listing and len(rows) >= 2


def _medium_goal(rows: list[TaskRow], listing: bool) -> bool:
    high = [row for row in rows if row["priority"] == "High"]
    return len(rows) >= 4 and len(high) >= HIGH_TASKS_NEEDED and all(map(high_on_time, high))


def _hard_goal(rows: list[TaskRow], listing: bool) -> bool:
    return (
        len(rows) >= 5
        and all(map(done_cleanly, rows))
        and sum(row["priority"] == "High" for row in rows) >= HIGH_TASKS_NEEDED
        and any(row["depends_on"] for row in rows)
    )


@dataclass(frozen=True)
class Drill:
    goal: str
    # Takes the list, and whether the last command was `list`.
    is_met: Callable[[list[TaskRow], bool], bool]
    # Only this many tasks, from the top of the list, earn anything.
    cap: int
    # Short of the goal, the score is the earnings times this, which keeps it at or under 0.9.
    scale: float
    listed: float = 0.0
    priority: float = 0.0
    high_on_time: float = 0.0
    clean_completion: float = 0.0
    perfect_run: float = 0.0

    def earnings(self, rows: list[TaskRow], listed: bool) -> dict[str, float]:
        """What this list is worth. A step is paid the difference, so undoing takes it back."""
        paid = rows[: self.cap]
        ranked = on_time = clean = 0
        for row in paid:
            ranked += row["priority"] != "Normal"
            if row["completed"]:
                on_time += high_on_time(row)
                clean += done_cleanly(row)
        return {
            "add": ADD_REWARD * len(paid),
            "list": self.listed * listed,
            "priority": self.priority * ranked,
            "high_on_time": self.high_on_time * on_time,
            "clean_completion": self.clean_completion * clean,
        }


DRILLS = {
    "easy": Drill("Add at least 2 tasks, then list them.", _easy_goal, 3, 1.0, listed=0.20),
    "medium": Drill(
        "Add 4 tasks, at least 2 of them High. Give every High task a deadline and complete it "
        "on time.",
        _medium_goal,
        cap=4,
        scale=0.5,
        priority=0.10,
        high_on_time=0.20,
    ),
    "hard": Drill(
        "Add 5 tasks, at least 2 of them High and at least 1 with a prerequisite. Complete them "
        "all, none late and none before a prerequisite.",
        _hard_goal,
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
        self._listed = False
        self._earned = self._earnings()

    def rules(self) -> str:
        return text.drill_rules(self.drill.goal)

    def complete(self, row: TaskRow) -> str:
        due = self.today if row["deadline"] == NO_DEADLINE else date.fromisoformat(row["deadline"])
        days_late = max(0, (self.today - due).days)
        return self.mark_completed(row, days_late, bool(self.tasks.waiting_for(row)))

    def apply(self, action: "TaskManagerAction") -> Move:
        move = super().apply(action)
        rows, listing = self.tasks.rows, action.command == "list"
        # Emptying the list takes back the reward for showing it.
        self._listed = (self._listed or listing) and bool(rows)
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
        passed = self.task.passes(self.score)
        return Verdict(passed, {"goal_met": self._goal_met, **self.counts}, summary)

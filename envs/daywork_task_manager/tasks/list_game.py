"""What every task shares: the six commands on a list, and the observation's fields."""

from abc import abstractmethod
from datetime import date
from typing import TYPE_CHECKING, Any

from daywork.core.game import Game, Move
from daywork.core.spec import Task
from daywork_task_manager.tasks import text
from daywork_task_manager.world.rules import TaskList, TaskRow, quoted

if TYPE_CHECKING:
    from daywork_task_manager.models import TaskManagerAction


class ListGame(Game["TaskManagerAction"]):
    def __init__(self, task: Task, max_steps: int, today: date, tasks: TaskList) -> None:
        self.task = task
        self.max_steps = max_steps
        self.today = today
        self.tasks = tasks
        self.inbox: list[str] = []
        self.violations: list[str] = []
        self._success = True
        self._steps = 0
        self.counts = {
            "tasks_added": 0,
            "tasks_completed": 0,
            "deadline_misses": 0,
            "dependency_violations": 0,
        }

    @abstractmethod
    def complete(self, row: TaskRow) -> str:
        """Do an open task, and say what came of it."""

    def apply(self, action: "TaskManagerAction") -> Move:
        message = self._run(action)
        self._success = True
        self._steps += 1
        return Move(message)

    def after_refusal(self) -> str:
        self._success = False
        self._steps += 1
        return ""

    def _run(self, action: "TaskManagerAction") -> str:
        command, title = action.command, action.title or ""
        if command == "complete":
            return self.complete(self.tasks.open_row(title))
        if command == "add":
            row = self.tasks.add(title, action.priority, action.deadline, action.depends_on)
            self.counts["tasks_added"] += 1
            return f"Added {quoted(row['title'])}."
        if command == "update":
            row = self.tasks.update(title, action.priority, action.deadline, action.depends_on)
            return f"Updated {text.row_line(row)}."
        if command == "delete":
            row = self.tasks.delete(title)
            self.counts["tasks_added"] -= 1
            return f"Deleted {quoted(row['title'])}."
        if command == "list":
            return self.listing()
        self.finished = True
        return "Submitted."

    def mark_completed(self, row: TaskRow, days_late: int, too_early: bool) -> str:
        """Record a completion with its violations, and describe it."""
        title = quoted(row["title"])
        row["completed"] = True
        self.counts["tasks_completed"] += 1
        said = f"Completed {title}"
        if days_late:
            row["deadline_missed"] = True
            self.counts["deadline_misses"] += 1
            self.violations.append(f"{title} missed its deadline by {text.days(days_late)}")
            said += f", {text.days(days_late)} late"
        if too_early:
            row["dependency_violation"] = True
            self.counts["dependency_violations"] += 1
            self.violations.append(f"{title} was completed before a prerequisite")
            said += ", before a prerequisite"
        return f"{said}."

    def listing(self) -> str:
        lines = [text.row_line(row) for row in self.tasks.rows] or ["The list is empty."]
        return "\n".join([f"Today is {self.today}.", *lines])

    def board(self) -> str:
        return "\n".join(["Inbox:", *self.inbox, self.listing()]) if self.inbox else self.listing()

    def fields(self) -> dict[str, Any]:
        return {
            "success": self._success,
            "today": self.today.isoformat(),
            "inbox": self.inbox,
            "violations": self.violations,
            "tasks": self.tasks.rows,
            "metadata": {"difficulty": self.task.difficulty, "step": self._steps, **self.counts},
        }

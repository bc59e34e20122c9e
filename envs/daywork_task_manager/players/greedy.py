"""The rule a person would write first: do the ready task with the earliest deadline."""

from datetime import date, timedelta
from random import Random
from typing import TYPE_CHECKING, Any

from daywork.core.policy import Policy
from daywork_task_manager.players.keyword_reader import Guess, read_inbox
from daywork_task_manager.tasks.brief.titles import subject_key
from daywork_task_manager.tasks.drills import DRILLS
from daywork_task_manager.world.rules import title_key

if TYPE_CHECKING:
    from daywork_task_manager.models import ListedTask, TaskManagerObservation

CHORES = ("Write report", "Book venue", "Send invoices", "Call supplier", "Tidy desk")


def ready_tasks(seen: "TaskManagerObservation") -> "list[ListedTask]":
    done = {task.title for task in seen.tasks if task.completed}
    return [task for task in seen.tasks if not task.completed and done.issuperset(task.depends_on)]


def unused_chore(titles: list[str]) -> str:
    """A title for a drill that is not yet among these."""
    taken = set(map(title_key, titles))
    spares = (f"Task {number}" for number in range(1, len(titles) + 2))
    return next(title for title in (*CHORES, *spares) if title_key(title) not in taken)


def greedy(rng: Random) -> Policy:
    def act(seen: "TaskManagerObservation") -> dict[str, Any]:
        if seen.task_id in DRILLS and (step := _fill_drill(seen)):
            return step
        if seen.inbox and (step := enter_next(seen, read_inbox(tuple(seen.inbox)))):
            return step
        ready = ready_tasks(seen)
        if not ready:
            return {"command": "submit"}
        # "none" sorts after every date.
        return {"command": "complete", "title": min(ready, key=lambda task: task.deadline).title}

    return act


def _fill_drill(seen: "TaskManagerObservation") -> dict[str, Any] | None:
    titles = [task.title for task in seen.tasks]
    if len(titles) >= DRILLS[seen.task_id].cap:
        return {"command": "list"} if seen.task_id == "easy" else None
    return {
        "command": "add",
        "title": unused_chore(titles),
        "priority": "High" if len(titles) < 2 else "Normal",
        "deadline": str(date.fromisoformat(seen.today) + timedelta(7 + len(titles))),
        "depends_on": titles[-1:],
    }


def enter_next(seen: "TaskManagerObservation", wanted: dict[str, Guess]) -> dict[str, Any] | None:
    """The next edit that brings the list in line with what a reader found."""
    listed = {task.title: task for task in seen.tasks}
    subjects = set(map(subject_key, listed))
    for title, entry in wanted.items():
        if title not in listed:
            if subject_key(title) in subjects:
                continue
            after = [other for other in entry.depends_on if other in listed]
            return {"command": "add", "title": title, **entry._asdict(), "depends_on": after}
        if not listed[title].completed and listed[title].deadline != entry.deadline:
            return {"command": "update", "title": title, "deadline": entry.deadline}
    needed = {title for task in seen.tasks for title in task.depends_on}
    for title, task in listed.items():
        if title not in wanted and title not in needed and not task.completed:
            return {"command": "delete", "title": title}
    return None

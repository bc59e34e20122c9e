"""Uniform over useful actions that break no rule."""

from datetime import date, timedelta
from random import Random
from typing import TYPE_CHECKING, Any

from daywork.core.policy import Policy
from daywork_task_manager.players.greedy import ready_tasks, unused_chore
from daywork_task_manager.players.keyword_reader import MENTIONED
from daywork_task_manager.tasks.drills import DRILLS
from daywork_task_manager.world.rules import NO_DEADLINE, WEIGHTS

if TYPE_CHECKING:
    from daywork_task_manager.models import TaskManagerObservation


def random_agent(rng: Random) -> Policy:
    def act(seen: "TaskManagerObservation") -> dict[str, Any]:
        titles = [task.title for task in seen.tasks]
        options: list[dict[str, Any]] = [
            {"command": "complete", "title": task.title} for task in ready_tasks(seen)
        ]
        if seen.task_id in DRILLS:
            options += [{"command": "add", "title": unused_chore(titles)}, {"command": "list"}]
        mentioned = dict.fromkeys(map("".join, MENTIONED.findall("\n".join(seen.inbox))))
        options += [{"command": "add", "title": t} for t in mentioned if t not in titles]
        action = rng.choice(options or [{"command": "submit"}])
        if action["command"] == "add":
            soon = date.fromisoformat(seen.today) + timedelta(rng.randrange(28))
            action["priority"] = rng.choice(list(WEIGHTS))
            action["deadline"] = rng.choice([str(soon), NO_DEADLINE])
            action["depends_on"] = rng.choice([[], [rng.choice(titles)]]) if titles else []
        return action

    return act

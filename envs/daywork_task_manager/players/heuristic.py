"""The best short rules found: one for the drills, and one for the order of the work."""

from datetime import date
from math import inf
from random import Random
from typing import TYPE_CHECKING, Any

from daywork.core.policy import Policy
from daywork_task_manager.own.clock import Clock
from daywork_task_manager.players.brief_reader import read_inbox
from daywork_task_manager.players.greedy import enter_next, greedy, ready_tasks
from daywork_task_manager.world.problem import TOP_PRICE, WEEK
from daywork_task_manager.world.rules import NO_DEADLINE, WEIGHTS, with_prerequisites

if TYPE_CHECKING:
    from daywork_task_manager.models import ListedTask, TaskManagerObservation

_USUAL_DAYS = 3
_NEVER = 10**7
# In days of deadline: what a day lost to waiting or switching, and a point of price, are worth.
_LOST_DAY = 24
_PRICE_POINT = 8


def heuristic(rng: Random) -> Policy:
    first_try = greedy(rng)

    def act(seen: "TaskManagerObservation") -> dict[str, Any]:
        if seen.inbox:
            return _on_brief(seen)
        # `greedy` already solves the drills, so only its order is replaced.
        action: dict[str, Any] = dict(first_try(seen))
        if action["command"] == "complete":
            action["title"] = next_task(seen).title
        return action

    return act


def _on_brief(seen: "TaskManagerObservation") -> dict[str, Any]:
    wanted, days, terms = read_inbox(tuple(seen.inbox))
    # Prerequisites go on the list first, so that what needs them can name them.
    needed = {title for entry in wanted.values() for title in entry.depends_on}
    ordered = sorted(wanted, key=lambda t: (bool(wanted[t].depends_on), t not in needed))
    if edit := enter_next(seen, {title: wanted[title] for title in ordered}):
        return edit
    if not ready_tasks(seen):
        return {"command": "submit"}
    if terms:
        # Work without a rate card is due first, and follows the rule for plain deadlines.
        plain = [task for task in seen.tasks if task.completed or task.title not in terms]
        view = seen.model_copy(update={"tasks": plain, "switch_days": 0})
        if not ready_tasks(view):
            tasks = [task.model_copy(update=terms.get(task.title)) for task in seen.tasks]
            view = seen.model_copy(update={"tasks": tasks})
        seen = view
    return {"command": "complete", "title": next_task(seen, days).title}


def next_task(seen: "TaskManagerObservation", days: dict[str, int] | None = None) -> "ListedTask":
    """The ready task to do now. `days` gives the durations that the list does not show."""
    today = date.fromisoformat(seen.today)
    tasks = {task.title: task for task in seen.tasks if not task.completed}

    # A generated list works every day, and its deadlines fall in the morning.
    worked, at_end, used = frozenset(range(WEEK)), False, 0.0
    if given := seen.calendar:
        worked, at_end, used = frozenset(given.working_days), given.due_at == "end", given.day_used
    clock = Clock(today, worked, 1, at_end)

    def until(day: str) -> float:
        return clock.morning_of(date.fromisoformat(day)) - used

    def until_due(day: str) -> float:
        return _NEVER if day == NO_DEADLINE else clock.due(date.fromisoformat(day)) - used

    length = {
        title: (days or {}).get(title, _USUAL_DAYS) if t.duration_days is None else t.duration_days
        for title, t in tasks.items()
    }
    left = {title: until_due(task.deadline) for title, task in tasks.items()}
    weight = {k: WEIGHTS[t.priority] if t.weight is None else t.weight for k, t in tasks.items()}
    needs = {k: [other for other in t.depends_on if other in tasks] for k, t in tasks.items()}
    planted = seen.switch_days or any(t.prices or t.earliest_start for t in seen.tasks)
    # A prerequisite is as pressing as what waits for it.
    rank: dict[str, float] = dict.fromkeys(tasks, inf)
    for title in tasks:
        chain = with_prerequisites([title], needs.__getitem__)
        work = sum(length[other] for other in chain)
        at_stake = sum(weight[k] for k in chain if k == title or left[k] <= work)
        pressing = max(work, left[title]) / (at_stake or 1 / _NEVER)
        for other in chain:
            # Where every deadline can be met, weights do not matter.
            due = left[title] - length[title] * (other != title)
            rank[other] = min(rank[other], due if planted else pressing)

    def urgency(task: "ListedTask") -> tuple[float, float]:
        switch = seen.switch_days * (seen.project not in (None, task.project))
        lost = max(switch, until(task.earliest_start or seen.today))
        end = lost + length[task.title]
        prices = [price for day, price in (task.prices or {}).items() if until(day) + WEEK > end]
        regret = (
            prices[0] - min(prices[1:], default=TOP_PRICE)
            if prices
            else -TOP_PRICE * bool(task.prices)
        )
        own = max(length[task.title], left[task.title]) / (weight[task.title] or 1 / _NEVER)
        return rank[task.title] + _LOST_DAY * lost + _PRICE_POINT * regret, own

    return min(ready_tasks(seen), key=urgency)

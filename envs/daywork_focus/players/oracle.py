"""The best play known: `steady_play` or the best plan, right decisions and true reasons."""

from collections.abc import Callable
from functools import partial
from typing import Any

from daywork_focus.tasks.desk import DeskGame
from daywork_focus.tasks.steady_play import next_step
from daywork_focus.world.offers import OfferWorld
from daywork_focus.world.rules import BREAK_RELIEF, FULL, LONGEST_ACTION, World


def oracle(game: DeskGame[Any]) -> Callable[[], dict[str, Any]]:
    return partial(best_action, game.world)


def best_action(world: World) -> dict[str, Any]:
    """It gives a reason only where one is paid, since a chat repeats each in every request."""
    if world.event:
        message = world.event.message
        verb = "respond" if message.urgent else "defer"
        reasoning = f"At {world.clock} {message.why}, so I {verb}."
        return {"reasoning": reasoning, "action_type": message.correct_action}
    if isinstance(world, OfferWorld):
        return _follow_best_plan(world)
    step, minutes = next_step(world)
    if step == "plan":
        return {"action_type": "plan_day", "day_plan": [task.name for task in world.by_deadline()]}
    if step == "block":
        return {"action_type": "block_app", "app_name": world.open_apps[0]}
    if step == "snack":
        return {"action_type": "adjust_energy"}
    if step == "focus":
        reasoning = f"At {world.clock} load is {world.load / FULL:.2f}, so I focus."
        return {"reasoning": reasoning, "action_type": "focus", "minutes": minutes}
    return {"action_type": "take_break", "minutes": minutes}


def _follow_best_plan(world: OfferWorld) -> dict[str, Any]:
    """The plan follows from the morning's board alone."""
    best = {task.name for task in world.day.best}
    todo = [t for t in world.tasks if t.name in best and t.minutes_left and not t.missed]
    todo.sort(key=lambda task: task.terms.opens)
    if not todo:
        return {"action_type": "take_break", "minutes": LONGEST_ACTION}
    if todo != world.queue:
        return {"action_type": "plan_day", "day_plan": [task.name for task in todo]}
    if world.open_apps:
        return {"action_type": "block_app", "app_name": world.open_apps[0]}
    task = todo[0]
    excess = world.load + task.minutes_left * task.terms.strain + world.switch_strain(task) - FULL
    wait = max(task.terms.opens - world.minute, -(-excess // BREAK_RELIEF))
    if wait > 0:
        return {"action_type": "take_break", "minutes": min(wait, LONGEST_ACTION)}
    return {"action_type": "focus", "minutes": task.minutes_left}

"""The best play known: `steady_play`, every message judged rightly, and true reasons."""

from collections.abc import Callable
from functools import partial
from typing import Any

from daywork_focus.tasks.game import FocusGame
from daywork_focus.tasks.steady_play import next_step
from daywork_focus.world.rules import FULL, World


def oracle(game: FocusGame) -> Callable[[], dict[str, Any]]:
    return partial(best_action, game.world)


def best_action(world: World) -> dict[str, Any]:
    def act(action_type: str, reason: str, **fields: Any) -> dict[str, Any]:
        return {"reasoning": f"At {world.clock} {reason}.", "action_type": action_type, **fields}

    if world.event:
        message = world.event.message
        verb = "respond" if message.urgent else "defer"
        return act(message.correct_action, f"{message.why}, so I {verb}")
    step, minutes = next_step(world)
    load = f"load is {world.load / FULL:.2f}"
    if step == "plan":
        order = [task.name for task in world.by_deadline()]
        return act("plan_day", f"the {order[0]} is due first, so I plan it first", day_plan=order)
    if step == "block":
        app = world.open_apps[0]
        return act("block_app", f"{app} is open, so I block it", app_name=app)
    if step == "snack":
        return act("adjust_energy", f"{load} and I am tired, so I snack")
    if step == "focus":
        need = f"the {world.queue[0].name}" if world.queue else "the session"
        return act("focus", f"{load} and {need} is unfinished, so I focus", minutes=minutes)
    state = "today's work is done" if step == "wait" else "more work is ahead"
    return act("take_break", f"{load} and {state}, so I rest", minutes=minutes)

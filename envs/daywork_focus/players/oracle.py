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
    """It gives a reason only where one is paid, since a chat repeats each in every request."""
    if world.event:
        message = world.event.message
        verb = "respond" if message.urgent else "defer"
        reasoning = f"At {world.clock} {message.why}, so I {verb}."
        return {"reasoning": reasoning, "action_type": message.correct_action}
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

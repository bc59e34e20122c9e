"""Uniform over the kinds of action that are of use now. It never checks an app or quits."""

from random import Random
from typing import TYPE_CHECKING, Any

from daywork.core.policy import Policy
from daywork_focus.players.greedy import open_deadlines
from daywork_focus.world.rules import LONGEST_PLAN

if TYPE_CHECKING:
    from daywork_focus.models import FocusObservation

# Longer stretches would only let more messages expire.
MOST_MINUTES = 10


def random_agent(rng: Random) -> Policy:
    def choose(observation: "FocusObservation") -> dict[str, Any]:
        minutes = rng.randint(1, MOST_MINUTES)
        options: list[dict[str, Any]] = [
            {"action_type": "focus", "minutes": minutes},
            {"action_type": "take_break", "minutes": minutes},
        ]
        if not observation.day_context.offers:
            options.append({"action_type": "adjust_energy"})
        if observation.pending_event:
            options += {"action_type": "defer_event"}, {"action_type": "respond_to_event"}
        if apps := observation.active_distractions:
            options.append({"action_type": "block_app", "app_name": rng.choice(apps)})
        if names := [each.task for each in open_deadlines(observation)]:
            order = rng.sample(names, len(names))[:LONGEST_PLAN]
            options.append({"action_type": "plan_day", "day_plan": order})
        return rng.choice(options)

    return choose

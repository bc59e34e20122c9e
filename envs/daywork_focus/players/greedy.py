"""The simple rule: sort messages by keywords, block apps, earliest deadline first, rest if high."""

import re
from random import Random
from typing import TYPE_CHECKING, Any

from daywork.core.policy import Policy
from daywork_focus.players.picking import work_through
from daywork_focus.world.rules import FULL, HIGH_LOAD, STRAIN, TIRED_STRAIN

if TYPE_CHECKING:
    from daywork_focus.models import Deadline, FocusObservation, Offer

ALARMING = re.compile(r"\b(urgent|emergency|help|fire|flames|smoke|gas|hurt|chang|deadline)", re.I)
CALMING = re.compile(r"\b(no|not|never|nothing|false)\b|n't", re.I)
BREAK_MINUTES = 5


def greedy(rng: Random) -> Policy:
    return choose


def open_deadlines(observation: "FocusObservation") -> "list[Deadline]":
    deadlines = observation.day_context.pending_deadlines
    return [each for each in deadlines if not each.completed and not each.missed]


def _earliest_first(task: "Deadline", offer: "Offer") -> float:
    return -task.due_step


def choose(observation: "FocusObservation") -> dict[str, Any]:
    def act(action_type: str, reason: str, **fields: Any) -> dict[str, Any]:
        state = f"It is {observation.clock} and load is {observation.cognitive_load:.2f}"
        return {"action_type": action_type, "reasoning": f"{state}; {reason}.", **fields}

    if event := observation.pending_event:
        alarm = ALARMING.search(event.description)
        if alarm and not CALMING.search(event.description):
            return act("respond_to_event", f"it says '{alarm[0]}', so I respond")
        return act("defer_event", "nothing sounds alarming, so I defer")
    if apps := observation.active_distractions:
        return {"action_type": "block_app", "app_name": apps[0]}
    tasks = open_deadlines(observation)
    if observation.day_context.offers:
        return work_through(observation, _earliest_first)
    order = sorted(tasks, key=lambda task: task.due_step)
    if order != tasks:
        names = [task.task for task in order]
        return {"action_type": "plan_day", "day_plan": names}
    if observation.cognitive_load > HIGH_LOAD / FULL:
        return {"action_type": "take_break", "minutes": BREAK_MINUTES}
    strain = STRAIN + TIRED_STRAIN * (1 - observation.day_context.energy_level)
    minutes = 1 + int((HIGH_LOAD - FULL * observation.cognitive_load) / strain)
    return act("focus", "there is work left, so I focus", minutes=minutes)

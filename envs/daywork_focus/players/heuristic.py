"""The best short rule: `reader` for messages, careful rests, and offered tasks by their yield."""

from collections import defaultdict
from collections.abc import Callable
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING, Any

from daywork.core.policy import Policy
from daywork_focus.players import greedy
from daywork_focus.players.picking import work_through
from daywork_focus.players.reader import Reader
from daywork_focus.world.rules import BREAK_RELIEF, FULL

if TYPE_CHECKING:
    from daywork_focus.models import Deadline, FocusObservation, Offer

# What a minute of the day and a unit of energy are taken to be worth, in points.
MINUTE_PRICE, ENERGY_PRICE = 0.8, 1.5


def heuristic(rng: Random) -> Policy:
    reader = Reader()

    def choose(seen: "FocusObservation") -> dict[str, Any]:
        if seen.pending_event:
            return {"action_type": "respond_to_event" if reader.urgent(seen) else "defer_event"}
        if seen.day_context.offers and not seen.active_distractions:
            return work_through(seen, _ranking(seen))
        return greedy.choose(seen)

    return choose


def _ranking(seen: "FocusObservation") -> Callable[["Deadline", "Offer"], float]:
    """Under limits, a task is judged against the others of its assignment."""
    day, gains = seen.day_context, defaultdict(list)
    if not day.planned and day.offers and day.offers.starts_left:
        for task in day.pending_deadlines:
            if task.offer:
                gains[task.offer.assignment].append(_gain(task, task.offer))
    usual = {name: fmean(each) for name, each in gains.items()}
    return lambda task, offer: _gain(task, offer) - usual.get(offer.assignment, 0)


def _gain(task: "Deadline", offer: "Offer") -> float:
    minutes = task.minutes_needed * (1 + FULL * offer.load / BREAK_RELIEF)
    return offer.points - MINUTE_PRICE * minutes - ENERGY_PRICE * offer.energy

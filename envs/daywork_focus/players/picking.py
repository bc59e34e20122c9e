"""Picks offered tasks by a ranking and works through them, from the observation alone."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from daywork_focus.world.offers import SWITCH_STRAIN
from daywork_focus.world.rules import BREAK_RELIEF, FULL, LONGEST_ACTION

if TYPE_CHECKING:
    from daywork_focus.models import Deadline, FocusObservation, Offer

Pick = tuple["Deadline", "Offer"]


def work_through(
    seen: "FocusObservation", rank: Callable[["Deadline", "Offer"], float]
) -> dict[str, Any]:
    """Plan the best-ranked tasks that fit together, then rest before each as long as it needs."""
    day = seen.day_context
    tasks = [(task, task.offer) for task in day.pending_deadlines if task.offer]
    if not day.planned:
        plan: list[Pick] = []
        for pick in sorted(tasks, key=lambda pick: -rank(*pick)):
            longer = sorted([*plan, pick], key=lambda pick: pick[1].opens_step)
            plan = longer if _fits(seen, longer) else plan
        if plan:
            return {"action_type": "plan_day", "day_plan": [task.task for task, _ in plan]}
    last = None
    for task, offer in tasks:
        if offer.in_plan:
            excess = round(FULL * seen.cognitive_load) + _strain(seen, task, offer, last) - FULL
            wait = max(offer.opens_step - seen.minute, -(-excess // BREAK_RELIEF))
            if wait <= 0:
                return {"action_type": "focus", "minutes": task.minutes_needed}
            return {"action_type": "take_break", "minutes": min(wait, LONGEST_ACTION)}
        last = offer if task.completed else last
    return {"action_type": "take_break", "minutes": LONGEST_ACTION}


def _strain(
    seen: "FocusObservation", task: "Deadline", offer: "Offer", last: "Offer | None"
) -> int:
    offers = seen.day_context.offers
    switches = offers and offers.switching and last and last.assignment != offer.assignment
    return task.minutes_needed * round(FULL * offer.load) + (SWITCH_STRAIN if switches else 0)


def _fits(seen: "FocusObservation", plan: list[Pick]) -> bool:
    offers = seen.day_context.offers
    assert offers
    starts = Counter(offer.assignment for _, offer in plan)
    if any(starts[name] > most for name, most in offers.starts_left.items()):
        return False
    if sum(offer.energy for _, offer in plan) > (offers.energy_left or 0):
        return False
    now, load, last = seen.minute + 1, 0, None
    for task, offer in plan:
        strain, left = _strain(seen, task, offer, last), task.minutes_needed
        while left:
            if now in offers.message_steps:
                pass
            elif now < offer.opens_step or load + strain > FULL:
                load = max(0, load - BREAK_RELIEF)
            else:
                left -= 1
            now += 1
        if now > task.due_step:
            return False
        load, last = load + strain, offer
    return True

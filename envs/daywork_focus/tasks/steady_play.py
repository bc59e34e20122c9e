"""When to work, rest, plan and block apps, decided from what an agent can see.

The oracle follows it, and what it earns limits the dense reward of any play. Without that limit,
idling between minutes of work, chasing break bonuses past a deadline, or guessing at messages with
fluent reasons would pay better than finishing well.
"""

from typing import Literal

from daywork_focus.tasks import score
from daywork_focus.world.rules import BREAK_RELIEF, HIGH_LOAD, OVERLOAD, WORK_DRAIN, World
from daywork_focus.world.scenario import APPS, Scenario

Step = Literal["decide", "plan", "block", "snack", "focus", "rest"]

TIRED = 750
RESTED = 300
# With no more work left than this, a snack is not worth its minute.
NEARLY_DONE = 10
# A step pays at most 1. Longer stretches could pass that, the last one sooner, with its outcome.
LONGEST_STRETCH, LONGEST_LAST_STRETCH = 23, 10
# One minute in this many is kept for messages and other short actions still to come.
RESERVE_ONE_IN = 7


def next_step(world: World) -> tuple[Step, int]:
    """What to do now, and for how many minutes."""
    if world.event:
        return "decide", 1
    if world.queue and (not world.planned or world.queue != world.by_deadline()):
        return "plan", 1
    if world.open_apps:
        return "block", 1
    if world.load > (RESTED if world.phase == "break" else HIGH_LOAD):
        minutes = min(_spare_minutes(world), world.load // BREAK_RELIEF)
        if minutes > 0:
            return "rest", minutes
    if world.load > HIGH_LOAD:
        minutes = _minutes_up_to(world, OVERLOAD - 1)
        return ("focus", minutes) if minutes else ("rest", 1)
    if world.energy < TIRED and not world.snacks and world.work_left > NEARLY_DONE:
        return "snack", 1
    minutes = min(_minutes_up_to(world, HIGH_LOAD) + 1, LONGEST_STRETCH)
    if world.day.end == world.last_minute and minutes >= world.work_left > LONGEST_LAST_STRETCH:
        minutes = world.work_left - LONGEST_LAST_STRETCH
    return "focus", minutes


def _minutes_up_to(world: World, most_load: int) -> int:
    """How many minutes of focus would leave load at or under `most_load`."""
    load, energy, minutes = world.load, world.energy, 0
    while (load := load + world.strain_at(energy)) <= most_load:
        energy = max(0, energy - WORK_DRAIN)
        minutes += 1
    return minutes


def _spare_minutes(world: World) -> int:
    demands = [*world.demands(), (world.work_left, world.day.end - world.minute)]
    return min(time - work - time // RESERVE_ONE_IN - 1 for work, time in demands)


def oracle_pay(scenario: Scenario) -> float:
    """What `next_step` earns from the table, with right decisions and the best reasoning."""
    world, earned = World(scenario), 0.0
    while not world.over:
        world.news.clear()
        world.happened.clear()
        step, minutes = next_step(world)
        if step == "focus":
            earned += sum(score.focus_pay(world.focus(minutes), quality=1.0).values())
        elif world.event:
            right_action = world.event.message.correct_action
            earned += sum(score.decision_pay(right_action, right=True, quality=1.0).values())
            world.decide(right=True)
        elif step == "plan":
            earned += 0.0 if world.planned else score.PLAN_PAY
            world.plan(world.by_deadline())
        elif step == "block":
            earned += score.BLOCK_PAY * APPS[world.open_apps[0]]
            world.block(world.open_apps[0])
        elif step == "snack":
            world.snack()
        else:
            load = world.load
            earned += score.break_pay(load) if world.rest(minutes) else 0.0
        world.skip_idle_time()
    return earned

"""Draws a day of offered tasks, with a plan that no other beats.

`best_plan` knows nothing of energy or limits. So each gets a price, which is added to the points
of the tasks that use it, and the day allows just what the plan uses. Any play within those amounts
earns no more from the prices than the plan, and no more from the rest, so the plan is still best.
"""

from collections import Counter
from random import Random

from daywork_focus.tasks.best_plan import Slot, best_plan
from daywork_focus.world.offers import SWITCH_STRAIN
from daywork_focus.world.rules import BREAK_RELIEF
from daywork_focus.world.scenario import Assignment, Mechanisms, Terms

ASSIGNMENTS = 4
# `best_plan` needs the spare minutes under the shortest task. The heaviest task, with a switch,
# stays a minute's rest under full load, so all its rest can be taken before it.
MINUTES, SPARE_MINUTES, STRAINS = (5, 10), (0, 4), range(20, 81, 10)
# Points follow the time that a task and its rest take, so that no task is an obvious choice.
VALUE_SPREAD = (0.75, 1.25)
ENERGY, ENERGY_PRICE, LIMIT_PRICE = (1, 9), (1, 2), (1, 8)


def draw_offers(
    rng: Random, mechanisms: Mechanisms, count: int, names: list[str], free: list[int]
) -> tuple[list[Assignment], list[Assignment], dict[str, int]]:
    """The tasks in the order they open, the best plan, and the limit of each assignment."""
    energy_price = rng.randint(*ENERGY_PRICE)
    limit_prices = [rng.randint(*LIMIT_PRICE) * mechanisms.limits for _ in names]
    slots = []
    for position in range(count):
        minutes = rng.randint(*MINUTES)
        window = minutes + rng.randint(*SPARE_MINUTES)
        opens = rng.randint(0, len(free) - window)
        strain = minutes * rng.choice(STRAINS) * mechanisms.load
        value = round((minutes + strain / BREAK_RELIEF) * rng.uniform(*VALUE_SPREAD))
        slots.append(Slot(opens, opens + window, minutes, strain, position % len(names), value))
    slots.sort()

    tasks = []
    for number, slot in enumerate(slots, start=1):
        group, energy = names[slot.group], rng.randint(*ENERGY) * mechanisms.energy
        points = slot.value + energy_price * energy + limit_prices[slot.group]
        terms = Terms(group, free[slot.opens], slot.strain // slot.minutes, energy, points)
        name = f"{group} {number}" if count > len(names) else group
        tasks.append(Assignment(name, slot.minutes, free[slot.due - 1] + 1, terms))
    best = [tasks[position] for position in best_plan(slots, SWITCH_STRAIN * mechanisms.switching)]
    used = Counter(task.terms.group for task in best)
    return tasks, best, {name: used[name] for name in names} if mechanisms.limits else {}

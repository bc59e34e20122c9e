"""What each person charges for a shift, by its skill and day."""

from collections.abc import Iterable
from itertools import accumulate
from math import exp
from random import Random

from daywork_scheduling.world.problem import Assignment, RosterProblem, Shift

# By employee's id and skill, one a day, and none on a day off.
Prices = dict[str, dict[str, list[int | None]]]

PRICES = range(1, 10)
# Steeper odds bring par nearer the optimum, but make the planted repair easier to spot.
_PLANTED_ODDS = list(accumulate(exp(-0.7 * price) for price in PRICES))


def draw_prices(problem: RosterProblem, repair: list[Assignment], rng: Random) -> Prices:
    """Even odds, except that the repaired roster's are low, whether or not the shift moved."""
    prices: Prices = {
        each.id: {
            skill: [rng.choice(PRICES) if on else None for on in each.availability]
            for skill in each.skills
        }
        for each in problem.employees
    }
    planted = rng.choices(PRICES, cum_weights=_PLANTED_ODDS, k=len(repair))
    for (employee, shift), price in zip(repair, planted, strict=True):
        assert shift.skill
        prices[problem.employees[employee].id][shift.skill][shift.day] = price
    return prices


def price_of(prices: Prices, employee_id: str, shift: Shift) -> int:
    """0 for someone who is off or lacks the skill."""
    by_day = prices[employee_id].get(shift.skill or "")
    return (by_day and by_day[shift.day]) or 0


def cost_of(prices: Prices, problem: RosterProblem, held: Iterable[Assignment]) -> int:
    return sum(price_of(prices, problem.employees[employee].id, shift) for employee, shift in held)

"""A dated roster's rules and cost in a form that is some ten times quicker than `world`'s.

All that the rules ask of one person's shifts is packed into one integer, their tally, so that
taking a shift is one addition. From the lowest bit it has: minutes, nights and weekend shifts in
all; shifts on each day; nights on each day; minutes on each day and in each week; and a bit for
each shift held. The fields of minutes start so high that passing a limit sets their top bit.
"""

from collections.abc import Callable

from daywork_scheduling.own.solver.dated.clashes import Clashes
from daywork_scheduling.world.cost import SHARE_COSTS, SOFT_COST
from daywork_scheduling.world.problem import HOUR, Employee, RosterProblem, Shift

_TOTAL, _COUNT, _MINUTES = 24, 9, 20
_FULL = (1 << _MINUTES - 1) - 1

# The cost of a tally, without preferences; or None if it breaks a hard rule.
Pricer = Callable[[int], int | None]


class Tallies:
    def __init__(self, problem: RosterProblem, clashes: Clashes) -> None:
        self._problem = problem
        days = len(problem.calendar)
        weeks = {week: n for n, week in enumerate(dict.fromkeys(problem.calendar.weeks))}
        self._counts_at = 3 * _TOTAL
        self._nights_at = self._counts_at + days * _COUNT
        self._limits_at = self._nights_at + days * _COUNT * ("H8" in problem.rules)
        self._days, self._fields = days, days + len(weeks)
        held_at = self._limits_at + self._fields * _MINUTES
        self._ones = sum(1 << day * _COUNT for day in range(days))
        self._over = sum(_FULL + 1 << self._limits_at + n * _MINUTES for n in range(self._fields))

        def tally(shift: Shift) -> int:
            fields = shift.day, days + weeks[problem.calendar.weeks[shift.day]]
            night = shift.is_night and "H8" in problem.rules
            return (
                sum(amount << n * _TOTAL for n, amount in enumerate(shift.load))
                + (1 << self._counts_at + shift.day * _COUNT)
                + (night << self._nights_at + shift.day * _COUNT)
                + sum(shift.minutes << self._limits_at + n * _MINUTES for n in fields)
                + (1 << held_at + shift.index)
            )

        self.of = [tally(shift) for shift in problem.shifts]
        # A tally that shares a bit with this cannot take the shift.
        self.barring = [bits << held_at for bits in clashes.of]

    def start(self, employee: Employee, fixed: list[Shift]) -> tuple[int, Pricer]:
        """Their tally with only these shifts, and its pricer. What these break is let stand."""
        problem, tally = self._problem, sum(self.of[shift.index] for shift in fixed)
        for field in range(self._fields):
            at = self._limits_at + field * _MINUTES
            limit = problem.max_day if field < self._days else employee.max_week_minutes
            tally += _FULL - max(limit, tally >> at & _FULL) << at
        ones, over, counts_at, nights_at = self._ones, self._over, self._counts_at, self._nights_at
        tops = ones << _COUNT - 1
        lift, counts_mask, total = tops - ones, 2 * tops - ones, (1 << _TOTAL) - 1
        totals_mask = (1 << counts_at) - 1
        run_is_hard, limits_nights = "H7" in problem.rules, "H8" in problem.rules
        day_steps = _doubling(min(problem.max_run, self._days))
        night_steps = _doubling(min(problem.max_nights, self._days))
        share = problem.shares[employee.index]
        (low, high), (fewest_nights, most_nights), (fewest_ends, most_ends) = share
        hour_cost, night_cost, weekend_cost = SHARE_COSTS

        def past_limit(counts: int, steps: list[int]) -> int:
            run = counts + lift & tops
            for step in steps:
                run &= run >> step
            return run.bit_count()

        long_days = past_limit(tally >> counts_at & counts_mask, day_steps)
        long_nights = past_limit(tally >> nights_at & counts_mask, night_steps)

        def price(tally: int) -> int | None:
            if tally & over:
                return None
            counts = tally >> counts_at & counts_mask
            run = worked = counts + lift & tops
            for step in day_steps:
                run &= run >> step
            cost = 0
            if run:
                if not run_is_hard:
                    cost = SOFT_COST * run.bit_count()
                elif run.bit_count() > long_days:
                    return None
            if limits_nights and (
                past_limit(tally >> nights_at & counts_mask, night_steps) > long_nights
            ):
                return None
            if extra := counts - (worked >> _COUNT - 1):
                # This sums the fields, as casting out nines sums digits.
                cost += SOFT_COST * (extra % ((1 << _COUNT) - 1))
            totals = tally & totals_mask
            minutes, nights, ends = totals & total, totals >> _TOTAL & total, totals >> 2 * _TOTAL
            if minutes < low:
                cost -= hour_cost * ((minutes - low) // HOUR)
            elif minutes > high:
                cost -= hour_cost * ((high - minutes) // HOUR)
            if nights < fewest_nights:
                cost += night_cost * (fewest_nights - nights)
            elif nights > most_nights:
                cost += night_cost * (nights - most_nights)
            if ends < fewest_ends:
                cost += weekend_cost * (fewest_ends - ends)
            elif ends > most_ends:
                cost += weekend_cost * (ends - most_ends)
            return cost

        return tally, price


def _doubling(limit: int) -> list[int]:
    """Shifts of bits that leave one for each day that ends a run of more than `limit`."""
    steps, length = [], 1
    while length <= limit:
        step = min(length, limit + 1 - length)
        steps.append(step * _COUNT)
        length += step
    return steps

"""Each person's fair share of a dated roster's hours, nights and weekend shifts.

Places are spread, in fractions, over those who can take them, as nearly in proportion to their
contracts as skills and leave allow. So two cooks are compared with each other, not with a manager.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from daywork_scheduling.world.problem import HOUR, RosterProblem, Share

Floats = NDArray[np.float64]

_ROUNDS = 60
# Nights go first to those who prefer only nights, and last to those who prefer other periods.
_PREFERENCE = 100.0
# A share this near a whole number is that number, whatever the machine's rounding.
_SLACK = 0.0123


def fair_shares(problem: RosterProblem, contracts: Sequence[float]) -> tuple[Share, ...]:
    """`contracts` are weekly hours, less each person's part of the roster on leave."""
    shifts, staff = problem.shifts, problem.employees
    able = _who_can(problem)
    minutes = np.array([each.minutes for each in shifts])
    places = np.array([each.headcount for each in shifts], float)
    nights = np.array([each.is_night for each in shifts])
    weekends = np.array([each.is_weekend for each in shifts])
    on_day = defaultdict(list)
    for position, shift in enumerate(shifts):
        on_day[shift.day].append(position)

    def longest(among: NDArray[np.bool_]) -> Floats:
        """By day and person, the minutes of the longest of these shifts that they can take."""
        table = np.zeros((len(problem.calendar), len(staff)))
        for day, rows in on_day.items():
            table[day] = (able[rows] * (minutes * among)[rows, None]).max(axis=0)
        return table

    by_day, limits = longest(places > 0), [each.max_week_minutes for each in staff]
    weeks = dict.fromkeys(problem.calendar.weeks)
    room = np.sum([np.minimum(by_day[week].sum(axis=0), limits) for week in weeks], axis=0)
    worked = _spread(able, places * minutes, np.array(contracts, float), room)

    def count(among: NDArray[np.bool_], weights: Floats) -> Floats:
        table = longest(among)
        most = np.minimum((table > 0).sum(axis=0), worked / np.maximum(table.max(axis=0), 1))
        return _spread(able[among], places[among], weights, most)

    liking = [_liking_for_nights(each.preferred_period) for each in staff]
    return tuple(
        Share(
            _whole(total - half, total + half, HOUR),
            _whole(night, night),
            _whole(weekend, weekend),
        )
        for total, half, night, weekend in zip(
            worked,
            by_day.max(axis=0) / 2,
            count(nights, worked * liking),
            count(weekends, worked),
            strict=True,
        )
    )


def _whole(low: float, high: float, unit: int = 1) -> tuple[int, int]:
    return unit * max(0, floor(low / unit + _SLACK)), unit * ceil(high / unit - _SLACK)


def _liking_for_nights(preferred: str | None) -> float:
    if preferred == "night":
        return _PREFERENCE
    return 1 if preferred is None or "night" in preferred else 1 / _PREFERENCE


def _who_can(problem: RosterProblem) -> NDArray[np.bool_]:
    """`dated_rules.can_take` for every shift and person at once."""
    shifts, staff = problem.shifts, problem.employees
    kinds = {(each.skill, each.also_needs): each for each in shifts}
    skilled = {kind: np.array([e.is_qualified(s) for e in staff]) for kind, s in kinds.items()}
    able = np.array([skilled[each.skill, each.also_needs] for each in shifts])
    able &= np.array([e.availability for e in staff], bool).T[[each.day for each in shifts]]
    limits = np.array([min(each.max_week_minutes, problem.max_day) for each in staff])
    able &= np.array([each.minutes for each in shifts])[:, None] <= limits
    rows = {shift.index: position for position, shift in enumerate(shifts)}
    for employee in staff:
        able[[rows[s] for s in employee.into_leave if s in rows], employee.index] = False
    return able


def _spread(able: NDArray[np.bool_], work: Floats, weights: Floats, most: Floats) -> Floats:
    alike: defaultdict[bytes, float] = defaultdict(float)
    for row, amount in zip(able & (weights > 0) & (most > 0), work, strict=True):
        if amount and row.any():
            alike[row.tobytes()] += amount
    if not alike:
        return np.zeros(len(weights))
    groups = np.array([np.frombuffer(row, bool) for row in alike], float)
    amounts = np.array(list(alike.values()))
    most = np.minimum(most, amounts @ groups)
    # What the weights alone would give, with the excess of those who are full passed on.
    low, high = 0.0, amounts.sum() / weights[weights > 0].min()
    for _ in range(_ROUNDS):
        middle = (low + high) / 2
        enough = np.minimum(most, middle * weights).sum() >= amounts.sum()
        low, high = (low, middle) if enough else (middle, high)
    wanted = pull = np.minimum(most, high * weights)
    for _ in range(_ROUNDS):
        given = pull * ((amounts / (groups @ pull)) @ groups)
        pull = pull * wanted / np.where(given > 0, given, 1)
        pull = np.where(wanted > 0, np.maximum(pull / pull.max(), 1e-100), 0)
    shares: Floats = np.minimum(given, most)
    return shares

"""Finds the order of least weighted tardiness. `best_order` is the only way in."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywork_task_manager.tasks.plan.local_search import Budget, columns, improve
from daywork_task_manager.world.problem import Job, order_cost

EXACT_UP_TO = 12
# In `Budget`'s units. Changing it changes the reference of every task above `EXACT_UP_TO`.
EFFORT_PER_JOB = 30_000

Indices = NDArray[np.intp]


class BestOrder(NamedTuple):
    order: list[int]
    cost: float
    # Proven, by the exact method or by costing nothing.
    optimal: bool


def best_order(jobs: Sequence[Job], stop: Callable[[float], bool] | None = None) -> BestOrder:
    """The best order found that keeps every prerequisite. The jobs must have no cycle.

    It is exact up to `EXACT_UP_TO` jobs. Above that it spends a fixed effort, so every machine
    finds the same order. Given `stop`, it searches until that returns true or the cost is 0.
    `stop` is called with the best cost so far, before each pass over the possible moves.
    """
    exact = len(jobs) <= EXACT_UP_TO
    order = _exact_order(jobs) if exact else improve(jobs, Budget(EFFORT_PER_JOB * len(jobs), stop))
    cost = order_cost(jobs, order)
    return BestOrder(order, cost, exact or cost == 0)


def _exact_order(jobs: Sequence[Job]) -> list[int]:
    """Dynamic programming over the sets of jobs done first, each set a bit mask."""
    if not jobs:
        return []
    duration, weight, due = columns(jobs)
    needs = np.array([sum(1 << index for index in job.after) for job in jobs])
    fee = np.array([0 if job.due is None else job.fee for job in jobs])
    finish = np.zeros(1)
    for days in duration:
        finish = np.concatenate((finish, finish + days))
    least = np.zeros(len(finish))
    last = np.zeros(len(finish), np.intp)
    for sets, members, rests in _layers(len(jobs)):
        late = np.maximum(finish[sets] - due[members], 0)
        cost = least[rests] + weight[members] * late
        if fee.any():
            cost += fee[members] * (late > 0)
        cost[needs[members] & ~rests != 0] = np.inf
        best = cost.argmin(axis=0), np.arange(len(sets))
        least[sets], last[sets] = cost[best], members[best]
    order, remaining = [], len(finish) - 1
    while remaining:
        order.append(int(last[remaining]))
        remaining ^= 1 << order[-1]
    return order[::-1]


@cache
def _layers(count: int) -> list[tuple[Indices, Indices, Indices]]:
    """For each size: the sets, a column of members for each, and each set less each member."""
    holds = (np.arange(1 << count)[:, None] >> np.arange(count)) & 1
    layers = []
    for size in range(1, count + 1):
        sets = np.flatnonzero(holds.sum(axis=1) == size)
        members = np.nonzero(holds[sets])[1].reshape(-1, size).T.copy()
        layers.append((sets, members, sets ^ (1 << members)))
    return layers

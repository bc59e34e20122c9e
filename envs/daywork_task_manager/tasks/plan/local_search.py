"""Iterated local search for weighted tardiness with prerequisites.

Each pass prices every swap and every move of one job, then makes the best set of them that do not
overlap. The method is known as dynasearch.
"""

from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush
from random import Random

import numpy as np
from numpy.typing import NDArray

from daywork_task_manager.world.problem import Job, dependents_of, order_cost, subproblem

Numbers = NDArray[np.float64]

# A pass takes time in the square of the length, so long orders are mostly searched in windows.
_WINDOW = 40
_PASS_OVERHEAD = 3_000
_SHUFFLES_A_ROUND = 6
_LEAST_GAIN = 1e-9
_SWAP, _LATER, _EARLIER = range(3)


class Budget:
    """Effort is counted in moves priced, never in time. With `stop`, the caller decides instead."""

    def __init__(self, effort: int, stop: Callable[[float], bool] | None) -> None:
        self.best_cost = float("inf")
        self.spent = False
        self._effort = effort
        self._stop = stop

    def allows_pass(self, length: int) -> bool:
        if not self.spent:
            self._effort -= length * length + _PASS_OVERHEAD
            self.spent = self._stop(self.best_cost) if self._stop else self._effort < 0
        return not self.spent


def columns(jobs: Sequence[Job]) -> tuple[Numbers, Numbers, Numbers]:
    """Durations, weights and due days. A job with no deadline weighs nothing."""
    rows = [(job.duration, 0 if job.due is None else job.weight, job.due or 0) for job in jobs]
    duration, weight, due = np.array(rows, np.float64).T.copy()
    return duration, weight, due


def improve(jobs: Sequence[Job], budget: Budget) -> list[int]:
    rng = Random(0)
    whole = _Search(jobs, budget, rng)
    order = min(whole.first_orders(), key=lambda order: order_cost(jobs, order))
    budget.best_cost = order_cost(jobs, order)
    order = whole.descend(order)
    while not budget.spent and (cost := order_cost(jobs, order)):
        budget.best_cost = cost
        if len(jobs) > _WINDOW:
            for _ in range(len(jobs) * 2 // _WINDOW):
                order = _explore_window(jobs, order, budget, rng)
        order = whole.explore(order)
    return order


def _explore_window(
    jobs: Sequence[Job], order: list[int], budget: Budget, rng: Random
) -> list[int]:
    """Reordering a stretch of the plan changes nothing outside it."""
    if budget.spent:
        return order
    start = rng.randrange(len(order) - _WINDOW + 1)
    window = order[start : start + _WINDOW]
    first_day = sum(jobs[index].duration for index in order[:start])
    part = subproblem({index: jobs[index] for index in window}, first_day)
    better = _Search(part, budget, rng).explore(list(range(_WINDOW)))
    return order[:start] + [window[position] for position in better] + order[start + _WINDOW :]


class _Search:
    """The orders of one set of jobs, and the ways from one to another."""

    def __init__(self, jobs: Sequence[Job], budget: Budget, rng: Random) -> None:
        self._jobs, self._budget, self._rng = jobs, budget, rng
        self._duration, self._weight, self._due = columns(jobs)
        self._prerequisites = [job.after for job in jobs]
        self._dependents = dependents_of(jobs)
        edges = [(before, index) for index, job in enumerate(jobs) for before in job.after]
        self._edges = np.array(edges, np.intp).reshape(-1, 2).T
        # A move shifts the jobs it passes by one duration, or by the difference of two.
        lengths, kinds = np.unique(np.append(self._duration, 0), return_inverse=True)
        self._shifts, shift_of = np.unique(lengths - lengths[:, None], return_inverse=True)
        self._shift_of = shift_of.reshape(len(lengths), -1)
        self._length_kind = kinds[:-1]

    def first_orders(self) -> list[list[int]]:
        """By deadline, which suits a light load, and by weight a day, which suits a heavy one."""
        by_due = np.where(self._weight > 0, self._due, np.inf)
        by_yield = -self._weight / np.maximum(self._duration, 0.5)
        rankings = [np.argsort(key, kind="stable").tolist() for key in (by_due, by_yield)]
        return [self._legal(ranking, pull) for ranking in rankings for pull in (True, False)]

    def explore(self, order: list[int]) -> list[int]:
        """Shuffle `order` a little and improve it, several times. Returns the best order met."""
        best, least = order, order_cost(self._jobs, order)
        for _ in range(_SHUFFLES_A_ROUND):
            if self._budget.spent or not least:
                break
            order = self.descend(self._shuffle_a_little(order))
            if (cost := order_cost(self._jobs, order)) <= least:
                best, least = order, cost
        return best

    def _shuffle_a_little(self, order: list[int]) -> list[int]:
        rng, ranking = self._rng, list(order)
        for _ in range(rng.randint(2, 6)):
            a, b = rng.randrange(len(ranking)), rng.randrange(len(ranking))
            ranking[a], ranking[b] = ranking[b], ranking[a]
        return self._legal(ranking, pull=rng.random() < 0.5)

    def _legal(self, ranking: list[int], pull: bool) -> list[int]:
        """An order near `ranking`: prerequisites pulled forward, or else dependents put off."""
        if pull:
            return order_by_rank(ranking[::-1], self._dependents, self._prerequisites)[::-1]
        return order_by_rank(ranking, self._prerequisites, self._dependents)

    def descend(self, order: list[int]) -> list[int]:
        order = list(order)
        while self._budget.allows_pass(len(order)):
            gains = self._gains(np.array(order))
            moves = _best_disjoint(gains.max(axis=0))
            if not moves:
                break
            for i, j in moves:
                kind = gains[:, i, j].argmax()
                if kind == _SWAP:
                    order[i], order[j] = order[j], order[i]
                elif kind == _LATER:
                    order.insert(j, order.pop(i))
                else:
                    order.insert(i, order.pop(j))
        return order

    def _gains(self, order: NDArray[np.intp]) -> Numbers:
        """What each kind of move between positions i < j saves, or 0 where it is not allowed."""
        duration, weight, due = self._duration[order], self._weight[order], self._due[order]
        finish = duration.cumsum()
        cost = weight * np.maximum(finish - due, 0)
        # saved[s, k]: the saving on the first k jobs, were they all to shift by shifts[s].
        saved = np.zeros((len(self._shifts), len(order) + 1))
        shifted = weight * np.maximum(finish - due + self._shifts[:, None], 0)
        np.cumsum(cost - shifted, axis=1, out=saved[:, 1:])

        j = np.arange(len(order))
        i = j[:, None]
        kind = self._length_kind[order]
        i_goes_last = cost[i] - weight[i] * np.maximum(finish - due[i], 0)
        j_goes_first = cost - weight * np.maximum((finish - duration)[i] + (duration - due), 0)
        # shift_of[a, b] is the shift when a job of length kind b replaces one of kind a; 0 is none.
        swap = self._shift_of[kind][:, kind]
        leave, enter = self._shift_of[kind, 0], self._shift_of[0, kind]
        gains = np.empty((3, len(order), len(order)))
        gains[_SWAP] = i_goes_last + j_goes_first + saved[swap, j] - saved[swap, i + 1]
        gains[_LATER] = i_goes_last + saved[leave, 1:] - saved[leave, j + 1][i]
        gains[_EARLIER] = j_goes_first + saved[enter, j] - saved[enter, :-1].T

        before, after = order.argsort()[self._edges]
        first_dependent, last_prerequisite = np.full(len(j), len(j)), np.full(len(j), -1)
        np.minimum.at(first_dependent, before, after)
        np.maximum.at(last_prerequisite, after, before)
        may_delay = (i < j) & (j < first_dependent[i])
        may_advance = (i < j) & (last_prerequisite < i)
        gains[_SWAP] *= may_delay & may_advance
        gains[_LATER] *= may_delay
        gains[_EARLIER] *= may_advance
        return gains


def _best_disjoint(gain: Numbers) -> list[tuple[int, int]]:
    """The spans (i, j) that do not overlap and save the most together."""
    ends = np.flatnonzero(gain.max(axis=0) > _LEAST_GAIN).tolist()
    # most[k]: the most that can be saved within the first k positions.
    most = np.zeros(len(gain) + 1)
    starts: dict[int, int] = {}
    for j in ends:
        totals = most[:j] + gain[:j, j]
        i = int(totals.argmax())
        if totals[i] > most[j] + _LEAST_GAIN:
            most[j + 1 :], starts[j] = totals[i], i
    spans, limit = [], len(gain)
    for j in reversed(starts):
        if j < limit:
            limit = starts[j]
            spans.append((limit, j))
    return spans


def order_by_rank(
    ranking: list[int], waits_for: Sequence[Sequence[int]], frees: Sequence[Sequence[int]]
) -> list[int]:
    """Repeatedly take the first job in `ranking` that no longer waits for any."""
    rank = {index: position for position, index in enumerate(ranking)}
    waiting = [len(others) for others in waits_for]
    ready = [rank[index] for index in ranking if not waiting[index]]
    heapify(ready)
    order = []
    while ready:
        order.append(ranking[heappop(ready)])
        for index in frees[order[-1]]:
            waiting[index] -= 1
            if not waiting[index]:
                heappush(ready, rank[index])
    return order

"""Orders jobs with earliest starts or parts of a day, which `search` cannot price."""

from collections.abc import Callable, Sequence
from itertools import count
from random import Random

from daywork_task_manager.tasks.plan.local_search import order_by_rank
from daywork_task_manager.tasks.plan.search import BestOrder
from daywork_task_manager.world.problem import Job, dependents_of

EXACT_UP_TO = 10
# In jobs priced, so that every machine finds the same order.
_EFFORT = 300_000
_MOVES_A_ROUND = 50
_HISTORY = 10


def best_order(jobs: Sequence[Job], stop: Callable[[float], bool] | None = None) -> BestOrder:
    """As `search.best_order`."""
    exact = len(jobs) <= EXACT_UP_TO
    order = fill_waits(jobs, _exact_order(jobs) if exact else _improve(jobs, stop))
    cost = _cost(jobs, order)
    return BestOrder(order, cost, exact or cost == 0)


def fill_waits(jobs: Sequence[Job], order: Sequence[int]) -> list[int]:
    """Moves later work into each wait that it fits, which makes nothing later."""
    left, filled, now = dict.fromkeys(order), [], 0
    while left:
        index = next(iter(left))
        if (opens := jobs[index].start) > now:
            fitting = (
                each
                for each in left
                if max(now, jobs[each].start) + jobs[each].duration <= opens
                and left.keys().isdisjoint(jobs[each].after)
            )
            index = min(fitting, key=lambda each: max(now, jobs[each].start), default=index)
        del left[index]
        filled.append(index)
        now = max(now, jobs[index].start) + jobs[index].duration
    return filled


def _cost(jobs: Sequence[Job], order: Sequence[int]) -> float:
    now, cost = 0, 0.0
    for index in order:
        job = jobs[index]
        now = (now if now > job.start else job.start) + job.duration
        if job.due is not None and now > job.due:
            cost += job.late_cost(now)
    return cost


def _exact_order(jobs: Sequence[Job]) -> list[int]:
    """For each set of jobs done first, keeps each order that none beats in both time and cost."""
    needs = [sum(1 << index for index in job.after) for job in jobs]
    ways: list[list[tuple[int, float, tuple[int, ...]]]] = [[] for _ in range(1 << len(jobs))]
    ways[0].append((0, 0.0, ()))
    for done, found in enumerate(ways):
        least = float("inf")
        for now, cost, order in sorted(found):
            if cost >= least:
                continue
            least, best = cost, order
            for index, job in enumerate(jobs):
                if not (done >> index & 1 or needs[index] & ~done):
                    end = max(now, job.start) + job.duration
                    ways[done | 1 << index].append(
                        (end, cost + job.late_cost(end), (*order, index))
                    )
    return list(best)


def _improve(jobs: Sequence[Job], stop: Callable[[float], bool] | None) -> list[int]:
    """Late acceptance: a move is kept unless it is worse than both now and a while ago."""
    rng, size = Random(0), len(jobs)
    best = order = min(_first_orders(jobs), key=lambda order: _cost(jobs, order))
    least = cost = _cost(jobs, order)
    history, last_change = [cost] * _HISTORY, 0
    for move in count():
        if move % _MOVES_A_ROUND == 0 and (
            (stop(least) if stop else move * size > _EFFORT) or not least
        ):
            break
        trial = order
        for _ in range(1 + move % 2):
            # Near moves pay most often in a long order.
            origin, reach = rng.randrange(size), int(size ** rng.random()) + 1
            target = min(max(origin + rng.randint(-reach, reach), 0), size - 1)
            trial = _moved(jobs, trial, origin, target)
        if (price := _cost(jobs, trial)) <= max(cost, history[move % _HISTORY]):
            last_change = move if price != cost else last_change
            order, cost = trial, price
        history[move % _HISTORY] = cost
        if cost < least:
            best, least = order, cost
        if move - last_change > size * size + _HISTORY:
            # Once the history has levelled out, only raising it lets the search leave.
            history, last_change = [least * 1.2] * _HISTORY, move
    return best


def _first_orders(jobs: Sequence[Job]) -> list[list[int]]:
    """By deadline and by weight a day, with prerequisites pulled forward."""
    keys: list[Callable[[Job], float]] = [
        lambda job: float("inf") if job.due is None else job.due,
        lambda job: 0 if job.due is None else -job.weight / max(job.duration, 0.5),
    ]
    after, dependents = [job.after for job in jobs], dependents_of(jobs)
    rankings = (sorted(range(len(jobs)), key=lambda i: key(jobs[i])) for key in keys)
    return [fill_waits(jobs, order_by_rank(r[::-1], dependents, after)[::-1]) for r in rankings]


def _moved(jobs: Sequence[Job], order: list[int], origin: int, target: int) -> list[int]:
    """One job moved towards `target`, as far as prerequisites allow."""
    index, step, at = order[origin], 1 if target > origin else -1, origin
    while at != target:
        other = order[at + step]
        if other in jobs[index].after or index in jobs[other].after:
            break
        at += step
    moved = order[:origin] + order[origin + 1 :]
    moved.insert(at, index)
    return moved

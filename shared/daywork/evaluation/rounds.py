"""Splits a run at `--level auto` into rounds, each with levels picked from those before it.

The rounds do not depend on concurrency or on the run's length, so a run plays the same problems
however it is spread out, interrupted or extended.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from daywork.evaluation.plan import Plan
from daywork.evaluation.rating import next_levels
from daywork.evaluation.runs import Job, Outcome
from daywork.evaluation.summary import results_of


def seeds_by_round(episodes: int) -> Iterator[range]:
    """Rounds grow as the level settles. The last may reach past `episodes`."""
    start = 0
    while start < episodes:
        size = 3 if start < 12 else max(6, start // 4)
        yield range(start, start + size)
        start += size


def rounds(plan: Plan, outcomes: Mapping[Job, Outcome]) -> Iterator[tuple[Plan, list[Job]]]:
    """Each round's plan and unplayed jobs. `outcomes` must gain a round's before the next."""
    if not plan.adaptive:
        yield plan, [job for job in plan if job not in outcomes]
        return
    for seeds in seeds_by_round(plan.episodes):
        earlier = [each for job, each in outcomes.items() if job.seed < seeds.start]
        picked = {
            task: next_levels(results_of(o for o in earlier if o.job.task == task), len(seeds))
            for task in plan.tasks
        }
        jobs = [job for job in plan if job.seed in seeds and job not in outcomes]
        levels = {job: picked[job.task][job.seed - seeds.start] for job in jobs}
        yield replace(plan, levels=levels), jobs

"""A plan's score, and the two costs that it is measured between."""

from random import Random
from typing import NamedTuple

from daywork_task_manager.tasks.config import FLAWED_PLAN_CEILING
from daywork_task_manager.tasks.plan import search, uneven
from daywork_task_manager.world.problem import TOP_PRICE, Job, PlanProblem, Progress, subproblem

RANDOM_ORDERS = 20
MARGIN_SHARE = 0.1


class CostScale(NamedTuple):
    reference: float
    # The mean cost of random orders that keep the prerequisites. Not measured with a `margin`.
    typical: float
    # What each job costs in the reference, in the order in which it does them.
    charges: dict[int, float]
    # On the strict scale, the cost above the reference that halves the score. Otherwise 0.
    margin: float = 0.0


def plan_ahead(progress: Progress) -> list[int]:
    """The best order for the open jobs, knowing nothing of the news to come."""
    if progress.problem.planted:
        return [index for index in progress.problem.planted if index in progress.open]
    jobs = progress.open
    if progress.problem.is_uneven:
        later = {i: job._replace(start=job.start - progress.day) for i, job in jobs.items()}
        indices = list(jobs)
        return [indices[at] for at in uneven.best_order(subproblem(later, progress.day)).order]
    rounds = ({i: jobs[i] for i in each if i in jobs} for each in progress.problem.rounds)
    first = next(filter(None, rounds), jobs)
    if any(job.prices for job in first.values()):
        # A brief's priced round is planted, in the order of its indices.
        return sorted(jobs)
    indices = list(first)
    plan = search.best_order(subproblem(first, progress.day))
    # In a problem with rounds, a prerequisite always has the lower index.
    return [indices[position] for position in plan.order] + sorted(jobs.keys() - first.keys())


def strict_scale(reference: float, charges: dict[int, float]) -> CostScale:
    """Random orders are so dear that, against them, a fifth over the best looks perfect."""
    margin = round(MARGIN_SHARE * max(reference, len(charges)), 6)
    return CostScale(reference, 0.0, charges, margin)


def measure(problem: PlanProblem, strict: bool = False) -> CostScale:
    if strict:
        return strict_scale(*_reference(problem))
    # A fixed generator, so that a caller's own problem is scored alike under every seed.
    rng = Random(0)
    total = 0.0
    for _ in range(RANDOM_ORDERS):
        total += _random_cost(problem, rng)
    reference, charges = _reference(problem)
    return CostScale(reference, total / RANDOM_ORDERS, charges)


def _reference(problem: PlanProblem) -> tuple[float, dict[int, float]]:
    progress, charges = Progress(problem), {}
    while progress.open:
        for index in plan_ahead(progress):
            progress.do(index)
            charges[index] = progress.last_cost
            if progress.read_news():
                break
    return progress.cost, charges


def _random_cost(problem: PlanProblem, rng: Random) -> float:
    progress = Progress(problem)
    ready = progress.ready()
    while ready:
        index = ready.pop(int(rng.random() * len(ready)))
        progress.do(index)
        if problem.news and progress.read_news():
            ready = progress.ready()
        elif problem.dependents[index]:
            ready += filter(progress.is_ready, problem.dependents[index])
    return progress.cost


class Scorer:
    """Keeps the score that the plan would get if the episode ended now.

    Work left undone, or done before a prerequisite, is charged as if it finished last, so neither
    beats doing it late. Charges use the jobs as they stand after all the news. Otherwise the score
    would move when news arrives, and show the agent which messages matter.
    """

    def __init__(self, progress: Progress, scale: CostScale) -> None:
        self.scale = scale
        self.left = progress.problem.final_jobs()
        # The entries completed that were no real work, and all entries still open.
        self.wasted = self.open_entries = 0
        self._progress = progress
        self.real_tasks = len(self.left)
        # What each finished job cost.
        self.charges: dict[int, float] = {}
        self.ended_on: dict[int, int] = {}
        # For each job done too early, a prerequisite that was still open.
        self.broken: dict[int, int] = {}
        self._final = dict(self.left)
        # No order ends after this day.
        problem = progress.problem
        self.last_day = max(job.start for job in problem.jobs)
        self.last_day += problem.switch_days * (len(problem.jobs) - 1)
        self.left_cost = self.broken_cost = 0.0
        self.move_last_day(sum(job.duration for job in self.left.values()))

    def move_last_day(self, days: int) -> None:
        self.last_day += days
        self.left_cost = self.charge(*self.left.values())
        self.broken_cost = self.charge(*map(self.final_job, self.broken))

    def final_job(self, index: int) -> Job:
        """The job as it is charged."""
        return self._final[index]

    def record(self, index: int, job: Job) -> bool:
        """Count a finished job, and say whether it came after all its prerequisites."""
        if index in self.left:
            job = self.left.pop(index)
            self.left_cost = self.left_cost - self.charge(job) if self.left else 0
        else:
            # It would have been cancelled later, but it was real work when it was done.
            self.real_tasks += 1
            self._final[index] = job
            self.move_last_day(job.duration)
        self.charges[index] = self._progress.last_cost
        self.ended_on[index] = self._progress.day
        missing = self._open_prerequisite(job)
        if missing is not None:
            self.broken[index] = missing
            self.broken_cost += self.charge(job)
        return missing is None

    @property
    def done_in_order(self) -> int:
        return len(self.charges) - len(self.broken)

    @property
    def made_up(self) -> int:
        """Open entries are counted and never read, so the score cannot tell work from a decoy."""
        return self.wasted + max(0, self.open_entries - len(self.left))

    @property
    def lateness(self) -> float:
        return self._progress.cost

    @property
    def cost(self) -> float:
        return self._progress.cost + self.left_cost + self.broken_cost

    @property
    def timeliness(self) -> float:
        """1 at the reference cost or under, and falling with the cost above it."""
        cost, (reference, typical, _, margin) = self.cost, self.scale
        # The allowance is for fractional weights, whose sum depends on the order of adding.
        if cost <= reference * (1 + 1e-12) + 1e-9:
            return 1.0
        if margin:
            return margin / (margin + cost - reference)
        return (typical - cost) / (typical - reference) if cost < typical else 0.0

    @property
    def completeness(self) -> float:
        """The real tasks done in order, out of the real and the made-up ones."""
        done, owed = self.done_in_order, self.real_tasks + self.made_up
        return 1.0 if done == owed else FLAWED_PLAN_CEILING * done / owed

    def charge(self, *jobs: Job) -> float:
        charge = 0.0
        for job in jobs:
            charge += job.late_cost(self.last_day) + (TOP_PRICE if job.prices else 0)
        return charge

    def _open_prerequisite(self, job: Job) -> int | None:
        """At any depth. Otherwise skipping one prerequisite would unlock all that follows it."""
        stack, seen = list(job.after), set()
        while stack:
            index = stack.pop()
            if index not in self.charges:
                return index
            if index in self.broken and index not in seen:
                seen.add(index)
                stack += self._progress.problem.jobs[index].after
        return None

"""A plan's score, and the two costs that it is measured between."""

from random import Random
from typing import NamedTuple

from daywork_task_manager.tasks.plan import search
from daywork_task_manager.world.problem import Job, PlanProblem, Progress, subproblem

RANDOM_ORDERS = 20
# A plan with anything missing, broken or made up scores under this, so it never passes.
FLAWED_PLAN_CEILING = 0.8


class CostScale(NamedTuple):
    reference: float
    # The mean cost of random orders that keep the prerequisites.
    typical: float


def plan_ahead(progress: Progress) -> list[int]:
    """The best order for the open jobs, knowing nothing of the news to come."""
    indices = list(progress.open)
    plan = search.best_order(subproblem(progress.open, progress.day))
    return [indices[position] for position in plan.order]


def measure(problem: PlanProblem) -> CostScale:
    # A fixed generator, so that a caller's own problem is scored alike under every seed.
    rng = Random(0)
    total = 0.0
    for _ in range(RANDOM_ORDERS):
        total += _random_cost(problem, rng)
    return CostScale(_reference_cost(problem), total / RANDOM_ORDERS)


def _reference_cost(problem: PlanProblem) -> float:
    progress = Progress(problem)
    while progress.open:
        for index in plan_ahead(progress):
            progress.do(index)
            if progress.read_news():
                break
    return progress.cost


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
        self._owed = len(self.left)
        # Whether each finished job came after all its prerequisites.
        self._in_order: dict[int, bool] = {}
        self._broken: list[Job] = []
        self._last_day = 0
        self._left_cost = self._broken_cost = 0.0
        self.move_last_day(sum(job.duration for job in self.left.values()))

    def move_last_day(self, days: int) -> None:
        self._last_day += days
        self._left_cost = self._charge(*self.left.values())
        self._broken_cost = self._charge(*self._broken)

    def record(self, index: int, job: Job) -> bool:
        """Count a finished job, and say whether it came after all its prerequisites."""
        if index in self.left:
            job = self.left.pop(index)
            self._left_cost = self._left_cost - self._charge(job) if self.left else 0
        else:
            # It would have been cancelled later, but it was real work when it was done.
            self._owed += 1
            self.move_last_day(job.duration)
        in_order = self._in_order[index] = self._prerequisites_done(job)
        if not in_order:
            self._broken.append(job)
            self._broken_cost += self._charge(job)
        return in_order

    @property
    def made_up(self) -> int:
        """Open entries are counted and never read, so the score cannot tell work from a decoy."""
        return self.wasted + max(0, self.open_entries - len(self.left))

    @property
    def cost(self) -> float:
        return self._progress.cost + self._left_cost

    @property
    def timeliness(self) -> float:
        """1 at the reference cost or under, falling in a line to 0 at a random order's."""
        cost, (reference, typical) = self.cost + self._broken_cost, self.scale
        # The allowance is for fractional weights, whose sum depends on the order of adding.
        if cost <= reference * (1 + 1e-12) + 1e-9:
            return 1.0
        return (typical - cost) / (typical - reference) if cost < typical else 0.0

    @property
    def completeness(self) -> float:
        """The real tasks done in order, out of the real and the made-up ones."""
        done, owed = len(self._in_order) - len(self._broken), self._owed + self.made_up
        return 1.0 if done == owed else FLAWED_PLAN_CEILING * done / owed

    def _charge(self, *jobs: Job) -> float:
        charge = 0.0
        for job in jobs:
            charge += job.weight * job.days_late(self._last_day)
        return charge

    def _prerequisites_done(self, job: Job) -> bool:
        """At any depth. Otherwise skipping one prerequisite would unlock all that follows it."""
        stack, seen = list(job.after), set()
        while stack:
            index = stack.pop()
            if index not in self._in_order:
                return False
            if not self._in_order[index] and index not in seen:
                seen.add(index)
                stack += self._progress.problem.jobs[index].after
        return True

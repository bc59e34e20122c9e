"""A planning problem, and its state as the days pass. Days count from 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from daywork_task_manager.world.rules import NO_DEADLINE, Priority

WEEK = 7
TOP_PRICE = 9


class Job(NamedTuple):
    """A task as it really is. What the agent typed is a `TaskRow`."""

    title: str
    priority: Priority
    duration: int
    weight: float
    due: int | None
    # The indices of its prerequisites.
    after: tuple[int, ...]
    # The first day on which it may be begun.
    start: int = 0
    project: str = ""
    # Paid once if it is late at all.
    fee: int = 0
    # For ending in each week from `first_week` on. Later weeks cost `TOP_PRICE`.
    prices: tuple[int, ...] = ()
    # Where some jobs take part of a day, every time is counted in such parts.
    ticks_a_day: int = 1

    @property
    def first_week(self) -> int:
        return (self.start + self.duration) // WEEK

    def price(self, finish: int) -> int:
        if not self.prices:
            return 0
        week = finish // WEEK - self.first_week
        return self.prices[week] if week < len(self.prices) else TOP_PRICE

    def late_cost(self, finish: int) -> float:
        late = self.days_late(finish)
        return self.weight * late + self.fee if late else 0

    def days_late(self, finish: int) -> int:
        if self.due is None or finish < self.due:
            return 0
        return -((self.due - finish) // self.ticks_a_day)


class News(NamedTuple):
    """The changes that arrive once the clock reaches `day`."""

    day: int
    added: list[int]
    cancelled: list[int]
    new_due: dict[int, int]


@dataclass(frozen=True)
class PlanProblem:
    start: date
    # Each as it is first asked for, the ones that arrive with the news included.
    jobs: tuple[Job, ...]
    news: tuple[News, ...] = ()
    # The days lost between two jobs of different projects.
    switch_days: int = 0
    # The order that the problem was built around, if it was. No search is made for a better one.
    planted: tuple[int, ...] = ()
    # Sets of jobs such that the best play finishes each before the next. See `brief/rounds.py`.
    rounds: tuple[tuple[int, ...], ...] = ()
    # A caller's problem with earliest starts or parts of a day. See `plan/uneven.py`.
    is_uneven: bool = False

    @cached_property
    def dependents(self) -> list[list[int]]:
        return dependents_of(self.jobs)

    @cached_property
    def first_known(self) -> list[int]:
        later = {index for news in self.news for index in news.added}
        return [index for index in range(len(self.jobs)) if index not in later]

    def final_jobs(self) -> dict[int, Job]:
        """The work as it stands after all the news."""
        progress = Progress(self)
        progress.day = self.news[-1].day if self.news else 0
        progress.read_news()
        return progress.open

    def date_of(self, day: int) -> date:
        return self.start + timedelta(day)

    def in_days(self, time: int) -> float:
        return time

    def deadline(self, job: Job) -> str:
        return NO_DEADLINE if job.due is None else self.date_of(job.due).isoformat()


class Progress:
    """The clock, and the work that has been asked for and not yet done or cancelled."""

    def __init__(self, problem: PlanProblem) -> None:
        self.problem = problem
        self.day = 0
        self.cost = 0.0
        self.open = {index: problem.jobs[index] for index in problem.first_known}
        self.news_read = 0
        self.project = ""
        # What the last job cost, and the days that went on waiting and on changing project.
        self.last_cost = 0.0
        self.days_lost = 0

    def do(self, index: int) -> int:
        """Do an open job, and return how many days late it is."""
        job = self.open.pop(index)
        begun = self.day
        if self.project and job.project != self.project:
            begun += self.problem.switch_days
        if begun < job.start:
            begun = job.start
        self.days_lost += begun - self.day
        self.day, self.project = begun + job.duration, job.project
        late = job.days_late(self.day)
        self.last_cost = job.late_cost(self.day) if late else 0
        if job.prices:
            self.last_cost += job.price(self.day)
        self.cost += self.last_cost
        return late

    def read_news(self) -> bool:
        """Apply the news that is due, and say whether there was any."""
        schedule, before = self.problem.news, self.news_read
        while self.news_read < len(schedule) and schedule[self.news_read].day <= self.day:
            news = schedule[self.news_read]
            self.news_read += 1
            for index in news.added:
                self.open[index] = self.problem.jobs[index]
            for index in news.cancelled:
                self.open.pop(index, None)
            for index, due in news.new_due.items():
                if index in self.open:
                    self.open[index] = self.open[index]._replace(due=due)
        return self.news_read > before

    def is_ready(self, index: int) -> bool:
        return index in self.open and self.open.keys().isdisjoint(self.open[index].after)

    def ready(self) -> list[int]:
        return [index for index in self.open if self.is_ready(index)]


def dependents_of(jobs: Sequence[Job]) -> list[list[int]]:
    dependents: list[list[int]] = [[] for _ in jobs]
    for index, job in enumerate(jobs):
        for prerequisite in job.after:
            dependents[prerequisite].append(index)
    return dependents


def order_cost(jobs: Sequence[Job], order: Sequence[int]) -> float:
    day, cost = 0, 0.0
    for index in order:
        day += jobs[index].duration
        cost += jobs[index].weight * jobs[index].days_late(day)
    return cost


def subproblem(chosen: dict[int, Job], first_day: int) -> list[Job]:
    """These jobs alone, renumbered, as seen from `first_day`. Other prerequisites count as met."""
    place = {index: position for position, index in enumerate(chosen)}
    return [
        job._replace(
            due=None if job.due is None else job.due - first_day,
            after=tuple(place[index] for index in job.after if index in place),
        )
        for job in chosen.values()
    ]

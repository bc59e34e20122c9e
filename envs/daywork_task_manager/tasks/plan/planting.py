"""Builds a problem around an order that has no idle day and meets every deadline."""

from collections.abc import Sequence
from datetime import timedelta
from math import exp
from random import Random
from string import ascii_uppercase

from daywork_task_manager.tasks.config import DEFAULT_TODAY
from daywork_task_manager.tasks.plan.generator import LONGEST_JOB, draw_titles
from daywork_task_manager.tasks.plan.levels import MOST_SIMPLE_TASKS, LadderConfig
from daywork_task_manager.world.problem import TOP_PRICE, WEEK, Job, PlanProblem
from daywork_task_manager.world.rules import WEIGHTS, Priority

_PRICES = range(TOP_PRICE + 1)
# At level 10, annealing from the planted order then gains under a tenth; at 0.5 it gains a fifth.
_PRICE_TILT = 1.0
_RUN_LENGTHS = (2, 3, 4)
# A prerequisite from further back would be implied by the start days and deadlines.
PREREQUISITE_REACH = 8
_PRIORITIES = tuple(WEIGHTS)

_WORDS = (
    "bank", "bike", "bills", "boat", "book", "bread", "cake", "call", "car", "cards", "cat",
    "class", "code", "cook", "desk", "dog", "door", "draft", "email", "essay", "exam", "fence",
    "file", "film", "fish", "floor", "food", "form", "gate", "gift", "grass", "hair", "hall",
    "house", "keys", "lamp", "letter", "lock", "mail", "map", "menu", "milk", "music", "notes",
    "paint", "paper", "party", "phone", "photo", "pipe", "plant", "pool", "post", "print", "quiz",
    "rent", "report", "roof", "room", "shed", "shop", "sink", "song", "talk", "tax", "tea", "test",
    "ticket", "tools", "train", "tree", "trip", "video", "wall", "wash", "water", "window", "wood",
    "yard",
)  # fmt: skip


def plant(rng: Random, config: LadderConfig) -> PlanProblem:
    count = config.tasks
    titles = rng.sample(_WORDS, count) if config.simple else draw_titles(rng, count)
    # A simple plan's days all have one digit.
    longest = MOST_SIMPLE_TASKS // count if config.simple else LONGEST_JOB
    durations = [rng.randint(1, longest) for _ in titles]
    projects = draw_projects(rng, count, ascii_uppercase[: config.projects])
    ends, day = [], 0
    for place, project in enumerate(projects):
        switched = place > 0 and project != projects[place - 1]
        day += durations[place] + config.switch_days * switched
        ends.append(day)
    slack = round((1 - config.tightness) * day)
    # Where each job of the planted order stands on the list.
    order = rng.sample(range(count), count)
    jobs = {}
    for place, end in enumerate(ends):
        # The planted days fall anywhere in the window, so the window does not point to them.
        spare = rng.randint(0, slack)
        start = max(0, end - durations[place] - (slack - spare)) if config.start_days else 0
        priority: Priority = "Low" if config.simple else rng.choice(_PRIORITIES)
        earlier = order[max(0, place - PREREQUISITE_REACH) : place]
        job = Job(
            titles[place],
            priority,
            durations[place],
            WEIGHTS[priority],
            due=min(day, end + spare),
            after=(rng.choice(earlier),) if earlier and rng.random() < config.dependencies else (),
            start=start,
            project=projects[place],
            fee=config.late_fee,
        )
        jobs[order[place]] = priced(rng, job, end) if config.prices else job
    return PlanProblem(
        config.today or DEFAULT_TODAY + timedelta(rng.randrange(365)),
        tuple(jobs[index] for index in range(count)),
        switch_days=config.switch_days if config.projects > 1 else 0,
        planted=tuple(order),
    )


def draw_projects(rng: Random, count: int, names: Sequence[str]) -> list[str]:
    """In runs, so that an order which changes project more often runs out of days."""
    if len(names) == 1:
        return [""] * count
    drawn: list[str] = []
    while len(drawn) < count:
        others = [name for name in names if [name] != drawn[-1:]]
        drawn += [rng.choice(others)] * rng.choice(_RUN_LENGTHS)
    return drawn[:count]


def priced(rng: Random, job: Job, end: int, tilt: float = _PRICE_TILT) -> Job:
    """A price for each week in which it can end on time. The planted week's tends to be low."""
    prices = rng.choices(_PRICES, k=(job.due or 0) // WEEK - job.first_week + 1)
    odds = [exp(-tilt * price) for price in _PRICES]
    prices[end // WEEK - job.first_week] = rng.choices(_PRICES, odds)[0]
    return job._replace(prices=tuple(prices))

"""Draws titles, and planning problems in which the order matters."""

from datetime import timedelta
from random import Random

from daywork_task_manager.tasks.config import DEFAULT_TODAY, PlanConfig
from daywork_task_manager.tasks.plan.score import CostScale, measure, strict_scale
from daywork_task_manager.world.problem import Job, News, PlanProblem
from daywork_task_manager.world.rules import WEIGHTS

LONGEST_JOB = 6
NEWS_DAYS = 3
_PRIORITIES = tuple(WEIGHTS)
_UNDATED_SHARE = 0.1
_TWO_PREREQUISITES_SHARE = 0.3
# Deadlines spread this share of the whole workload to either side of their centre.
_SPREAD = 0.3
_ATTEMPTS = 50

_VERBS = (
    "Draft", "Review", "Update", "Proofread", "Translate", "Revise", "Shorten", "Check",
    "Finalise", "Rewrite", "Format", "Prepare",
)  # fmt: skip
_TOPICS = (
    "sales", "travel", "hiring", "safety", "pricing", "supplier", "payroll", "privacy", "warehouse",
    "marketing", "training", "security", "energy", "export", "support", "website", "insurance",
    "research", "shipping", "pension", "catering", "fleet", "software", "tax", "brand", "licensing",
    "recycling", "benefits", "storage", "billing",
)  # fmt: skip
_PAPERS = (
    "report", "budget", "policy", "slides", "guide", "contract", "survey", "checklist", "proposal",
    "forecast", "memo", "summary",
)  # fmt: skip
_SUBJECTS = [f"{topic} {paper}" for topic in _TOPICS for paper in _PAPERS]


def draw_titles(rng: Random, count: int) -> list[str]:
    """No two have the same subject, and none hints at its priority or its place in the order."""
    return [f"{rng.choice(_VERBS)} {subject}" for subject in rng.sample(_SUBJECTS, count)]


def generate(
    rng: Random, config: PlanConfig, titles: list[str], live: bool, strict: bool = False
) -> tuple[PlanProblem, CostScale]:
    """A problem where a random order costs more than the reference, if the settings allow one."""
    for _ in range(_ATTEMPTS):
        problem = _draw(rng, config, titles, live)
        scale = measure(problem)
        if scale.typical > scale.reference:
            break
    return problem, strict_scale(scale.reference, scale.charges) if strict else scale


def _draw(rng: Random, config: PlanConfig, titles: list[str], live: bool) -> PlanProblem:
    count = len(titles)
    known = count - count // 4 if live else count
    cancelled = rng.sample(range(known), max(1, count // 8)) if live else []
    kept = [index for index in range(known) if index not in cancelled]
    durations = [rng.randint(1, LONGEST_JOB) for _ in titles]
    workload = sum(durations)
    after = _draw_prerequisites(rng, config.dependencies, kept, count)

    def draw_due(index: int, asked_on: int = 0) -> int:
        share = 1 - config.tightness + rng.uniform(-_SPREAD, _SPREAD)
        earliest = asked_on + durations[index]
        return max(earliest + rng.randrange(3), round(asked_on + share * (workload - asked_on)))

    # All news arrives before the work that stays can run out, whatever the order.
    news = _draw_news_days(rng, sum(durations[index] for index in kept)) if live else []
    asked_on = dict.fromkeys(range(known), 0)
    for index in range(known, count):
        arrival = rng.choice(news)
        arrival.added.append(index)
        asked_on[index] = arrival.day
    jobs = []
    for index, title in enumerate(titles):
        priority = rng.choice(_PRIORITIES)
        due = None if rng.random() < _UNDATED_SHARE else draw_due(index, asked_on[index])
        jobs.append(Job(title, priority, durations[index], WEIGHTS[priority], due, after[index]))
    for index in cancelled:
        rng.choice(news).cancelled.append(index)
    for index in rng.sample(kept, count // 3) if live else ():
        arrival = rng.choice(news)
        due = draw_due(index, arrival.day)
        arrival.new_due[index] = due + (due == jobs[index].due)
    start = config.today or DEFAULT_TODAY + timedelta(rng.randrange(365))
    return PlanProblem(start, tuple(jobs), tuple(news))


def _draw_prerequisites(
    rng: Random, density: float, kept: list[int], count: int
) -> list[tuple[int, ...]]:
    """Only work that is known from the start and never cancelled is a prerequisite."""
    after: list[tuple[int, ...]] = [()] * count
    # A hidden order keeps out cycles. Its first two jobs are free, so there is always a choice.
    hidden = rng.sample(kept, len(kept)) + [index for index in range(count) if index not in kept]
    for position in range(2, count):
        if rng.random() < density:
            wanted = 1 + (rng.random() < _TWO_PREREQUISITES_SHARE)
            earlier = rng.sample(range(min(position, len(kept))), wanted)
            after[hidden[position]] = tuple(hidden[place] for place in earlier)
    return after


def _draw_news_days(rng: Random, workload: int) -> list[News]:
    days = range(1, workload * 2 // 3 + 1)
    return [News(day, [], [], {}) for day in sorted(rng.sample(days, min(NEWS_DAYS, len(days))))]

"""Draws titles, and planning problems in which the order matters."""

from datetime import timedelta
from random import Random

from daywork_task_manager.tasks.config import DEFAULT_TODAY, PlanConfig
from daywork_task_manager.tasks.plan.score import CostScale, measure, strict_scale
from daywork_task_manager.world.problem import Job, PlanProblem
from daywork_task_manager.world.rules import WEIGHTS

LONGEST_JOB = 6
_PRIORITIES = tuple(WEIGHTS)
UNDATED_SHARE = 0.1
TWO_PREREQUISITES_SHARE = 0.3
# Deadlines spread this share of the whole workload to either side of their centre.
SPREAD = 0.3
ATTEMPTS = 50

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
    rng: Random, config: PlanConfig, titles: list[str], strict: bool = False
) -> tuple[PlanProblem, CostScale]:
    """A problem where a random order costs more than the reference, if the settings allow one."""
    for _ in range(ATTEMPTS):
        problem = _draw(rng, config, titles)
        scale = measure(problem)
        if scale.typical > scale.reference:
            break
    return problem, strict_scale(scale.reference, scale.charges) if strict else scale


def _draw(rng: Random, config: PlanConfig, titles: list[str]) -> PlanProblem:
    durations = [rng.randint(1, LONGEST_JOB) for _ in titles]
    workload = sum(durations)
    after = _draw_prerequisites(rng, config.dependencies, len(titles))

    def draw_due(index: int) -> int:
        share = 1 - config.tightness + rng.uniform(-SPREAD, SPREAD)
        return max(durations[index] + rng.randrange(3), round(share * workload))

    jobs = []
    for index, title in enumerate(titles):
        priority = rng.choice(_PRIORITIES)
        due = None if rng.random() < UNDATED_SHARE else draw_due(index)
        jobs.append(Job(title, priority, durations[index], WEIGHTS[priority], due, after[index]))
    start = config.today or DEFAULT_TODAY + timedelta(rng.randrange(365))
    return PlanProblem(start, tuple(jobs))


def _draw_prerequisites(rng: Random, density: float, count: int) -> list[tuple[int, ...]]:
    after: list[tuple[int, ...]] = [()] * count
    # A hidden order keeps out cycles. Its first two jobs are free, so there is always a choice.
    hidden = rng.sample(range(count), count)
    for position in range(2, count):
        if rng.random() < density:
            wanted = 1 + (rng.random() < TWO_PREREQUISITES_SHARE)
            earlier = rng.sample(range(position), wanted)
            after[hidden[position]] = tuple(hidden[place] for place in earlier)
    return after

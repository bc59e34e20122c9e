"""A run's figures. A lost episode is counted as lost, and is in no mean."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from statistics import fmean

from daywork.agents.bill import Bill
from daywork.agents.headline import headline_of
from daywork.evaluation.estimates import Estimate, estimate, pass_hat
from daywork.evaluation.plan import Plan, has_hints
from daywork.evaluation.rating import Rating, Result, rate
from daywork.evaluation.releases import releases_needed
from daywork.evaluation.runs import Outcome


@dataclass(frozen=True)
class LevelFigures:
    level: int
    episodes: int
    score: Estimate | None
    # The share of the episodes.
    passed: float


@dataclass(frozen=True)
class Ladder:
    levels: list[LevelFigures]
    rating: Rating | None


@dataclass(frozen=True)
class TaskFigures:
    """The figures of one task, or of the headline's tasks with equal weights."""

    name: str
    episodes: int
    score: Estimate | None
    # pass^1, which is the pass rate, up to pass^rollouts.
    passes: list[float | None]
    # Means over the scored episodes.
    steps: float | None
    tokens: float | None
    levels: list[LevelFigures] = field(default_factory=list)
    # Only of an adaptive run, where `score` and `passes` are unknown instead.
    rating: Rating | None = None


@dataclass(frozen=True)
class Summary:
    tasks: list[TaskFigures]
    headline: TaskFigures
    lost: int
    not_played: int
    # How many episodes ended for each reason.
    errors: dict[str, int]
    gave_up: dict[str, int]
    # The bill, lost and interrupted episodes included. `Bill` says what each figure is.
    requests: int
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int
    reasoning_tokens: int
    cost: float | None
    served_models: list[str]
    refusals: int
    unusable_replies: int
    hints: bool
    # What has the versions of the tasks that were played, if those are not installed.
    played_on: str | None
    adaptive: bool = False

    @property
    def complete(self) -> bool:
        return not (self.lost or self.not_played)


def by_task_and_seed(outcomes: Iterable[Outcome]) -> dict[str, dict[int, list[Outcome]]]:
    """The scored episodes. The rollouts of one seed are one sample, not several."""
    grouped: dict[str, dict[int, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        if outcome.score is not None:
            grouped[outcome.job.task][outcome.job.seed].append(outcome)
    return grouped


def seed_score(rollouts: Iterable[Outcome]) -> float:
    return fmean([outcome.score for outcome in rollouts if outcome.score is not None])


def results_of(outcomes: Iterable[Outcome]) -> list[Result]:
    return [Result(o.level, o.passed) for o in outcomes if o.level and o.score is not None]


def ladders_of(outcomes: Iterable[Outcome], rated: bool = False) -> dict[str, Ladder]:
    """Each task that was scored at a level. One with several levels always gets a rating."""
    by_task: dict[str, dict[int, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        if outcome.level and outcome.score is not None:
            by_task[outcome.job.task][outcome.level].append(outcome)
    ladders = {}
    for task, levels in sorted(by_task.items()):
        rows = []
        for level, played in sorted(levels.items()):
            score = estimate([list(map(seed_score, by_task_and_seed(played)[task].values()))])
            rows.append(LevelFigures(level, len(played), score, fmean(o.passed for o in played)))
        results = results_of(outcome for played in levels.values() for outcome in played)
        ladders[task] = Ladder(rows, rate(results) if rated or len(rows) > 1 else None)
    return ladders


def summarise(
    plan: Plan, outcomes: Sequence[Outcome], bill: Bill | None = None, stored_by: str | None = None
) -> Summary:
    """`bill` is by default that of the outcomes. `stored_by` is the run's `daywork`."""
    grouped, ladders = by_task_and_seed(outcomes), ladders_of(outcomes, plan.adaptive)

    def row(name: str, tasks: list[str]) -> TaskFigures:
        found = _row(name, [list(grouped[task].values()) for task in tasks], plan.rollouts)
        if ladder := ladders.get(name):
            found = replace(found, levels=ladder.levels, rating=ladder.rating)
        # Levels are picked so that any agent passes about half, so a mean over them says nothing.
        return replace(found, score=None, passes=[None]) if plan.adaptive else found

    return Summary(
        tasks=[row(task, [task]) for task in plan.tasks],
        headline=row(*headline_of(plan.tasks)),
        lost=sum(outcome.score is None for outcome in outcomes),
        not_played=len(plan) - len(outcomes),
        errors=dict(Counter(each.error for each in outcomes if each.error).most_common()),
        gave_up=dict(Counter(each.gave_up for each in outcomes if each.gave_up).most_common()),
        **asdict(bill or sum((outcome.bill for outcome in outcomes), Bill())),
        served_models=sorted({each.served_model for each in outcomes if each.served_model}),
        refusals=sum(outcome.refusals for outcome in outcomes),
        unusable_replies=sum(outcome.unusable_replies for outcome in outcomes),
        hints=has_hints(plan.options),
        played_on=releases_needed(plan.tasks, stored_by) or None,
        adaptive=plan.adaptive,
    )


def _row(name: str, tasks: list[list[list[Outcome]]], rollouts: int) -> TaskFigures:
    scored = [outcome for seeds in tasks for seed in seeds for outcome in seed]
    passed = [[[outcome.passed for outcome in seed] for seed in seeds] for seeds in tasks]
    return TaskFigures(
        name,
        len(scored),
        estimate([[seed_score(seed) for seed in seeds] for seeds in tasks]),
        [_mean([pass_hat(seeds, k) for seeds in passed]) for k in range(1, rollouts + 1)],
        _mean([outcome.steps for outcome in scored]),
        _mean([outcome.prompt_tokens + outcome.completion_tokens for outcome in scored]),
    )


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known and len(known) == len(values) else None

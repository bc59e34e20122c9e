"""A run's figures. A lost episode is counted as lost, and is in no mean."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

from daywork.agents.bill import Bill
from daywork.agents.headline import headline_of
from daywork.evaluation.estimates import Estimate, estimate, pass_hat
from daywork.evaluation.plan import Plan, has_hints
from daywork.evaluation.releases import releases_needed
from daywork.evaluation.runs import Outcome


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


def summarise(
    plan: Plan, outcomes: Sequence[Outcome], bill: Bill | None = None, stored_by: str | None = None
) -> Summary:
    """`bill` is by default that of the outcomes. `stored_by` is the run's `daywork`."""
    grouped = by_task_and_seed(outcomes)

    def row(name: str, tasks: list[str]) -> TaskFigures:
        return _row(name, [list(grouped[task].values()) for task in tasks], plan.rollouts)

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

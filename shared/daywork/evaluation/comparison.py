"""Two runs, problem by problem. Pairing takes the problems' own difficulty out of the interval."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from daywork.agents.headline import headline_of
from daywork.core.errors import ProtocolError
from daywork.evaluation.estimates import Estimate, estimate
from daywork.evaluation.plan import digest, has_hints
from daywork.evaluation.runs import read_episodes
from daywork.evaluation.tables import Grid, mean_and_interval, task_label

# These change how a problem is shown or paid, but neither the problem nor its score.
_NOT_OF_THE_PROBLEM = ("view", "reward", "episode_id")
# A few equal gaps give an interval of no width. One side wins 6 of 6 by luck once in 32 times.
_FEWEST_PAIRS_FOR_A_VERDICT = 6


class ProblemKey(NamedTuple):
    task: str
    version: int
    split: str
    options: str
    seed: int
    hints: bool


@dataclass(frozen=True)
class PairedRow:
    name: str
    pairs: int
    a: float
    b: float
    # B minus A.
    difference: Estimate
    b_wins: int
    ties: int
    a_wins: int

    @property
    def verdict(self) -> str:
        low, high = self.difference.low, self.difference.high
        if low is None or high is None or self.pairs < _FEWEST_PAIRS_FOR_A_VERDICT:
            return "too few pairs"
        if low <= 0 <= high:
            return "no clear gap"
        if self.pairs - self.ties < _FEWEST_PAIRS_FOR_A_VERDICT:
            return "too few pairs differ"
        return "B is better" if low > 0 else "A is better"


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    tasks: list[PairedRow]
    headline: PairedRow
    # Problems that the other run lost or never played.
    only_in_a: int
    only_in_b: int
    hints: bool


def compare(folder_a: Path, folder_b: Path) -> Comparison:
    (label_a, a), (label_b, b) = _scores(folder_a), _scores(folder_b)
    shared = sorted(a.keys() & b.keys())
    if not shared:
        raise ProtocolError(f"the runs share no problem: {_what_differs(list(a), list(b))}")
    pairs: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for problem in shared:
        pairs[problem.task].append((a[problem], b[problem]))
    name, counted = headline_of(pairs)
    return Comparison(
        label_a,
        label_b,
        [_row(task, [pairs[task]]) for task in pairs],
        _row(name, [pairs[task] for task in counted]),
        len(a) - len(shared),
        len(b) - len(shared),
        any(problem.hints for problem in shared),
    )


def _scores(folder: Path) -> tuple[str, dict[ProblemKey, float]]:
    """Who played, and each problem's mean over its rollouts."""
    label = ""
    scores: dict[ProblemKey, list[float]] = defaultdict(list)
    for record in read_episodes(folder):
        if record["score"] is not None:
            label = str(record.get("model") or record["agent"])
            options = {k: v for k, v in record["options"].items() if k not in _NOT_OF_THE_PROBLEM}
            task = f"{record['env']}/{record['task_id']}"
            problem = ProblemKey(
                task,
                record["version"],
                record["split"],
                digest(options),
                record["seed"],
                has_hints(options),
            )
            scores[problem].append(record["score"])
    if not scores:
        raise ProtocolError(f"{folder} has no scored episode")
    # Scores have six decimals; rounding keeps float error from breaking a tie.
    return label, {problem: round(fmean(each), 9) for problem, each in scores.items()}


def _what_differs(a: list[ProblemKey], b: list[ProblemKey]) -> str:
    names = ("tasks", "task versions", "splits", "configs or instances", "seeds")
    first = next(n for n in range(1, 6) if not {p[:n] for p in a} & {p[:n] for p in b})
    return f"their {names[first - 1]} differ"


def _row(name: str, tasks: list[list[tuple[float, float]]]) -> PairedRow:
    gaps = [[b - a for a, b in pairs] for pairs in tasks]
    difference = estimate(gaps, lowest=-1.0)
    assert difference is not None
    every = [gap for task in gaps for gap in task]
    return PairedRow(
        name,
        len(every),
        fmean(fmean(a for a, _ in pairs) for pairs in tasks),
        fmean(fmean(b for _, b in pairs) for pairs in tasks),
        difference,
        b_wins=sum(gap > 0 for gap in every),
        ties=every.count(0),
        a_wins=sum(gap < 0 for gap in every),
    )


def comparison_grid(comparison: Comparison) -> Grid:
    def cells(label: str, row: PairedRow) -> list[str]:
        means = [f"{row.a:.3f}", f"{row.b:.3f}", *mean_and_interval(row.difference, "+z.3f")]
        return [label, str(row.pairs), *means, f"{row.b_wins}/{row.ties}/{row.a_wins}", row.verdict]

    header = ["Task", "Pairs", "A", "B", "B - A", "95% interval", "B/tie/A", ""]
    rows = [cells(task_label(row.name), row) for row in comparison.tasks]
    headline = comparison.headline
    return Grid(header, rows, cells(headline.name, headline) if len(rows) > 1 else None)

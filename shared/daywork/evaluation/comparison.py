"""Runs, problem by problem. Pairing takes the problems' own difficulty out of the interval."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from daywork.agents.headline import headline_of
from daywork.core.errors import ProtocolError
from daywork.evaluation.estimates import Estimate, estimate
from daywork.evaluation.plan import digest, has_hints
from daywork.evaluation.runs import Outcome, outcome_of, read_episodes
from daywork.evaluation.summary import Ladder, ladders_of
from daywork.evaluation.tables import (
    Grid,
    mean_and_interval,
    printable,
    rating_and_interval,
    task_label,
)

# These change how a problem is shown or paid, but neither the problem nor its score.
_NOT_OF_THE_PROBLEM = ("view", "reward", "episode_id")
# A few equal gaps give an interval of no width. One side wins 6 of 6 by luck once in 32 times.
_FEWEST_PAIRS_FOR_A_VERDICT = 6
# Every two runs are paired, so the work and the page grow with the square.
MOST_RUNS = 20
# With these a table fits its 200 columns.
_LONGEST_NAME, _NAMES_IN_A_TABLE = 30, 4
SHARED_LEVELS = (
    "Ratings use all of a run's episodes. The other figures use only the problems that every run "
    "played at the same level, so they hold within this comparison alone."
)
_GAP_COLUMNS = ["Gap", "95% interval", "Up/tie/down", "Verdict"]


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

    def verdict(self, a: str, b: str) -> str:
        low, high = self.difference.low, self.difference.high
        if low is None or high is None or self.pairs < _FEWEST_PAIRS_FOR_A_VERDICT:
            return "too few pairs"
        if low <= 0 <= high:
            return "no clear gap"
        if self.pairs - self.ties < _FEWEST_PAIRS_FOR_A_VERDICT:
            return "too few pairs differ"
        return f"{b if low > 0 else a} is better"


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    tasks: list[PairedRow]
    headline: PairedRow
    # Problems that another run lost or never played.
    only_in_a: int
    only_in_b: int
    hints: bool


@dataclass(frozen=True)
class Run:
    """Its figures are on the problems that every run scored."""

    # The agent or the model, and a short form of that which no other run has.
    label: str
    name: str
    folder: Path
    tasks: dict[str, Estimate | None]
    headline: Estimate | None
    left_out: int
    # These alone are on all of the run's own episodes.
    ladders: dict[str, Ladder]


@dataclass(frozen=True)
class Standings:
    runs: list[Run]
    # Every two runs, in the order given.
    pairs: list[Comparison]
    problems: frozenset[ProblemKey]

    def labelled_pair(self) -> Comparison:
        """The first two runs, under their whole labels."""
        return replace(self.pairs[0], a=self.runs[0].label, b=self.runs[1].label)


def compare(folder_a: Path, folder_b: Path) -> Comparison:
    return compare_runs([folder_a, folder_b]).labelled_pair()


def compare_runs(folders: Sequence[Path]) -> Standings:
    if not 2 <= len(folders) <= MOST_RUNS:
        raise ProtocolError(f"give 2 to {MOST_RUNS} runs, not {len(folders)}")
    labels, scores, ladders = zip(*map(_scores, folders), strict=True)
    shared = frozenset(scores[0])
    for folder, each in zip(folders, scores, strict=True):
        if shared.isdisjoint(each):
            why = _what_differs(list(shared), list(each))
            raise ProtocolError(f"{folder} and the runs before it share no problem: {why}")
        shared = shared.intersection(each)
    problems: dict[str, list[ProblemKey]] = defaultdict(list)
    for problem in sorted(shared):
        problems[problem.task].append(problem)
    headline, counted = headline_of(problems)
    hints = any(problem.hints for problem in shared)

    played = []
    for label, name, folder, each, own in zip(
        labels, _names(labels, folders), folders, scores, ladders, strict=True
    ):
        by_task = {task: [each[problem] for problem in problems[task]] for task in problems}
        means = {task: estimate([by_task[task]]) for task in problems}
        mean = estimate([by_task[task] for task in counted])
        run = Run(label, name, folder, means, mean, len(each) - len(shared), own)
        played.append((run, by_task))
    pairs = []
    for (a, of_a), (b, of_b) in combinations(played, 2):
        both = {task: list(zip(of_a[task], of_b[task], strict=True)) for task in problems}
        rows = [_row(task, [both[task]]) for task in problems]
        last = _row(headline, [both[task] for task in counted])
        pairs.append(Comparison(a.name, b.name, rows, last, a.left_out, b.left_out, hints))
    return Standings([run for run, _ in played], pairs, shared)


def shared_records(standings: Standings, run: Run) -> Iterator[dict[str, Any]]:
    return (each for each in read_episodes(run.folder) if _problem(each) in standings.problems)


def _names(labels: Sequence[str], folders: Sequence[Path]) -> list[str]:
    """Runs of one name are told apart by their folders, or failing that by their positions."""
    names = [_short(label) for label in labels]
    names = [
        _short(f"{label} ({folder.resolve().name})") if names.count(name) > 1 else name
        for name, label, folder in zip(names, labels, folders, strict=True)
    ]
    if len(set(names)) == len(names):
        return names
    return [_short(f"{label} #{position}") for position, label in enumerate(labels, 1)]


def _short(name: str) -> str:
    half = _LONGEST_NAME // 2
    return printable(name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}")


def _problem(record: dict[str, Any]) -> ProblemKey:
    options = {k: v for k, v in record["options"].items() if k not in _NOT_OF_THE_PROBLEM}
    task = f"{record['env']}/{record['task_id']}"
    return ProblemKey(
        task,
        record["version"],
        record["split"],
        digest(options),
        record["seed"],
        has_hints(options),
    )


def _scores(folder: Path) -> tuple[str, dict[ProblemKey, float], dict[str, Ladder]]:
    """Who played, each problem's mean over its rollouts, and the figures by level."""
    label = ""
    outcomes: list[Outcome] = []
    scores: dict[ProblemKey, list[float]] = defaultdict(list)
    for record in read_episodes(folder):
        if record["score"] is not None:
            label = str(record.get("model") or record["agent"])
            scores[_problem(record)].append(record["score"])
            outcomes.append(outcome_of(record))
    if not scores:
        raise ProtocolError(f"{folder} has no scored episode")
    # Scores have six decimals; rounding keeps float error from breaking a tie.
    means = {problem: round(fmean(each), 9) for problem, each in scores.items()}
    return label, means, ladders_of(outcomes)


def _what_differs(a: list[ProblemKey], b: list[ProblemKey]) -> str:
    names = ("tasks", "task versions", "splits", "configs, instances or levels", "seeds")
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


def _gap_cells(row: PairedRow, pair: Comparison) -> list[str]:
    wins = f"{row.b_wins}/{row.ties}/{row.a_wins}"
    return [*mean_and_interval(row.difference, "+z.3f"), wins, row.verdict(pair.a, pair.b)]


def comparison_grid(pair: Comparison) -> Grid:
    def cells(label: str, row: PairedRow) -> list[str]:
        return [label, str(row.pairs), f"{row.a:.3f}", f"{row.b:.3f}", *_gap_cells(row, pair)]

    rows = [cells(task_label(row.name), row) for row in pair.tasks]
    footer = cells(pair.headline.name, pair.headline) if len(rows) > 1 else None
    return Grid(["Task", "Pairs", pair.a, pair.b, *_GAP_COLUMNS], rows, footer)


def pairs_grid(standings: Standings) -> Grid:
    rows = [[f"{p.b} minus {p.a}", *_gap_cells(p.headline, p)] for p in standings.pairs]
    return Grid([f"Agents, {standings.pairs[0].headline.name}", *_GAP_COLUMNS], rows)


def score_grids(standings: Standings) -> Iterator[Grid]:
    """The runs side by side, a few at a time."""
    pair = standings.pairs[0]
    for start in range(0, len(standings.runs), _NAMES_IN_A_TABLE):
        runs = standings.runs[start : start + _NAMES_IN_A_TABLE]
        rows = [
            [task_label(row.name), str(row.pairs), *(_mean(run.tasks[row.name]) for run in runs)]
            for row in pair.tasks
        ]
        last = [pair.headline.name, str(pair.headline.pairs), *(_mean(r.headline) for r in runs)]
        header = ["Task", "Problems", *(run.name for run in runs)]
        yield Grid(header, rows, last if len(rows) > 1 else None)


def rating_grid(standings: Standings) -> Grid | None:
    """None unless a run has a ladder at several levels."""
    rated = [
        (task, run.name, ladder)
        for run in standings.runs
        for task, ladder in run.ladders.items()
        if ladder.rating
    ]
    rows = [
        [
            task,
            name,
            str(sum(row.episodes for row in each.levels)),
            *rating_and_interval(each.rating),
        ]
        for task, name, each in sorted(rated, key=lambda row: row[0])
    ]
    return Grid(["Task", "Agent", "Episodes", "Rating", "95% interval"], rows) if rows else None


def _mean(score: Estimate | None) -> str:
    return mean_and_interval(score)[0]


def notes_on(standings: Standings) -> Iterator[str]:
    for run in standings.runs:
        who = "" if run.name == run.label else f"{run.label}, "
        rest = f". Problems left out, since another run lacks them: {run.left_out:,}"
        yield f"{run.name} is {who}in {run.folder}{rest if run.left_out else ''}"

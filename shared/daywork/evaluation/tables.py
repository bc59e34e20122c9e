"""Figures as text, for the terminal and the report alike."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Table

from daywork.agents.headline import is_drill
from daywork.evaluation.estimates import Estimate
from daywork.evaluation.rating import Rating
from daywork.evaluation.summary import Summary, TaskFigures

UNKNOWN = "–"
HINTS = "Played with hints, which show the answers: these are not benchmark scores."
RATINGS = (
    "A rating is the level at which the agent passes half the problems. Levels follow its "
    "results, so a mean score over them could not be compared."
)
_MOST_REASONS_SHOWN = 5


class Grid(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    # The headline, where there is more than one task.
    footer: list[str] | None = None


def number(value: float | None, style: str) -> str:
    return UNKNOWN if value is None else format(value, style)


def mean_and_interval(figure: Estimate | None, style: str = ".3f") -> list[str]:
    if figure is None or figure.low is None:
        return [number(figure.mean if figure else None, style), UNKNOWN]
    return [f"{figure.mean:{style}}", f"{figure.low:{style}} to {figure.high:{style}}"]


def rating_and_interval(rating: Rating | None) -> list[str]:
    if rating is None:
        return [UNKNOWN, UNKNOWN]
    if rating.low is None:
        interval = "any level" if rating.high is None else f"up to {rating.high:.1f}"
    else:
        interval = f"{rating.low:.1f} " + (f"to {rating.high:.1f}" if rating.high else "or more")
    return [rating.beyond or f"{rating.level:.1f}", interval]


def task_label(task: str) -> str:
    return f"{task} (drill)" if is_drill(task) else task


def score_grid(summary: Summary) -> Grid:
    rollouts = len(summary.headline.passes)
    score = ("Rating" if summary.adaptive else "Score") + " with hints" * summary.hints

    def cells(label: str, row: TaskFigures) -> dict[str, str]:
        mean, interval = (
            rating_and_interval(row.rating) if summary.adaptive else mean_and_interval(row.score)
        )
        found = {"Task": label, "Episodes": str(row.episodes), score: mean}
        found["95% interval"] = interval
        if summary.adaptive:
            found["Levels played"] = " ".join(str(each.level) for each in row.levels) or UNKNOWN
        else:
            found["Pass"] = number(row.passes[0], ".1%")
        if rollouts > 1:
            found[f"Pass^{rollouts}"] = number(row.passes[-1], ".1%")
        found["Steps"] = number(row.steps, ".1f")
        if summary.prompt_tokens:
            found["Tokens"] = number(row.tokens, ",.0f")
        return found

    headline = cells(summary.headline.name, summary.headline)
    rows = [list(cells(task_label(row.name), row).values()) for row in summary.tasks]
    has_footer = len(rows) > 1 and not summary.adaptive
    return Grid(list(headline), rows, list(headline.values()) if has_footer else None)


def cautions(summary: Summary) -> Iterator[str]:
    """Why the figures cannot stand beside those of a default run."""
    if summary.hints:
        yield HINTS
    if summary.played_on:
        yield (
            f"These are stored scores, from the tasks of {summary.played_on}. To play the "
            "installed tasks, choose another folder with --out."
        )


def remarks(summary: Summary) -> Iterator[str]:
    if summary.adaptive:
        yield RATINGS
    if summary.requests or summary.prompt_tokens or summary.unusable_replies:
        yield " ".join(_bill(summary))
    yield from _reasons("ended early, at the score so far", summary.gave_up)
    yield from _reasons("lost", summary.errors)
    if not summary.complete:
        yield (
            f"Incomplete: {summary.lost} lost and {summary.not_played} not played. They are in "
            "no mean. The same command with --resume plays them."
        )


def _bill(summary: Summary) -> Iterator[str]:
    cached = f" ({summary.cached_tokens:,} cached)" if summary.cached_tokens else ""
    reasoning = f" ({summary.reasoning_tokens:,} reasoning)" if summary.reasoning_tokens else ""
    if summary.requests:
        yield f"Requests: {summary.requests:,}."
    yield f"Tokens: {summary.prompt_tokens:,} in{cached},"
    yield f"{summary.completion_tokens:,} out{reasoning}."
    if summary.cost is not None:
        yield f"Cost, in the provider's unit: {summary.cost:,.4f}."
    if summary.served_models:
        yield f"Served as: {', '.join(summary.served_models)}."
    yield f"Unusable replies: {summary.unusable_replies:,}."


def _reasons(what: str, counts: Mapping[str, int]) -> Iterator[str]:
    for reason, count in islice(counts.items(), _MOST_REASONS_SHOWN):
        yield f"{count} {what}: {reason}"
    if others := sum(islice(counts.values(), _MOST_REASONS_SHOWN, None)):
        yield f"{others} {what}, for other reasons"


def print_grid(grid: Grid, notes: Sequence[str] = ()) -> None:
    table = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=bool(grid.footer))
    for position, name in enumerate(grid.header):
        footer = grid.footer[position] if grid.footer else ""
        table.add_column(name, footer, justify="right" if position else "left", no_wrap=True)
    for row in grid.rows:
        table.add_row(*row)
    # A fixed width, or Rich would cut digits to fit a narrow terminal.
    console = Console(markup=False, highlight=False, emoji=False, width=200)
    console.print(table)
    for note in notes:
        console.print(printable(note), soft_wrap=True)


def printable(text: str) -> str:
    """Blanks control characters, since the text may come from an endpoint or a file."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def progress_bar() -> Progress:
    """On standard error, and only in a terminal."""
    console = Console(stderr=True)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    )

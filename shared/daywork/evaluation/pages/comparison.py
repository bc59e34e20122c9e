"""Several runs as one HTML page."""

from collections.abc import Iterator

from daywork.evaluation.comparison import (
    SHARED_LEVELS,
    Standings,
    comparison_grid,
    notes_on,
    pairs_grid,
    rating_grid,
    shared_records,
)
from daywork.evaluation.pages import plots
from daywork.evaluation.pages.findings import findings_of
from daywork.evaluation.pages.levels import level_section
from daywork.evaluation.pages.markup import bullets, cards, document, folded, section, table, text
from daywork.evaluation.pages.tasks import task_sections
from daywork.evaluation.tables import HINTS, mean_and_interval, task_label

# By this a comparison knows a file that it may replace.
OPENING = "<!doctype html><!-- daywork compare -->"


def comparison_page(standings: Standings) -> str:
    names = [run.name for run in standings.runs]
    title = f"{', '.join(names[:-1])} and {names[-1]}"
    return document(f"{title} on Daywork", [text("h1", title), *_parts(standings)], OPENING)


def _parts(standings: Standings) -> Iterator[str]:
    runs, pairs = standings.runs, standings.pairs
    headline, tasks = pairs[0].headline.name, list(runs[0].tasks)
    yield text(
        "p",
        f"Daywork comparison on the {len(standings.problems):,} problems that every run scored. "
        f"The score is the {headline}.",
    )
    if ratings := rating_grid(standings):
        yield section("Ratings", SHARED_LEVELS) + table(ratings)
    else:
        figures = ((run.name, *mean_and_interval(run.headline)) for run in runs)
        yield cards((name, mean, f"95%: {interval}") for name, mean, interval in figures)
    if pairs[0].hints:
        yield text("p", HINTS, "warning")
    yield from level_section({run.name: run.ladders for run in runs})
    yield section(
        "Differences",
        "A gap is the later run's score minus the earlier's, paired by problem. Among many rows "
        "the odd one shows a winner by chance, so decide on the mean.",
    )
    if len(pairs) == 1:
        yield table(comparison_grid(pairs[0]))
    else:
        yield table(pairs_grid(standings))
        for pair in pairs:
            yield folded(f"{pair.b} minus {pair.a}, by task", [table(comparison_grid(pair))])
    yield section("Scores", "The mean of each task, with its 95% interval over seeds.")
    for task in tasks:
        yield text("h4", task_label(task))
        yield plots.score_bars(
            [
                plots.Bar(run.name, run.tasks[task], plots.colour(n), task)
                for n, run in enumerate(runs)
            ]
        )
    found = {run.name: findings_of(shared_records(standings, run)) for run in runs}
    yield from task_sections(
        {task: {name: found[name][task] for name in found} for task in tasks}, {}
    )
    yield text("h2", "Runs") + bullets(notes_on(standings))

"""A run as one HTML page, with no script and nothing to fetch."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from operator import attrgetter
from typing import Any

from daywork.agents.headline import is_drill
from daywork.evaluation import plots
from daywork.evaluation.runs import Outcome
from daywork.evaluation.summary import Summary, by_task_and_seed
from daywork.evaluation.tables import (
    Grid,
    cautions,
    mean_and_interval,
    number,
    remarks,
    score_grid,
    task_label,
)

REPORT_FILE = "report.html"


def report_page(
    label: str, settings: Mapping[str, Any], summary: Summary, outcomes: Sequence[Outcome]
) -> str:
    style = files("daywork.evaluation").joinpath("report.css").read_text("utf-8")
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<link rel="icon" href="data:,">',
            _text("title", f"{label} on Daywork"),
            f"<style>{style}</style>",
            *_opening(label, settings, summary),
            *_scores(summary),
            *_spread(summary, outcomes),
            *_notes_and_lowest(summary, outcomes),
            *_settings(settings),
            "</html>\n",
        ]
    )


def _opening(label: str, settings: Mapping[str, Any], summary: Summary) -> Iterator[str]:
    headline = summary.headline
    yield _text("h1", label)
    rollouts = f", {settings['rollouts']} rollouts each" if settings["rollouts"] > 1 else ""
    seeds = f"{settings['split']} seeds 0 to {settings['episodes'] - 1}"
    yield _text("p", f"Daywork evaluation on {seeds}{rollouts}.")
    mean, interval = mean_and_interval(headline.score)
    scored = sum(row.episodes for row in summary.tasks)
    planned = scored + summary.lost + summary.not_played
    cards = [
        (f"Score, {headline.name}", mean, f"95% interval: {interval}"),
        ("Pass rate", number(headline.passes[0], ".1%"), "on the same tasks"),
        ("Episodes scored", f"{scored:,}", f"of {planned:,}"),
    ]
    if tokens := summary.prompt_tokens + summary.completion_tokens:
        cards.append(("Tokens", f"{tokens:,}", f"{summary.completion_tokens:,} of them in replies"))
    boxes = (f"<div>{_text('span', a)}{_text('b', b)}{_text('span', c)}</div>" for a, b, c in cards)
    yield f'<div class="cards">{"".join(boxes)}</div>'
    for caution in cautions(summary):
        yield f'<p class="warning">{escape(caution)}</p>'
    if not summary.complete:
        yield (
            f'<p class="warning">This run is incomplete: {planned - scored:,} episodes have no '
            "score, and are in no figure here.</p>"
        )


def _scores(summary: Summary) -> Iterator[str]:
    yield from _section(
        "Scores",
        "The mean of each task, with its 95% interval over seeds. A fixed script can solve a "
        "drill, so drills stay out of the mean where there are other tasks.",
    )
    bars = [
        (task_label(row.name), row.score, "drill" if is_drill(row.name) else "bar")
        for row in summary.tasks
    ]
    if len(bars) > 1:
        bars.append((summary.headline.name, summary.headline.score, "headline"))
    yield f'<div class="wide">{plots.score_bars(bars)}</div>'
    yield _table(score_grid(summary))


def _spread(summary: Summary, outcomes: Sequence[Outcome]) -> Iterator[str]:
    grouped = by_task_and_seed(outcomes)
    rows = [row for row in summary.tasks if row.episodes]
    if not rows:
        return
    yield from _section("Spread", "The share of each task's episodes in each tenth of the scale.")
    yield _figures(
        (row.name, plots.histogram([o.score or 0 for s in grouped[row.name].values() for o in s]))
        for row in rows
    )
    if len(summary.headline.passes) > 1:
        yield from _section("Reliability", "pass^k: the chance that k tries at a problem all pass.")
        yield _figures((row.name, plots.pass_curve(row.passes)) for row in rows)


def _notes_and_lowest(summary: Summary, outcomes: Sequence[Outcome]) -> Iterator[str]:
    if notes := list(remarks(summary)):
        yield f"<h2>Notes</h2><ul>{''.join(_text('li', note) for note in notes)}</ul>"
    lowest: dict[str, Outcome] = {}
    for each in sorted(
        (o for o in outcomes if o.score is not None), key=attrgetter("score", "job")
    ):
        lowest.setdefault(each.job.task, each)
    if worst := [each for each in lowest.values() if each.score != 1]:
        yield from _section(
            "Lowest scores", "Each task's worst episode, to read in episodes.jsonl."
        )
        rows = [
            [o.job.task, str(o.job.seed), str(o.job.rollout), f"{o.score:.3f}", str(o.steps)]
            for o in worst
        ]
        yield _table(Grid(["Task", "Seed", "Rollout", "Score", "Steps"], rows))


def _settings(settings: Mapping[str, Any]) -> Iterator[str]:
    versions = ", ".join(f"{task} v{version}" for task, version in settings["tasks"].items())
    yield "<h2>Settings</h2><dl>"
    for name, value in {**settings, "tasks": versions}.items():
        yield _text("dt", name) + _text(
            "dd", value if isinstance(value, str) else json.dumps(value)
        )
    yield "</dl>"


def _text(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _section(title: str, about: str) -> tuple[str, str]:
    return _text("h2", title), _text("p", about)


def _figures(plots_of_tasks: Iterable[tuple[str, str]]) -> str:
    figures = (
        f"<figure>{_text('figcaption', task_label(task))}{plot}</figure>"
        for task, plot in plots_of_tasks
    )
    return f'<div class="plots">{"".join(figures)}</div>'


def _table(grid: Grid) -> str:
    def line(cells: list[str], tag: str = "td") -> str:
        return f"<tr>{''.join(_text(tag, cell) for cell in cells)}</tr>"

    head = f"<thead>{line(grid.header, 'th')}</thead>"
    foot = f"<tfoot>{line(grid.footer)}</tfoot>" if grid.footer else ""
    return f'<div class="wide"><table>{head}{"".join(map(line, grid.rows))}{foot}</table></div>'

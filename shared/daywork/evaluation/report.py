"""A run as one HTML page, with no script and nothing to fetch."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from daywork.agents.headline import is_drill
from daywork.evaluation.pages import plots
from daywork.evaluation.pages.findings import findings_of
from daywork.evaluation.pages.levels import level_section
from daywork.evaluation.pages.markup import bullets, cards, document, figure, section, table, text
from daywork.evaluation.pages.tasks import task_sections
from daywork.evaluation.summary import Ladder, Summary
from daywork.evaluation.tables import (
    cautions,
    mean_and_interval,
    number,
    rating_and_interval,
    remarks,
    score_grid,
    task_label,
)

REPORT_FILE = "report.html"


def report_page(
    label: str, settings: Mapping[str, Any], summary: Summary, records: Iterable[dict[str, Any]]
) -> str:
    parts = [
        *_opening(label, settings, summary),
        *_scores(summary),
        *level_section(
            {label: {r.name: Ladder(r.levels, r.rating) for r in summary.tasks if r.levels}}
        ),
        *_tasks(label, summary, records),
        *_settings(settings),
    ]
    return document(f"{label} on Daywork", parts)


def _opening(label: str, settings: Mapping[str, Any], summary: Summary) -> Iterator[str]:
    headline = summary.headline
    yield text("h1", label)
    rollouts = f", {settings['rollouts']} rollouts each" if settings["rollouts"] > 1 else ""
    seeds = f"{settings['split']} seeds 0 to {settings['episodes'] - 1}"
    if settings["agent"] == "mcp":
        seeds = f"the host's choice of {seeds}"
    level = f", at level {settings['level']}" if "level" in settings else ""
    yield text("p", f"Daywork evaluation on {seeds}{rollouts}{level}.")
    mean, interval = mean_and_interval(headline.score)
    scored = sum(row.episodes for row in summary.tasks)
    planned = scored + summary.lost + summary.not_played
    figures = [
        (f"Score, {headline.name}", mean, f"95%: {interval}"),
        ("Pass rate", number(headline.passes[0], ".1%"), "on the same tasks"),
    ]
    if summary.adaptive:
        rated = ((row.name, *rating_and_interval(row.rating)) for row in summary.tasks)
        figures = [
            (f"Rating, {task.partition('/')[2]}", at, f"95%: {span}") for task, at, span in rated
        ]
    figures.append(("Episodes scored", f"{scored:,}", f"of {planned:,}"))
    if tokens := summary.prompt_tokens + summary.completion_tokens:
        figures.append(
            ("Tokens", f"{tokens:,}", f"{summary.completion_tokens:,} of them in replies")
        )
    yield cards(figures)
    for caution in cautions(summary):
        yield text("p", caution, "warning")
    if not summary.complete:
        missing = f"{planned - scored:,} episodes have no score, and are in no figure here"
        yield text("p", f"This run is incomplete: {missing}.", "warning")


def _scores(summary: Summary) -> Iterator[str]:
    yield from [text("h2", "Ratings")] if summary.adaptive else _bars(summary)
    yield table(score_grid(summary))
    if notes := list(remarks(summary)):
        yield bullets(notes)


def _bars(summary: Summary) -> Iterator[str]:
    yield section(
        "Scores",
        "The mean of each task, with its 95% interval over seeds. A fixed script can solve a "
        "drill, so drills stay out of the mean where there are other tasks.",
    )
    bars = [
        plots.Bar(
            task_label(row.name), row.score, "drill" if is_drill(row.name) else "bar", row.name
        )
        for row in summary.tasks
    ]
    if len(bars) > 1:
        bars.append(plots.Bar(summary.headline.name, summary.headline.score, "headline"))
    yield plots.score_bars(bars)


def _tasks(label: str, summary: Summary, records: Iterable[dict[str, Any]]) -> Iterator[str]:
    found = findings_of(records)
    more_plots: dict[str, list[str]] = {}
    for row in summary.tasks:
        if row.episodes and summary.adaptive:
            more_plots[row.name] = []
        elif row.episodes:
            spread = plots.histogram([point.score for point in found[row.name].points])
            more_plots[row.name] = [figure("Share of episodes at each score", spread)]
            if len(row.passes) > 1:
                curve = plots.pass_curve(row.passes)
                more_plots[row.name].append(figure("Chance that k tries all pass", curve))
    if more_plots:
        yield from task_sections({task: {label: found[task]} for task in more_plots}, more_plots)


def _settings(settings: Mapping[str, Any]) -> Iterator[str]:
    versions = ", ".join(f"{task} v{version}" for task, version in settings["tasks"].items())
    yield "<h2>Settings</h2><dl>"
    for name, value in {**settings, "tasks": versions}.items():
        yield text("dt", name) + text("dd", value if isinstance(value, str) else json.dumps(value))
    yield "</dl>"

"""Each task's part of a page: why one agent, or each of several, scored what it did."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest
from html import escape

from daywork.evaluation.pages import plots
from daywork.evaluation.pages.episode import episode
from daywork.evaluation.pages.findings import WORST_KEPT, Findings
from daywork.evaluation.pages.markup import box, figure, section, table, text
from daywork.evaluation.tables import UNKNOWN, Grid, task_label

# In characters. The episodes of a page share its room.
_ROOM_OF_A_PAGE, _ROOM_OF_AN_EPISODE = 4_000_000, 120_000
_MOST_POINTS = 300


def task_sections(
    tasks: Mapping[str, Mapping[str, Findings]], more_plots: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    """`tasks` has each agent's findings, by task."""
    yield section(
        "Why",
        "Each task's mistakes by kind, with the share of episodes that had one, and the worst "
        f"episodes, of up to {WORST_KEPT} seeds.",
    )
    shown = sum(len(each.worst) for agents in tasks.values() for each in agents.values())
    room = min(_ROOM_OF_AN_EPISODE, _ROOM_OF_A_PAGE // max(shown, 1))
    for task, agents in tasks.items():
        yield f'<section id="{escape(task)}">{text("h3", task_label(task))}'
        yield from _mistakes(agents)
        yield box("div", [*_tokens(agents), *more_plots.get(task, ())], "plots")
        if any(found.worst for found in agents.values()):
            yield text("h4", "Worst episodes")
        for name, found in agents.items():
            yield from (episode(each, room, name * (len(agents) > 1)) for each in found.worst)
        yield "</section>"


def _mistakes(agents: Mapping[str, Findings]) -> Iterator[str]:
    totals = sum((found.counts for found in agents.values()), Counter[str]())
    rows = [
        [kind.replace("_", " "), *(_count(found, kind) for found in agents.values())]
        for kind in sorted(totals, key=lambda kind: (-totals[kind], kind))
    ]
    if rows:
        names = list(agents) if len(agents) > 1 else ["Count (episodes)"]
        yield table(Grid(["Mistake", *names], rows), "mistakes")
    elif all(found.graded for found in agents.values()):
        yield text("p", "No mistake was counted.")
    for name, found in agents.items():
        if older := len(found.points) - found.graded:
            yield text(
                "p",
                f"{name}: {older:,} of {len(found.points):,} episodes store no grade or refusals.",
            )


def _count(found: Findings, kind: str) -> str:
    if not found.counts[kind]:
        return "0" if found.knows(kind) else UNKNOWN
    share = found.episodes_with[kind] / len(found.points)
    return f"{found.counts[kind]:,} ({'<1%' if share < 0.01 else format(share, '.0%')})"


def _tokens(agents: Mapping[str, Findings]) -> Iterator[str]:
    most = _MOST_POINTS // len(agents)
    series = [
        [(point.tokens, point.score) for point in nsmallest(most, found.points) if point.tokens]
        for found in agents.values()
    ]
    if any(series):
        cut = any(len(found.points) > most for found in agents.values())
        caption = "Score against tokens spent" + f", first {most} episodes" * cut
        names = [name if points else "" for name, points in zip(agents, series, strict=True)]
        key = plots.legend(names) if len(agents) > 1 else ""
        yield figure(caption, plots.score_against_tokens(series) + key)

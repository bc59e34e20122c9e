"""Score against level, for one agent or several."""

from collections.abc import Iterator, Mapping

from daywork.evaluation.pages import plots
from daywork.evaluation.pages.markup import box, figure, folded, section, table
from daywork.evaluation.summary import Ladder
from daywork.evaluation.tables import Grid, mean_and_interval, rating_and_interval


def level_section(agents: Mapping[str, Mapping[str, Ladder]]) -> Iterator[str]:
    """`agents` has each one's ladders, by task. With none there is no section."""
    tasks = dict.fromkeys(task for ladders in agents.values() for task in ladders)
    if not tasks:
        return
    rated = any(each.rating for ladders in agents.values() for each in ladders.values())
    yield section(
        "Score against level",
        "The mean score at each level that was played. A larger point has more episodes."
        + " A dashed line marks a rating." * rated,
    )
    several, figures, rows = len(agents) > 1, [], []
    for task in tasks:
        ladders = [each.get(task) for each in agents.values()]
        caption = task
        if not several and ladders[0] and ladders[0].rating:
            caption += f", rated {rating_and_interval(ladders[0].rating)[0]}"
        figures.append(figure(caption, plots.score_against_level(ladders)))
        for name, ladder in zip(agents, ladders, strict=True):
            rows += [
                [
                    f"{task}, {name}" if several else task,
                    str(row.level),
                    str(row.episodes),
                    *mean_and_interval(row.score),
                    f"{row.passed:.0%}",
                ]
                for row in (ladder.levels if ladder else ())
            ]
    if several:
        yield plots.legend(list(agents))
    yield box("div", figures, "plots")
    header = ["Task", "Level", "Episodes", "Score", "95% interval", "Pass"]
    yield folded("The figures of each level", [table(Grid(header, rows))])

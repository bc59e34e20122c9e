"""Plots, as inline SVG. Colours and fonts come from the style sheet."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from daywork.core.task import TOP_LEVEL
from daywork.evaluation.estimates import Estimate
from daywork.evaluation.pages.markup import box, text
from daywork.evaluation.summary import Ladder

_BINS = 10
_COLOURS = 6
# The frame of a small plot.
_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 240, 130, 38, 10, 108
_INNER = _WIDTH - _LEFT - 10


def _tag(name: str, words: str = "", **attributes: object) -> str:
    """`words` is plain text, and `kind` stands for `class`."""
    pairs = "".join(
        f' {"class" if key == "kind" else key}="{round(v, 1) if isinstance(v, float) else v}"'
        for key, v in attributes.items()
    )
    return f"<{name}{pairs}>{escape(words)}</{name}>"


def _svg(about: str, parts: Sequence[str]) -> str:
    frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(about)}"'
    return f"<svg {frame}>{''.join(parts)}</svg>"


def colour(position: int) -> str:
    """The style class of a page's agent."""
    return f"agent{position % _COLOURS}"


def legend(names: Sequence[str]) -> str:
    keys = (text("span", name, colour(position)) for position, name in enumerate(names) if name)
    return box("div", keys, "legend")


class Bar(NamedTuple):
    label: str
    score: Estimate | None
    kind: str
    # The label links to this task's part of the page.
    task: str = ""


def score_bars(bars: Sequence[Bar]) -> str:
    """Lengths are percentages and labels are HTML, so that the text keeps its size on a phone."""
    cells = []
    for label, score, kind, task in bars:
        parts = [_tag("rect", width="100%", height=16, kind="track")]
        if score:
            parts.append(_tag("rect", width=f"{score.mean:.1%}", height=16, kind=kind))
        if score and score.low is not None and score.high is not None:
            low, high = f"{score.low:.1%}", f"{score.high:.1%}"
            for x1, x2, y1, y2 in ((low, high, 8, 8), (low, low, 4, 12), (high, high, 4, 12)):
                parts.append(_tag("line", x1=x1, x2=x2, y1=y1, y2=y2, kind="whisker"))
        cells += [
            _tag("a", label, href=f"#{quote(task)}") if task and score else text("span", label),
            f'<svg height="16" aria-hidden="true">{"".join(parts)}</svg>',
            text("span", f"{score.mean:.2f}" if score else "none"),
        ]
    return box("div", cells, "bars")


def _share_axis(style: str = ".0%") -> list[str]:
    parts = []
    for share in (0, 0.5, 1):
        y = _height_of(share)
        parts.append(_tag("line", x1=_LEFT, x2=_LEFT + _INNER, y1=y, y2=y, kind="grid"))
        parts.append(_tag("text", format(share, style), x=_LEFT - 5, y=y + 4, kind="tick end"))
    return parts


def _height_of(share: float) -> float:
    return _BOTTOM - share * (_BOTTOM - _TOP)


def _x_label(words: str, x: float) -> str:
    return _tag("text", words, x=x, y=_BOTTOM + 16, kind="tick middle")


def histogram(scores: Sequence[float]) -> str:
    parts = _share_axis() + [_x_label(f"{at:g}", _LEFT + at * _INNER) for at in (0, 0.5, 1)]
    width = _INNER / _BINS
    for slot, count in Counter(min(int(score * _BINS), _BINS - 1) for score in scores).items():
        x, y = _LEFT + slot * width + 1, _height_of(count / len(scores))
        parts.append(_tag("rect", x=x, y=y, width=width - 2, height=_BOTTOM - y, kind="bar"))
    return _svg("Share of episodes at each score", parts)


def pass_curve(passes: Sequence[float | None]) -> str:
    """pass^k for k from 1; there are two or more."""
    parts = _share_axis()
    step = (_INNER - 16) / (len(passes) - 1)
    places = [_LEFT + 8 + position * step for position in range(len(passes))]
    for k in sorted({1, (len(passes) + 1) // 2, len(passes)}):
        parts.append(_x_label(f"k={k}", places[k - 1]))
    points = [(x, _height_of(p)) for x, p in zip(places, passes, strict=True) if p is not None]
    parts.append(_tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points)))
    parts += [_tag("circle", cx=x, cy=y, r=3, kind="bar") for x, y in points]
    return _svg("Chance that all of k rollouts pass", parts)


def score_against_level(ladders: Sequence[Ladder | None]) -> str:
    """A line for each agent that played the ladder, in that agent's colour."""

    def place(level: float) -> float:
        return _LEFT + 8 + (level - 1) / (TOP_LEVEL - 1) * (_INNER - 16)

    parts = _share_axis("g") + [_x_label(str(n), place(n)) for n in range(1, TOP_LEVEL + 1)]
    for position, ladder in enumerate(ladders):
        if ladder is None:
            continue
        kind = colour(position)
        if ladder.rating and not ladder.rating.beyond:
            x = place(ladder.rating.level)
            parts.append(_tag("line", x1=x, x2=x, y1=_TOP, y2=_BOTTOM, kind=f"rating {kind}"))
        points = [
            (place(row.level), _height_of(row.score.mean), min(1.2 + 0.8 * row.episodes**0.5, 5.0))
            for row in ladder.levels
            if row.score
        ]
        line = " ".join(f"{x:.1f},{y:.1f}" for x, y, _ in points)
        parts.append(_tag("polyline", points=line, kind=kind))
        parts += [_tag("circle", cx=x, cy=y, r=r, kind=kind) for x, y, r in points]
    return _svg("Mean score at each level", parts)


def score_against_tokens(series: Sequence[Sequence[tuple[int, float]]]) -> str:
    """A point for each (tokens, score), in a colour for each agent."""
    most = max(tokens for points in series for tokens, _ in points)
    # The axis ends on an even leading figure, so that its middle is round too.
    unit = 2 * 10 ** max(len(str(most)) - 2, 0)
    end, span = -(-most // unit) * unit, _INNER - 16
    parts = _share_axis("g")
    parts += [_x_label(f"{at * end:,.0f}", _LEFT + at * span) for at in (0, 0.5, 1)]
    for position, points in enumerate(series):
        for tokens, score in points:
            x, y = _LEFT + tokens / end * span, _height_of(score)
            parts.append(_tag("circle", cx=x, cy=y, r=3, kind=f"point {colour(position)}"))
    return _svg("Each episode's score against its tokens", parts)

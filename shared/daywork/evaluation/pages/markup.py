"""Pieces of HTML. Every string passed as text is escaped here."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from daywork.evaluation.tables import Grid


def document(title: str, parts: Iterable[str], opening: str = "<!doctype html>") -> str:
    style = files(__package__).joinpath("style.css").read_text("utf-8")
    return "\n".join(
        [
            f'{opening}<html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<link rel="icon" href="data:,">',
            text("title", title),
            f"<style>{style}</style>",
            *parts,
            "</html>\n",
        ]
    )


def box(tag: str, parts: Iterable[str], kind: str = "") -> str:
    """`parts` are HTML, and `kind` is a class of the style sheet."""
    attribute = f' class="{kind}"' if kind else ""
    return f"<{tag}{attribute}>{''.join(parts)}</{tag}>"


def text(tag: str, words: str, kind: str = "") -> str:
    return box(tag, [escape(words, quote=False)], kind)


def clipped(words: str, most: int) -> str:
    """The start and the end, since a long thought ends in its decision."""
    # Escaping can make a text five times as long.
    size = len(escape(words, quote=False))
    if size <= most:
        return words
    half = max(most * len(words) // size // 2, 1)
    return f"{words[:half]}\n[{len(words) - 2 * half:,} characters left out]\n{words[-half:]}"


def section(title: str, about: str) -> str:
    return text("h2", title) + text("p", about)


def bullets(lines: Iterable[str]) -> str:
    return box("ul", (text("li", line) for line in lines))


def folded(title: str, parts: Iterable[str], kind: str = "") -> str:
    return box("details", [text("summary", title), *parts], kind)


def cards(rows: Iterable[tuple[str, str, str]]) -> str:
    """Each is (name, figure, remark)."""
    boxes = (box("div", [text("span", a), text("b", b), text("span", c)]) for a, b, c in rows)
    return box("div", boxes, "cards")


def figure(caption: str, plot: str) -> str:
    return box("figure", [text("figcaption", caption), plot])


def table(grid: Grid, kind: str = "stacks") -> str:
    """On a phone a row that `stacks` takes several lines, so its cells carry their names."""

    def line(cells: list[str]) -> str:
        named = zip(grid.header, cells, strict=True)
        return box("tr", (f'<td data-name="{escape(n)}">{escape(c)}</td>' for n, c in named))

    head = box("thead", [box("tr", (text("th", name) for name in grid.header))])
    foot = box("tfoot", [line(grid.footer)]) if grid.footer else ""
    return box("div", [box("table", [head, *map(line, grid.rows), foot], kind)], "wide")

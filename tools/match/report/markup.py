"""HTML from text. Whatever is not `Markup` is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple

from markupsafe import Markup, escape

_LONG_TEXT = 18
"""A cell with more letters than this may wrap."""
_LETTER_PIXELS, _CELL_PIXELS = 9, 20


def tag(name: str, *children: object, style: str = "", **attributes: object) -> Markup:
    """`style` is the element's class."""
    attributes = ({"class": style} if style else {}) | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items()
    )
    return Markup(f"<{name}{written}>{joined(children)}</{name}>")


def joined(children: Iterable[Any]) -> Markup:
    return Markup().join(children)


def card(heading: str, *children: object, style: str = "") -> Markup:
    return tag("section", tag("h2", heading), *children, style=f"card {style}".strip())


def figure_list(figures: Mapping[str, str]) -> Markup:
    items = (tag("div", tag("dt", name), tag("dd", text)) for name, text in figures.items())
    return tag("dl", *items, style="figures")


def note(text: str) -> Markup:
    return tag("p", text, style="note")


def fitted(content: Markup, pixels: int) -> Markup:
    """A box that match.css lays out downwards where it is narrower than `pixels`."""
    return Markup('<div class="wide" style="--need:{}px">{}</div>').format(pixels, content)


class Cell(NamedTuple):
    content: object
    letters: int
    """How wide it is."""
    style: str = ""


def table(headings: Sequence[object], rows: Iterable[Sequence[object]], style: str = "") -> Markup:
    """The first of a row's cells is its heading. A cell that is not text is a `Cell`.

    It never scrolls sideways, which would cut a number. Without room it is `fitted`.
    """
    widths = [max(map(len, str(heading).split()), default=0) * 7 // 8 for heading in headings]

    def element(column: int, content: object) -> Markup:
        cell = content if isinstance(content, Cell) else Cell(content, len(str(content)))
        widths[column] = max(widths[column], min(cell.letters, _LONG_TEXT))
        style = f"{cell.style} {'long' * (cell.letters > _LONG_TEXT)}".strip()
        if not column:
            return tag("th", cell.content, style=style, scope="row")
        label = {"data_label": headings[column]} if cell.content != "" else {}
        return tag("td", cell.content, style=style, **label)

    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    body = [tag("tr", *starmap(element, enumerate(row))) for row in rows]
    content = tag("table", tag("thead", head), tag("tbody", *body), style=style)
    return fitted(content, sum(_LETTER_PIXELS * width + _CELL_PIXELS for width in widths))

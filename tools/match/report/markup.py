"""HTML from text. Whatever is not `Markup` is escaped."""

from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup, escape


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


def note(text: str) -> Markup:
    return tag("p", text, style="note")


def table(headings: Sequence[object], rows: Iterable[Sequence[object]], style: str = "") -> Markup:
    """The first of a row's cells is its heading. A cell may be a whole `td` already."""

    def cell(content: object) -> Markup:
        is_cell = isinstance(content, Markup) and content.startswith("<td")
        return Markup(content) if is_cell else tag("td", content)

    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    body = (tag("tr", tag("th", name, scope="row"), *map(cell, rest)) for name, *rest in rows)
    content = tag("table", tag("thead", head), tag("tbody", *body), style=style)
    return tag("div", content, style="wide")

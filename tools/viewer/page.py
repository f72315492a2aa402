"""The frame of every page: one file that holds its style, pieces and script."""

import base64
import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from html import escape
from typing import Any

from notation import Variant

from .assets import asset
from .pieces import character_id, piece_id, sprite

_STYLES = ("page.css", "board.css", "replay.css")
_SCRIPTS = ("page.js", "game.js", "board.js", "graph.js", "moves.js", "replay.js")
_ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Cpath d='M8 1l5 2 2 12H1L3 3z' fill='%23c8502a'/%3E%3C/svg%3E"
)


def page(
    title: str,
    body: Iterable[str],
    *,
    variants: Collection[Variant],
    script: str,
    style: str = "",
    subtitle: str = "",
    views: Sequence[str] = (),
) -> Iterator[str]:
    """`body` is HTML. `script` and `style` follow the viewer's own.

    Each of `views` gets a tab, whose address is its name in lower case.
    """
    script = '"use strict";\n' + "".join(map(asset, _SCRIPTS)) + script
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # Should a name ever get through as markup, it can still run nothing and fetch nothing.
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'"
    )
    tabs = "".join(f'<a href="#{view.lower()}">{view}</a>' for view in views)
    yield (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="{_ICON}"><title>{escape(title)}</title>\n'
        f"<style>\n{''.join(map(asset, _STYLES))}{style}</style></head>\n<body>\n"
        + sprite(kind for variant in variants for kind in variant.piece_types)
        + '<header class="masthead"><svg class="emblem" viewBox="-34 -34 68 68" aria-hidden="true">'
        f'<use href="#koropokkuru"/></svg><div class="titles"><h1>{escape(title)}</h1>'
        f'<p id="subtitle">{escape(subtitle)}</p></div>'
        f'<nav aria-label="Views">{tabs}</nav></header>\n'
        '<main><noscript><p class="card">The boards need JavaScript.</p></noscript>\n'
    )
    yield from body
    yield "</main>\n" + data_element("variants", {v.name: _variant_data(v) for v in variants})
    yield f"<script>{script}</script>\n</body></html>\n"


def data_element(name: str, data: object) -> str:
    """JSON for the script's `pageData(name)`. It has no `<`, so nothing can end its element."""
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="data-{name}">{text}</script>\n'


def _variant_data(variant: Variant) -> dict[str, Any]:
    return {
        "files": variant.files,
        "ranks": variant.ranks,
        "zone": variant.promotion_ranks,
        "squares": variant.grid.usi_names,
        "reserve": [kind.letter for kind in variant.reserve_types],
        "koropokkuru": variant.koropokkuru.letter,
        "pieces": {
            kind.letter: {
                "name": kind.name,
                "tile": piece_id(kind),
                "character": character_id(kind),
                "steps": kind.steps,
            }
            for kind in variant.piece_types
        },
    }

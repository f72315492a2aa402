"""The pieces as SVG: a tile that points at the opponent, its yōkai, and an arrow for each step."""

import math
import re
from collections.abc import Iterable

from notation import PieceType

from .assets import asset

_TILE = "M0-48L38-43Q45-42 45-35V38Q45 46 37 46H-37Q-45 46-45 38V-35Q-45-42-38-43Z"


def piece_id(kind: PieceType) -> str:
    return "piece-" + kind.shogi_name.replace(" ", "-")


def character_id(kind: PieceType) -> str:
    return kind.name.replace(" ", "-")


def sprite(kinds: Iterable[PieceType]) -> str:
    """Definitions for `<use>`, centred on (0, 0). The page's style colours the tile by side."""
    characters = re.sub(r"</?svg[^>]*>|<!--.*?-->|\n *", "", asset("characters.svg"), flags=re.S)
    pieces = "".join(map(_piece, dict.fromkeys(kinds)))
    return (
        '<svg class="sprite" aria-hidden="true"><defs>'
        f'<path id="tile" d="{_TILE}"/>{characters}{pieces}</defs></svg>\n'
    )


def _piece(kind: PieceType) -> str:
    halo = "" if kind.unpromoted is kind else '<circle r="33" fill="#ffdf80" stroke="none"/>'
    steps = "".join(_step(right, down) for right, down in kind.steps)
    return (
        f'<g id="{piece_id(kind)}"><use href="#tile" style="fill:var(--tile);stroke:var(--edge)"/>'
        f'{halo}<g style="fill:var(--edge);stroke:var(--edge)">{steps}</g>'
        f'<use href="#{character_id(kind)}" transform="scale(.95)"/></g>'
    )


def _step(right: int, down: int) -> str:
    x, y = (35 * right, 35 * down + 1) if right and down else (37 * right, 38.5 * down)
    angle = math.degrees(math.atan2(right, -down))
    return f'<path d="M0-3L4 2H-4Z" transform="translate({x} {y}) rotate({angle:.0f})"/>'

"""What a search finds."""

from __future__ import annotations

from typing import NamedTuple

from notation import Move, Score

__all__ = ["Line", "Score"]


class Line(NamedTuple):
    """One line of best play, with the search's statistics when it was found."""

    score: Score
    pv: tuple[Move, ...]
    depth: int
    seldepth: int
    nodes: int
    hashfull: int

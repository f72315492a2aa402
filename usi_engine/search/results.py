"""What a search finds."""

from typing import NamedTuple

from notation import Move, Score


class Line(NamedTuple):
    """One line of best play, with the search's statistics when it was found."""

    score: Score
    pv: tuple[Move, ...]
    depth: int
    seldepth: int
    nodes: int
    hashfull: int

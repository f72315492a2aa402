"""What players answer."""

from dataclasses import dataclass
from typing import NamedTuple

from notation import Move, Score

NAMELESS = "Engine"
"""For a player that gives no name: its command is not for every reader."""


@dataclass
class Line:
    """One line of an analysis. `pv` holds as much of it as is legal."""

    score: Score
    depth: int | None
    nodes: int | None
    pv: tuple[Move, ...] = ()
    multipv: int = 1
    """Its place among the best lines when it was reported."""
    seconds: float = 0
    """How long after the order to search it arrived."""


@dataclass
class Reply:
    """A player's move, which is None if it resigns or the game is over."""

    move: Move | None
    score: Score | None = None
    depth: int | None = None
    seconds: float = 0
    nodes: int | None = None
    pv: tuple[Move, ...] = ()
    """The line that it expects, starting with `move`."""
    text: str = ""
    """The move as it was written."""


class Identity(NamedTuple):
    """What a player says of itself. What it leaves out is empty."""

    name: str = ""
    author: str = ""
    version: str = ""

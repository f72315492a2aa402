"""Playing below full strength, and variety at full strength.

A weak level errs as a learner does: it overlooks some of its moves altogether, looks only a
little way ahead at the others, and does not tell close scores apart. The first of these does not
depend on the evaluation, so a level stays as beatable when the network improves.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from notation import Move

from .search import Line

FULL_STRENGTH = 20
# How many of the best moves compete in a varied choice.
CANDIDATES = 3
# At full strength a seed varies only the opening, and only among moves this close, in centipawns.
VARIED_PLIES = 12
VARIED_MARGIN = 15


class Handicap(NamedTuple):
    """How one level is held back."""

    attention: float  # the chance of noticing each legal move
    nodes: int
    margin: int  # centipawns within which moves look equally good

    def notice(self, moves: Sequence[Move], random: Random) -> list[Move]:
        """The moves that this level thinks of: at least one."""
        noticed = [move for move in moves if random.random() < self.attention]
        return noticed or [random.choice(moves)]


# Set by tournaments so that the steps are even; the levels between are interpolated.
_STEP = 4
_ANCHORS = (
    Handicap(0.0, 30, 200),
    Handicap(0.36, 80, 150),
    Handicap(0.66, 220, 100),
    Handicap(0.87, 800, 70),
    Handicap(0.97, 4000, 45),
    Handicap(1.0, 30_000, VARIED_MARGIN),
)


def handicap(level: int) -> Handicap:
    """The handicap of a level below full strength."""
    index, steps = divmod(level, _STEP)
    below, above, part = _ANCHORS[index], _ANCHORS[index + 1], steps / _STEP
    return Handicap(
        below.attention + (above.attention - below.attention) * part,
        round(below.nodes * (above.nodes / below.nodes) ** part),
        round(below.margin + (above.margin - below.margin) * part),
    )


def vary(lines: Sequence[Line], margin: int, random: Random) -> list[Line]:
    """`lines`, with one that is within `margin` centipawns of the best moved to the front."""
    if not lines:
        return []
    best = lines[0].score

    def is_close(line: Line) -> bool:
        if best.centipawns is None or line.score.centipawns is None:
            return line.score == best
        return best.centipawns - line.score.centipawns <= margin

    chosen = random.choice([line for line in lines if is_close(line)])
    return [chosen, *(line for line in lines if line is not chosen)]

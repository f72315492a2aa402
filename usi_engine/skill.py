"""Playing below full strength, and variety at full strength.

A weak level errs as a learner does: it overlooks some of its moves altogether, looks only a
little way ahead at the others, and does not tell close scores apart. The first of these does not
depend on the evaluation, so a level stays as beatable when the network improves.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from notation import Move, Variant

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


# From the heaviest handicap to the lightest; those between are interpolated.
_ANCHORS = (
    Handicap(0.0, 30, 200),
    Handicap(0.36, 80, 150),
    Handicap(0.66, 220, 100),
    Handicap(0.87, 800, 70),
    Handicap(0.97, 4000, 45),
    Handicap(1.0, 30_000, VARIED_MARGIN),
)
# Where each even level lies among the anchors. `benchmarks/levels.py` makes the steps even.
LADDERS = {
    "dobutsu": (0, 0.85, 1.3, 1.68, 2.12, 2.53, 2.97, 3.48, 4.07, 4.55, 5),
    "gorogoro": (0, 0.29, 0.6, 0.97, 1.42, 1.97, 2.62, 3.37, 3.95, 4.52, 5),
}


def handicap(level: int, variant: Variant) -> Handicap:
    """The handicap of a level below full strength."""
    ladder = LADDERS[variant.common_name]
    index, part = divmod((ladder[level // 2] + ladder[(level + 1) // 2]) / 2, 1)
    below, above = _ANCHORS[int(index) : int(index) + 2]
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

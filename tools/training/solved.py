"""Training samples for the 3x4 board, with exact values from its table."""

import math
from collections.abc import Iterator

from notation import Board
from usi_engine.core.solver_samples import Sampler
from usi_engine.perfect import Table
from usi_engine.perfect.positions import SOLVED, position_of

# A win's lead over a draw, of 1 at most, sinks with its length towards a floor. The floor keeps
# the longest wins apart from draws; the slope draws the search towards the end of the game.
FLOOR = 0.35
DECAY_PER_PLY = 0.96
BATCH = 500_000


def centipawns(plies: int) -> int:
    """The score to teach for a byte of the table: odd plies win, even ones lose, zero draws."""
    if not plies:
        return 0
    lead = FLOOR + (1 - FLOOR) * DECAY_PER_PLY**plies
    score = round(400 * math.log10((1 + lead) / (1 - lead)))
    return score if plies % 2 else -score


def solved_samples(table: Table, count: int, seed: int) -> Iterator[bytes]:
    """So many samples, in batches. The same seed gives the same samples."""
    sampler = Sampler(table._checked_reader(), [centipawns(plies) for plies in range(256)], seed)
    start = position_of(Board(SOLVED))
    for done in range(0, count, BATCH):
        yield sampler.draw(start, min(BATCH, count - done))

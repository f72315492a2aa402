"""Training samples for the 3x4 board, with exact values from its table."""

import math
from collections.abc import Callable
from pathlib import Path

from notation import Board
from notation.files import write_bytes
from usi_engine.core.solver.samples import Sampler
from usi_engine.perfect import TableError, default_table_path
from usi_engine.perfect.positions import SOLVED, position_of
from usi_engine.perfect.storage import TableFile

from .shards import SUFFIX, TrainingError, shard_bytes

# A win's lead over a draw, of 1 at most, sinks with its length towards a floor. The floor keeps
# the longest wins apart from draws; the slope draws the search towards the end of the game.
FLOOR = 0.35
DECAY_PER_PLY = 0.96
SHARD_POSITIONS = 500_000


def centipawns(plies: int) -> int:
    """The score to teach for a byte of the table: odd plies win, even ones lose, zero draws."""
    if not plies:
        return 0
    lead = FLOOR + (1 - FLOOR) * DECAY_PER_PLY**plies
    score = round(400 * math.log10((1 + lead) / (1 - lead)))
    return score if plies % 2 else -score


def write_solved_samples(
    folder: Path, positions: int, seed: int, on_samples: Callable[[int], None]
) -> None:
    """Fill a new folder with samples. The same seed gives the same files."""
    if any(folder.glob(f"*{SUFFIX}")):
        raise TrainingError(f"{folder} already holds samples: choose another folder")
    try:
        table = TableFile(default_table_path()).read_all()
    except TableError as error:
        raise TrainingError(str(error)) from None
    sampler = Sampler(table, [centipawns(plies) for plies in range(256)], seed)
    folder.mkdir(parents=True, exist_ok=True)
    for number, done in enumerate(range(0, positions, SHARD_POSITIONS)):
        count = min(SHARD_POSITIONS, positions - done)
        samples = sampler.draw(position_of(Board(SOLVED)), count)
        write_bytes(folder / f"{number:06}{SUFFIX}", shard_bytes(SOLVED, samples))
        on_samples(count)

"""Scores of positions and moves, read from the table's bytes."""

from collections.abc import Callable

import cython
from cython.cimports.usi_engine.core.solver.moves import (
    IN_TABLE,
    UNSETTLED,
    WIN,
    Successor,
    classify,
    generate,
    offset_of,
    score_of,
    score_of_move,
    tidy,
)
from cython.cimports.usi_engine.core.solver.reader import CHUNK_BITS, KEPT_CHUNKS
from cython.cimports.usi_engine.core.solver.types import BLOCK_POSITIONS, BLOCKS, Position

TABLE_SIZE: int = BLOCKS * BLOCK_POSITIONS
CHUNK_SIZE: int = 1 << CHUNK_BITS
CHUNK_COUNT: int = -(-TABLE_SIZE // CHUNK_SIZE)


class Reader:
    """Looks positions up, and keeps the chunks that `read_chunk(number)` lately gave it.

    The file is not mapped: one that is cut short would then kill the process with SIGBUS.
    """

    def __init__(self, read_chunk: Callable[[int], bytes]) -> None:
        self.read_chunk = read_chunk
        self.chunks: dict[int, bytes] = {}

    def score(self, position: Position) -> cython.int:
        best: cython.int = classify(position)
        if best == IN_TABLE:
            return score_of(self._plies_at(offset_of(position)))
        if best == UNSETTLED:
            best = -WIN
            for _, _, score in self.moves(position):
                best = max(best, score)
        return best

    def moves(self, position: Position) -> list[tuple[int, int, int]]:
        """Each move of an unfinished game: its number, the position after it, and its score."""
        successors = cython.declare(Successor[48])
        moves = []
        number: cython.int
        for number in range(generate(position, successors)):
            after: Position = tidy(successors[number].position)
            move: cython.int = successors[number].piece << 8 | successors[number].target
            moves.append((move, after, score_of_move(self.score(after))))
        return moves

    def _plies_at(self, offset: cython.int) -> cython.int:
        chunk: bytes | None = self.chunks.get(offset >> CHUNK_BITS)
        if chunk is None:
            if len(self.chunks) >= KEPT_CHUNKS:
                self.chunks.clear()
            chunk = self.chunks[offset >> CHUNK_BITS] = self.read_chunk(offset >> CHUNK_BITS)
        return chunk[offset & (1 << CHUNK_BITS) - 1]


def whole_table(table: bytes) -> cython.p_const_uchar:
    """For passes over all of it, which must keep `table` alive."""
    if table is None or len(table) != TABLE_SIZE:
        raise ValueError("the table has the wrong size")
    return table

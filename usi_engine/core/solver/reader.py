"""Scores of positions and moves, read from the table's bytes."""

from collections.abc import Callable

import cython
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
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
from cython.cimports.usi_engine.core.solver.reader import CHUNK_BITS
from cython.cimports.usi_engine.core.solver.types import BLOCK_POSITIONS, BLOCKS, Position

TABLE_SIZE: int = BLOCKS * BLOCK_POSITIONS
CHUNK_SIZE: int = 1 << CHUNK_BITS
CHUNK_COUNT: int = -(-TABLE_SIZE // CHUNK_SIZE)


class Reader:
    """Reads the table. `check(chunk)` may raise; it is called before a chunk's first use."""

    def __init__(self, table: memoryview, check: Callable[[int], None]) -> None:
        self.view = table.cast("B")
        if len(self.view) != TABLE_SIZE:
            raise ValueError("the table has the wrong size")
        self.plies = cython.cast(cython.p_uchar, PyMemoryView_GET_BUFFER(self.view).buf)
        self.trusted = bytearray(CHUNK_COUNT)
        self.check = check

    def score(self, position: Position) -> cython.int:
        best: cython.int = classify(position)
        if best == IN_TABLE:
            offset: cython.int = offset_of(position)
            if not self.trusted[offset >> CHUNK_BITS]:
                self.check(offset >> CHUNK_BITS)
                self.trusted[offset >> CHUNK_BITS] = True
            return score_of(self.plies[offset])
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

"""Passes over the whole table: verifying it, and counting what play can reach."""

import cython
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large, prefetch
from cython.cimports.usi_engine.core.solver.index import index, mirror_position
from cython.cimports.usi_engine.core.solver.moves import (
    IN_TABLE,
    WIN,
    Successor,
    classify,
    generate,
    offset_of,
    position_at,
    score_of,
    score_of_move,
    tidy,
)
from cython.cimports.usi_engine.core.solver.reader import whole_table
from cython.cimports.usi_engine.core.solver.types import (
    BLOCK_LAYOUTS,
    BLOCK_POSITIONS,
    BLOCKS,
    KING,
    OWNERSHIPS,
    Position,
    Word,
    pair_of,
)
from cython.cimports.usi_engine.core.solver.words import lowest_bit

_BITMAP_SIZE = BLOCKS * BLOCK_POSITIONS // 8


def first_wrong(table: bytes, start: cython.int, stop: cython.int) -> int | None:
    """The first position in a range of offsets whose value is not that of its best move."""
    if not 0 <= start <= stop <= BLOCKS * BLOCK_POSITIONS:
        raise ValueError("the range is not within the table")
    plies: cython.p_const_uchar = whole_table(table)
    with cython.nogil:
        while start < stop and _agrees(plies, start):
            start += 1
    return position_at(start) if start < stop else None


def _agrees(plies: cython.p_const_uchar, offset: cython.int) -> cython.bint:
    position: Position = position_at(offset)
    best: cython.int = classify(position)
    if best == IN_TABLE:
        # Two positions have no move at all. No move leads to them either, so nothing depends
        # on the table's calling them lost in two plies: its zero is taken by the draws.
        best = 2 - WIN
        successors = cython.declare(Successor[48])
        offsets = cython.declare(cython.int[48])
        count: cython.int = 0
        number: cython.int
        for number in range(generate(position, successors)):
            score: cython.int = classify(successors[number].position)
            if score == IN_TABLE:
                offsets[count] = offset_of(successors[number].position)
                prefetch(plies + offsets[count])
                count += 1
            else:
                best = max(best, score_of_move(score))
        for number in range(count):
            best = max(best, score_of_move(score_of(plies[offsets[number]])))
    return best == score_of(plies[offset])


class Census:
    """Counts the positions that play can reach and that are not decided on the spot.

    Mirror images count once. Call `expand` on every block until a whole round finds nothing.
    """

    def __init__(self, table: bytes, start: Position) -> None:
        self.table, self.plies = table, whole_table(table)
        self.totals = [0] * 256
        self.reached = cython.cast(cython.pointer[Word], allocate_large(2 * _BITMAP_SIZE))
        if not self.reached:
            raise MemoryError
        if classify(start) != IN_TABLE:
            raise ValueError("the start must be a position of the table")
        self.expanded = self.reached + BLOCKS * BLOCK_LAYOUTS
        offset: cython.int = _folded_offset(start)
        self.reached[offset // OWNERSHIPS] = cython.cast(Word, 1) << offset % OWNERSHIPS

    def __dealloc__(self) -> None:
        free_large(self.reached, 2 * BLOCKS * (BLOCK_POSITIONS // 8))

    def expand(self, block: cython.int) -> int:
        """Count the block's newly reached positions, and reach their successors."""
        if not 0 <= block < BLOCKS:
            raise ValueError("no such block")
        with cython.nogil:
            count: cython.longlong = self._expand(block)
        return count

    def counts(self) -> list[int]:
        """The positions counted so far, by their byte in the table."""
        return self.totals

    def _expand(self, block: cython.int) -> cython.longlong:
        successors = cython.declare(Successor[48])
        count: cython.longlong = 0
        word: cython.int
        for word in range(block * BLOCK_LAYOUTS, (block + 1) * BLOCK_LAYOUTS):
            while self.reached[word] != self.expanded[word]:
                owners: cython.int = lowest_bit(self.reached[word] ^ self.expanded[word])
                self.expanded[word] |= cython.cast(Word, 1) << owners
                offset: cython.int = word * OWNERSHIPS + owners
                self.totals[self.plies[offset]] += 1
                count += 1
                number: cython.int
                for number in range(generate(position_at(offset), successors)):
                    if classify(successors[number].position) == IN_TABLE:
                        offset = _folded_offset(successors[number].position)
                        bit: Word = cython.cast(Word, 1) << offset % OWNERSHIPS
                        self.reached[offset // OWNERSHIPS] |= bit
        return count


def _folded_offset(position: Position) -> cython.int:
    """The one offset that stands for a position, where the table has it twice."""
    offset: cython.int = offset_of(tidy(position))
    if index.mirrored[pair_of(position, KING)] == pair_of(position, KING):
        return min(offset, offset_of(tidy(mirror_position(position))))
    return offset

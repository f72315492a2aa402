"""Retrograde analysis of the 3x4 game, on all 64 ownerships of a layout at once.

Each ply takes back one move from every position that the ply before decided. What leads to a
loss is won. What leads to a win has one move fewer to hope for, and is lost when it has none.

A call writes to one block only, and reads nothing that the same ply changes elsewhere, so
threads share out the blocks of a ply with no locks.
"""

import cython
from cython.cimports.cpython.buffer import PyBuffer_FillInfo
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.intrinsics import (
    allocate_large,
    count_squares,
    free_large,
    lowest_square,
    prefetch,
)
from cython.cimports.usi_engine.core.solver.index import (
    Frame,
    flip,
    frame_of,
    index,
    layout_at,
    locate,
    mirror,
)
from cython.cimports.usi_engine.core.solver.predecessors import (
    Positions,
    add,
    unmove_king,
    unmove_pieces,
    wins_at_once,
)
from cython.cimports.usi_engine.core.solver.retrograde import (
    AHEAD,
    BATCH,
    COUNT_PLANES,
    GROUP,
    PLANES,
    Batch,
    Block,
    Planes,
)
from cython.cimports.usi_engine.core.solver.types import (
    BLOCK_LAYOUTS,
    BLOCK_POSITIONS,
    BLOCKS,
    KING,
    Layout,
    Slot,
    Word,
    square_of,
    with_place,
)
from cython.cimports.usi_engine.core.solver.words import OWNING, change_sides, swap_pairs

SCRATCH_SIZE: int = (BLOCK_LAYOUTS + GROUP) * cython.sizeof(Word)


class Retrograde:
    """The analysis in progress. Settle every block at ply 1, then at ply 2, and so on.

    When a ply finds nothing, finish each block once. As a buffer it is then the table: for each
    position the plies to the end, or zero for a draw.
    """

    def __cinit__(self) -> None:
        self.blocks = cython.cast(
            cython.pointer[Block], allocate_large(BLOCKS * cython.sizeof(Block))
        )
        self.planes = cython.cast(cython.pointer[Planes], allocate_large(BLOCKS * BLOCK_POSITIONS))
        if not self.blocks or not self.planes:
            raise MemoryError

    def __dealloc__(self) -> None:
        free_large(self.blocks, BLOCKS * cython.sizeof(Block))
        free_large(self.planes, BLOCKS * BLOCK_POSITIONS)

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        PyBuffer_FillInfo(view, self, self.planes, BLOCKS * BLOCK_POSITIONS, True, flags)

    def settle(self, block: cython.int, ply: cython.int, scratch: bytearray) -> int:
        """Find the block's positions that end in exactly so many plies, and count them.

        Each thread brings its own `bytearray(SCRATCH_SIZE)`, which is left zeroed.
        """
        if not 0 <= block < BLOCKS or len(scratch) != SCRATCH_SIZE:
            raise ValueError("no such block, or scratch space of the wrong size")
        marks: cython.pointer[Word] = cython.cast(
            cython.pointer[Word], cython.cast(cython.p_char, scratch)
        )
        count: cython.longlong
        with cython.nogil:
            if ply == 1:
                count = self._decide_first_ply(block)
            else:
                self._take_back(block, ply, marks)
                count = self._decide_marked(block, ply, marks)
        return count

    def finish(self, block: cython.int) -> None:
        if not 0 <= block < BLOCKS:
            raise ValueError("no such block")
        planes: cython.pointer[Planes] = self.planes + block * BLOCK_LAYOUTS
        number: cython.int
        with cython.nogil:
            for number in range(BLOCK_LAYOUTS):
                _to_bytes(planes + number, ~self.blocks[block].undecided[number])

    def _decide_first_ply(self, block: cython.int) -> cython.longlong:
        """Passes on what it leaves undecided, for ply 2 to count the moves that lead there."""
        own: cython.pointer[Block] = self.blocks + block
        end: cython.pointer[Positions] = own.passed_on[1]
        count: cython.longlong = 0
        number: cython.int
        for number in range(BLOCK_LAYOUTS):
            layout: Layout = layout_at(block, number)
            won: Word = wins_at_once(layout)
            own.undecided[number] = ~won
            self.planes[block * BLOCK_LAYOUTS + number].bits[0] = won
            count += count_squares(won)
            end = add(end, flip(layout), change_sides(~won))
        own.passed_count[1] = end - own.passed_on[1]
        return count

    def _take_back(
        self, block: cython.int, ply: cython.int, marks: cython.pointer[Word]
    ) -> cython.void:
        """Mark what this ply decides, from the moves to what the ply before passed on."""
        if ply == 2:
            # All are lost, but those for which a move is counted.
            memset(marks, 0xFF, BLOCK_LAYOUTS * cython.sizeof(Word))
        batch = cython.declare(Batch)
        kings: Layout = cython.cast(Layout, index.kings[block]) << (5 * KING)
        frame: cython.pointer[Frame] = frame_of(kings)
        king: cython.int = square_of(kings, KING)
        # Wherever the move left the koropokkuru, which includes where it stands.
        squares: cython.int = index.reach[True][KING][king] | 1 << king
        while squares:
            square: cython.int = lowest_square(squares)
            squares &= squares - 1
            after: cython.pointer[Frame] = frame_of(flip(with_place(kings, KING, square)))
            if not after:
                continue
            source: cython.pointer[Positions] = self.blocks[after.block].passed_on[~ply & 1]
            last: cython.pointer[Positions] = (
                source + self.blocks[after.block].passed_count[~ply & 1]
            )
            while source < last:
                end: cython.pointer[Positions] = batch.found
                while source < last and end - batch.found < BATCH:
                    layout: Layout = mirror(source.layout) if after.mirrored else source.layout
                    if square == king:
                        end = unmove_pieces(layout, source.word, end)
                    else:
                        end = unmove_king(layout, source.word, king, end)
                    source += 1
                if ply & 1:
                    _mark_wins(frame, cython.address(batch), end - batch.found, marks)
                else:
                    self._count_moves(frame, ply, cython.address(batch), end - batch.found, marks)

    def _count_moves(
        self,
        frame: cython.pointer[cython.const[Frame]],
        ply: cython.int,
        batch: cython.pointer[Batch],
        size: cython.int,
        marks: cython.pointer[Word],
    ) -> cython.void:
        """Count a move of each predecessor, up at ply 2 and then down, and mark those at zero.

        Short loops without a branch let the processor wait for many cache misses at once.
        """
        undecided: cython.pointer[Word] = self.blocks[frame.block].undecided
        planes: cython.pointer[Planes] = self.planes + frame.block * BLOCK_LAYOUTS
        item: cython.int
        for item in range(size):
            slot: Slot = locate(frame, batch.found[item].layout)
            batch.numbers[item] = slot.word
            word: Word = swap_pairs(batch.found[item].word, slot.swaps)
            batch.found[item].word = word & undecided[slot.word]
        kept: cython.int = 0
        for item in range(size):
            word = batch.found[item].word
            batch.numbers[kept], batch.found[kept].word = batch.numbers[item], word
            kept += word != 0
        for item in range(min(AHEAD, kept)):
            prefetch(planes + batch.numbers[item])
        downwards: Word = -cython.cast(Word, ply > 2)
        for item in range(kept):
            prefetch(planes + batch.numbers[min(item + AHEAD, kept - 1)])
            number: cython.int = batch.numbers[item]
            word = batch.found[item].word
            carry: Word = word
            hopeful: Word = 0
            plane: cython.int
            for plane in range(COUNT_PLANES):
                bits: Word = planes[number].bits[plane]
                planes[number].bits[plane] = bits ^ carry
                hopeful |= bits ^ carry
                carry &= bits ^ downwards
            marks[number] = marks[number] & ~word | word & ~hopeful

    def _decide_marked(
        self, block: cython.int, ply: cython.int, marks: cython.pointer[Word]
    ) -> cython.longlong:
        """Give the ply to those that are undecided, pass them on, and clear the marks."""
        own: cython.pointer[Block] = self.blocks + block
        planes: cython.pointer[Planes] = self.planes + block * BLOCK_LAYOUTS
        decided: cython.pointer[Positions] = own.passed_on[ply & 1]
        size: cython.int = 0
        group: cython.int
        number: cython.int
        # At first the list holds the layouts' numbers.
        for group in range(BLOCK_LAYOUTS // GROUP + 1):
            word: Word = 0
            for number in range(GROUP):
                word |= marks[group * GROUP + number]
            if not word:
                continue
            for number in range(group * GROUP, min((group + 1) * GROUP, BLOCK_LAYOUTS)):
                word = marks[number] & own.undecided[number]
                marks[number] = 0
                decided[size].layout, decided[size].word = number, word
                size += word != 0
        count: cython.longlong = 0
        item: cython.int
        for item in range(size):
            prefetch(planes + decided[min(item + AHEAD, size - 1)].layout)
            number, word = decided[item].layout, decided[item].word
            own.undecided[number] &= ~word
            count += count_squares(word)
            plane: cython.int
            for plane in range(PLANES):
                planes[number].bits[plane] &= ~word
                planes[number].bits[plane] |= word & -cython.cast(Word, ply >> plane & 1)
            decided[item].layout = flip(layout_at(block, number))
            decided[item].word = change_sides(word)
        own.passed_count[ply & 1] = size
        return count


def _mark_wins(
    frame: cython.pointer[cython.const[Frame]],
    batch: cython.pointer[cython.const[Batch]],
    size: cython.int,
    marks: cython.pointer[Word],
) -> cython.void:
    item: cython.int
    for item in range(size):
        slot: Slot = locate(frame, batch.found[item].layout)
        marks[slot.word] |= swap_pairs(batch.found[item].word, slot.swaps)


def _to_bytes(planes: cython.pointer[Planes], decided: Word) -> cython.void:
    """Turn the planes into the table's 64 bytes, in place."""
    words = cython.declare(Word[8])
    low: cython.int
    level: cython.int
    for low in range(PLANES):
        words[low] = planes.bits[low] & decided
    # Transpose eight 8x8 squares of bits, after which word n has the bytes of n, n + 8 and so on.
    for level in range(3):
        distance: cython.int = 1 << level
        for low in range(PLANES):
            if not low & distance:
                differing: Word = (words[low] >> distance ^ words[low + distance]) & ~OWNING[level]
                words[low] ^= differing << distance
                words[low + distance] ^= differing
    plies: cython.p_uchar = cython.cast(cython.p_uchar, planes)
    for level in range(8):
        for low in range(8):
            plies[8 * level + low] = words[low] >> 8 * level

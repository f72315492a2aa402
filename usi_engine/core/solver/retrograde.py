"""Retrograde analysis of the 3x4 game, on all 64 ownerships of a layout at once.

Each ply takes back one move from every position that the ply before decided. What leads to a
loss is won. What leads to a win may be lost, and is checked by playing its moves forwards.

A call writes to one block only, and reads nothing that the same ply changes elsewhere, so
threads share out the blocks of a ply with no locks.
"""

import cython
from cython.cimports.cpython.buffer import PyBuffer_FillInfo
from cython.cimports.usi_engine.core.intrinsics import (
    allocate_large,
    count_squares,
    free_large,
    lowest_square,
)
from cython.cimports.usi_engine.core.solver.index import (
    Frame,
    flip,
    frame_of,
    index,
    layout_at,
    mirror,
)
from cython.cimports.usi_engine.core.solver.retrograde import Block, Decided, mark, won_at
from cython.cimports.usi_engine.core.solver.types import (
    BLOCK_LAYOUTS,
    BLOCK_POSITIONS,
    BLOCKS,
    BOARD,
    ENEMY_KING,
    FAR_RANK,
    FILES,
    KING,
    KODAMA,
    NEAR_RANK,
    OWNERSHIPS,
    PROMOTED,
    RESERVE,
    Layout,
    Word,
    occupied_squares,
    place_of,
    square_of,
    with_place,
)
from cython.cimports.usi_engine.core.solver.words import OWNING, change_sides, lowest_bit, swap_pair

SCRATCH_SIZE: int = BLOCK_LAYOUTS * cython.sizeof(Word)


class Retrograde:
    """The analysis in progress. Settle every block at ply 1, then at ply 2, and so on.

    As a buffer it is the table: for each position the plies to the end, or zero for a draw.
    """

    def __cinit__(self) -> None:
        self.blocks = cython.cast(
            cython.pointer[Block], allocate_large(BLOCKS * cython.sizeof(Block))
        )
        self.plies = cython.cast(cython.p_uchar, allocate_large(BLOCKS * BLOCK_POSITIONS))
        if not self.blocks or not self.plies:
            raise MemoryError

    def __dealloc__(self) -> None:
        free_large(self.blocks, BLOCKS * cython.sizeof(Block))
        free_large(self.plies, BLOCKS * BLOCK_POSITIONS)

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        PyBuffer_FillInfo(view, self, self.plies, BLOCKS * BLOCK_POSITIONS, True, flags)

    def settle(self, block: cython.int, ply: cython.int, scratch: bytearray) -> int:
        """Find the block's positions that end in exactly so many plies, and count them.

        Each thread brings its own `bytearray(SCRATCH_SIZE)`, which is left zeroed.
        """
        if not 0 <= block < BLOCKS or len(scratch) != SCRATCH_SIZE:
            raise ValueError("no such block, or scratch space of the wrong size")
        marks: cython.p_char = scratch
        with cython.nogil:
            count: cython.longlong = self._settle(
                block, ply, cython.cast(cython.pointer[Word], marks)
            )
        return count

    def _settle(
        self, block: cython.int, ply: cython.int, marks: cython.pointer[Word]
    ) -> cython.longlong:
        own: cython.pointer[Block] = self.blocks + block
        decided: cython.pointer[Decided] = own.decided[ply & 1]
        plies: cython.p_uchar = self.plies + block * BLOCK_POSITIONS
        count: cython.longlong = 0
        number: cython.int
        if ply <= 2:
            # Most positions are won at once, so it is quicker to try all than to take back.
            for number in range(BLOCK_LAYOUTS):
                marks[number] = OWNING[KING]
                if ply == 1:
                    own.undecided[number] = OWNING[KING]
        else:
            self._mark_predecessors(block, ply, marks)

        for number in range(BLOCK_LAYOUTS):
            word: Word = marks[number]
            if not word:
                continue
            marks[number] = 0
            word &= own.undecided[number]
            if not word:
                continue
            layout: Layout = layout_at(block, number)
            word = _with_twins_swapped(layout, word)
            if ply == 1:
                word = _wins_at_once(layout)
            if ply & 1:
                own.won[number] |= word
            else:
                word = change_sides(self._losses(flip(layout), change_sides(word)))
                if not word:
                    continue
            own.undecided[number] &= ~word
            count += count_squares(word)
            decided.layout, decided.word = flip(layout), change_sides(word)
            decided += 1
            while word:
                plies[number * OWNERSHIPS + lowest_bit(word)] = ply
                word &= word - 1
        own.decided_count[ply & 1] = decided - own.decided[ply & 1]
        return count

    def _mark_predecessors(
        self, block: cython.int, ply: cython.int, marks: cython.pointer[Word]
    ) -> cython.void:
        """Mark the block's positions that have a move to one decided at the ply before."""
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
            source: cython.pointer[Block] = self.blocks + after.block
            number: cython.int
            for number in range(source.decided_count[~ply & 1]):
                layout: Layout = source.decided[~ply & 1][number].layout
                word: Word = source.decided[~ply & 1][number].word
                if after.mirrored:
                    layout = mirror(layout)
                if square == king:
                    _unmove_pieces(frame, layout, word, marks)
                elif not occupied_squares(layout) & 1 << king:
                    before: Layout = with_place(layout, KING, king)
                    _unstep(frame, before, square, word, _reserve(layout), marks)

    def _losses(self, layout: Layout, candidates: Word) -> Word:
        """The candidates whose every move loses, all seen by the side that will move next.

        None of them wins at once, so no move captures a koropokkuru or makes a try.
        """
        frame: cython.pointer[Frame] = frame_of(layout)
        empty: cython.int = BOARD & ~occupied_squares(layout)
        standing = cython.declare(cython.char[13])
        piece: cython.int
        for piece in range(ENEMY_KING + 1):
            standing[square_of(layout, piece)] = piece
        for piece in range(ENEMY_KING, -1, -1):
            if not candidates & ~OWNING[piece]:
                continue
            place: cython.int = place_of(layout, piece)
            targets: cython.int = empty if place == RESERVE else index.reach[False][piece][place]
            if piece == ENEMY_KING:
                targets &= ~NEAR_RANK & ~index.reach[True][KING][square_of(layout, KING)]
            while targets:
                square: cython.int = lowest_square(targets)
                targets &= targets - 1
                promotes: cython.bint = (
                    (piece & ~1) == KODAMA and place != RESERVE and 1 << square & NEAR_RANK != 0
                )
                after: Layout = with_place(
                    layout, piece, square | (PROMOTED if promotes else place & PROMOTED)
                )
                able: Word = candidates & ~OWNING[piece]
                shift: cython.int = 0
                if not empty & 1 << square:
                    victim: cython.int = standing[square]
                    able &= OWNING[victim]
                    after = with_place(after, victim, RESERVE)
                    shift = 1 << victim
                if not able:
                    continue
                won: Word = won_at(
                    self.blocks, frame_of(after) if piece == ENEMY_KING else frame, after
                )
                candidates &= ~able | won << shift
                if not candidates:
                    return 0
        return candidates


def _wins_at_once(layout: Layout) -> Word:
    """The ownerships with a capture of the koropokkuru or a try."""
    wins: Word = _attacked(layout, square_of(layout, ENEMY_KING), True)
    tries: cython.int = index.reach[True][KING][square_of(layout, KING)] & FAR_RANK
    while tries:
        square: cython.int = lowest_square(tries)
        tries &= tries - 1
        barred: Word = _attacked(layout, square, False)
        piece: cython.int
        for piece in range(KING):
            if square_of(layout, piece) == square:
                barred |= OWNING[piece]
        wins |= ~barred
    return wins


def _attacked(layout: Layout, square: cython.int, by_mover: cython.bint) -> Word:
    """The ownerships in which one side attacks the square."""
    attacked: Word = 0
    piece: cython.int
    for piece in range(ENEMY_KING + 1):
        if index.reach[by_mover][piece][place_of(layout, piece)] & 1 << square:
            attacked |= OWNING[piece] if by_mover else ~OWNING[piece]
    return attacked


def _unmove_pieces(
    frame: cython.pointer[Frame], layout: Layout, word: Word, marks: cython.pointer[Word]
) -> cython.void:
    """Take back every drop and step of the side to move, but those of its koropokkuru."""
    empty: cython.int = BOARD & ~occupied_squares(layout)
    reserve: cython.int = _reserve(layout)
    enemy_king: cython.int = square_of(layout, ENEMY_KING)
    piece: cython.int
    for piece in range(KING):
        owned: Word = word & OWNING[piece]
        place: cython.int = place_of(layout, piece)
        if not owned or place == RESERVE:
            continue
        square: cython.int = square_of(layout, piece)
        promoted: cython.int = place & PROMOTED
        if not promoted:
            mark(frame, with_place(layout, piece, RESERVE), owned, marks)
        if (piece & ~1) == KODAMA and square < FILES:
            if not promoted:
                continue
            if empty & 1 << square + FILES:
                _unstep(
                    frame, with_place(layout, piece, square + FILES), square, owned, reserve, marks
                )
        # A step back is the enemy's step. From beside the koropokkuru, the game was already won.
        origins: cython.int = index.reach[False][piece][place] & empty
        origins &= ~index.reach[False][piece][enemy_king | promoted]
        while origins:
            before: Layout = with_place(layout, piece, lowest_square(origins) | promoted)
            origins &= origins - 1
            _unstep(frame, before, square, owned, reserve, marks)


def _unstep(
    frame: cython.pointer[Frame],
    before: Layout,
    square: cython.int,
    word: Word,
    reserve: cython.int,
    marks: cython.pointer[Word],
) -> cython.void:
    """Mark what preceded a step to the square: it was empty, or held a piece now in reserve."""
    mark(frame, before, word, marks)
    while reserve:
        victim: cython.int = lowest_square(reserve)
        reserve &= reserve - 1
        given_back: Word = (word & OWNING[victim]) >> (1 << victim)
        if given_back:
            mark(frame, with_place(before, victim, square), given_back, marks)
            if victim >= KODAMA:
                mark(frame, with_place(before, victim, square | PROMOTED), given_back, marks)


def _reserve(layout: Layout) -> cython.int:
    """The pieces in either reserve, as a set. A lone twin there is always the second."""
    pieces: cython.int = 0
    piece: cython.int
    for piece in range(1, KING, 2):
        pieces |= (place_of(layout, piece) == RESERVE) << piece
    return pieces


def _with_twins_swapped(layout: Layout, word: Word) -> Word:
    """Add the ownerships that are the same position, since both twins are in reserve."""
    piece: cython.int
    for piece in range(0, KING, 2):
        word |= swap_pair(word, piece, place_of(layout, piece) == RESERVE)
    return word

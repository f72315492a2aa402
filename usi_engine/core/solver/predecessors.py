"""Takes moves back, on all 64 ownerships of a layout at once.

Positions are seen by the side that has just moved. Each move that leads to one is taken back
exactly once, except that a predecessor which wins at once may be left out.
"""

import cython
from cython.cimports.usi_engine.core.intrinsics import lowest_square
from cython.cimports.usi_engine.core.solver.index import index
from cython.cimports.usi_engine.core.solver.predecessors import Positions, add, unstep
from cython.cimports.usi_engine.core.solver.types import (
    BOARD,
    ENEMY_KING,
    FAR_RANK,
    FILES,
    KING,
    KODAMA,
    PROMOTED,
    RESERVE,
    Layout,
    Word,
    occupied_squares,
    place_of,
    square_of,
    with_place,
)
from cython.cimports.usi_engine.core.solver.words import OWNING, swap_pair


def unmove_pieces(
    layout: Layout, word: Word, out: cython.pointer[Positions]
) -> cython.pointer[Positions]:
    """List what preceded each drop and step but the koropokkuru's, and return the list's end."""
    empty: cython.int = BOARD & ~occupied_squares(layout)
    enemy_king: cython.int = square_of(layout, ENEMY_KING)
    checked: Word = _attacked(layout, enemy_king, True)
    movable: cython.int = 0
    piece: cython.int
    place: cython.int
    # Only a piece that gives check can have moved, or the game would have been won already.
    owned = cython.declare(Word[6])
    for piece in range(KING):
        place = place_of(layout, piece)
        checks: Word = index.reach[True][piece][place] >> enemy_king & 1
        owned[piece] = word & OWNING[piece] & (~checked | -checks)
        movable |= ((owned[piece] != 0) & (place != RESERVE)) << piece
    while movable:
        piece = lowest_square(movable)
        movable &= movable - 1
        place = place_of(layout, piece)
        square: cython.int = square_of(layout, piece)
        promoted: cython.int = place & PROMOTED
        # With both twins in reserve, two ownerships are the same position.
        dropped: Word = owned[piece] & -cython.cast(Word, not promoted)
        dropped |= swap_pair(dropped, piece & ~1, place_of(layout, piece ^ 1) == RESERVE)
        out = add(out, with_place(layout, piece, RESERVE), dropped)
        # A step back is the enemy's step. From beside the koropokkuru, the game was already won.
        squares: cython.uint = index.reach[False][piece][place] & empty
        origins: cython.uint = squares & ~index.reach[False][piece][enemy_king | promoted]
        origins <<= promoted
        # A kodama on the far rank was dropped there, and a kodama samurai may just have promoted.
        if (piece >= KODAMA) & (square < FILES):
            origins = origins | empty & 1 << square + FILES if promoted else 0
        while origins:
            before: Layout = with_place(layout, piece, lowest_square(origins))
            origins &= origins - 1
            out = unstep(before, square, owned[piece], out)
    return out


def unmove_king(
    layout: Layout, word: Word, origin: cython.int, out: cython.pointer[Positions]
) -> cython.pointer[Positions]:
    """List what preceded the koropokkuru's step from a square, and return the list's end."""
    if occupied_squares(layout) & 1 << origin:
        return out
    word &= ~_attacked(layout, square_of(layout, ENEMY_KING), True)
    return unstep(with_place(layout, KING, origin), square_of(layout, KING), word, out)


def wins_at_once(layout: Layout) -> Word:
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

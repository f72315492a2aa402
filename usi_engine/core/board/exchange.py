# cython: infer_types=True
"""Static exchange evaluation: what a move gains once all captures on its square are made."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.usi_engine.core.board.attacks import (
    attackers_of,
)
from cython.cimports.usi_engine.core.board.types import (
    PROMOTED,
    PROMOTES,
    Bitboard,
    Position,
    arriving_piece,
    bit,
    captured_piece,
    is_drop,
    moving_piece,
    origin_of,
    target_of,
)
from cython.cimports.usi_engine.core.intrinsics import lowest_square

# By kind: what its owner loses plus what the captor's reserve gains. They only order and prune.
EXCHANGE_VALUES = cython.declare(cython.int[8], [0, 100, 300, 360, 5000, 230, 330, 0])


def exchange_value(piece: cython.int) -> cython.int:
    return EXCHANGE_VALUES[piece & 7]


def material_gain(position: cython.pointer[Position], move: cython.int) -> cython.int:
    gain = exchange_value(captured_piece(position, move))
    if move & PROMOTES:
        piece = moving_piece(position, move)
        gain += exchange_value(piece + PROMOTED) - exchange_value(piece)
    return gain


def cheapest_of(position: cython.pointer[Position], squares: Bitboard) -> cython.int:
    best: cython.int = 1 << 30
    while squares:
        square = lowest_square(squares)
        squares &= squares - 1
        best = min(best, exchange_value(position.pieces[square]) << 5 | square)
    return best & 31


def exchange_reaches(
    position: cython.pointer[Position], move: cython.int, threshold: cython.int
) -> cython.bint:
    """Whether `move` gains at least `threshold` once both sides have recaptured all they wish."""
    target = target_of(move)
    balance = material_gain(position, move) - threshold
    if balance < 0:
        return False
    if not position.threatened & bit(target):
        return True
    balance -= exchange_value(arriving_piece(position, move))
    if balance >= 0:
        return True
    defenders: cython.int = (position.attacks[target] >> 4 * position.side & 15) + is_drop(move) - 1
    if not defenders:
        return False
    own: Bitboard = attackers_of(position, position.side, target)
    own &= ~(cython.cast(uint64_t, 1) << origin_of(move))
    enemy: Bitboard = attackers_of(position, position.side ^ 1, target)
    # `balance` counts the last piece to arrive as lost; each side stops as soon as it is ahead.
    while True:
        square = cheapest_of(position, enemy)
        enemy ^= bit(square)
        balance += exchange_value(position.pieces[square])
        if not own or balance < 0:
            return False
        square = cheapest_of(position, own)
        own ^= bit(square)
        balance -= exchange_value(position.pieces[square])
        if not enemy or balance >= 0:
            return True

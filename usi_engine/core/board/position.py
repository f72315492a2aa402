# cython: infer_types=True
"""Build positions and make moves. A move copies its position, so nothing is ever undone."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board.attacks import king_zone
from cython.cimports.usi_engine.core.board.bytes import add_bytes, bytes_with, subtract_bytes
from cython.cimports.usi_engine.core.board.types import (
    KING,
    NO_SQUARE,
    Masks,
    Position,
    Tables,
    arriving_piece,
    is_drop,
    origin_of,
    target_of,
)


def toggle(masks: cython.pointer[Masks], change: cython.pointer[Masks]) -> cython.void:
    # A copy cannot overlap `masks`, which lets the compiler use two vector operations.
    copy: Masks = change[0]
    index: cython.int
    for index in range(4):
        masks.steppers[index] ^= copy.steppers[index]
    for index in range(2):
        masks.occupied[index] ^= copy.occupied[index]
        masks.pawn_files[index] ^= copy.pawn_files[index]


def clear_position(
    position: cython.pointer[Position], tables: cython.pointer[Tables]
) -> cython.void:
    """Start an empty position: put its pieces, fill its reserves, then call `set_turn`."""
    memset(position, 0, cython.sizeof(Position))
    position.tables = tables
    position.kings[0] = NO_SQUARE
    position.kings[1] = NO_SQUARE


def put_piece(
    position: cython.pointer[Position], piece: cython.int, square: cython.int
) -> cython.void:
    placement = cython.address(position.tables.placements[piece][square])
    toggle(cython.address(position.masks), cython.address(placement.masks))
    add_bytes(position.attacks, position.tables.attacks[piece][square])
    position.key += placement.key
    position.pieces[square] = piece
    if piece & 7 == KING:
        position.kings[piece >> 3] = square


def lift_piece(position: cython.pointer[Position], square: cython.int) -> cython.void:
    piece = position.pieces[square]
    placement = cython.address(position.tables.placements[piece][square])
    toggle(cython.address(position.masks), cython.address(placement.masks))
    subtract_bytes(position.attacks, position.tables.attacks[piece][square])
    position.key -= placement.key
    position.pieces[square] = 0


def add_to_reserve(
    position: cython.pointer[Position], side: cython.int, kind: cython.int, count: cython.int
) -> cython.void:
    position.reserves[side][kind] += count
    position.key += position.tables.reserve_keys[side][kind] * cython.cast(uint64_t, count)


def set_turn(position: cython.pointer[Position], side: cython.int) -> cython.void:
    """Give `side` the move, and work out what it is threatened with."""
    position.key += position.tables.side_key * cython.cast(uint64_t, side - position.side)
    position.side = side
    waiting = side ^ 1
    position.covered = bytes_with(position.attacks, 15 << 4 * side)
    position.threatened = bytes_with(position.attacks, 15 << 4 * waiting)
    twice = bytes_with(position.attacks, 14 << 4 * waiting)
    position.guarded = position.threatened & ~king_zone(position, waiting) | twice
    position.in_check = (position.threatened >> position.kings[side]) & 1


def key_after(position: cython.pointer[Position], move: cython.int) -> uint64_t:
    """The key that `make_move` will give, sooner, so that memory can be fetched meanwhile."""
    tables = position.tables
    side = position.side
    target = target_of(move)
    piece = arriving_piece(position, move)
    key: uint64_t = position.key + tables.side_key * cython.cast(uint64_t, 1 - 2 * side)
    key += tables.placements[piece][target].key
    if is_drop(move):
        return key - tables.reserve_keys[side][piece & 3]
    origin = origin_of(move)
    captured = position.pieces[target]
    key -= tables.placements[position.pieces[origin]][origin].key
    key -= tables.placements[captured][target].key
    return key + tables.reserve_keys[side][captured & 3] * (captured != 0)


def make_move(
    before: cython.pointer[Position], move: cython.int, after: cython.pointer[Position]
) -> cython.void:
    """Write the position after a legal `move` to `after`, which must not be `before`."""
    side = before.side
    target = target_of(move)
    piece = arriving_piece(before, move)
    captured = before.pieces[target]
    after[0] = before[0]
    if is_drop(move):
        add_to_reserve(after, side, piece & 3, -1)
    else:
        lift_piece(after, origin_of(move))
        if captured:
            lift_piece(after, target)
            add_to_reserve(after, side, captured & 3, 1)
            if captured & 7 == KING:
                after.kings[side ^ 1] = NO_SQUARE
    put_piece(after, piece, target)
    set_turn(after, side ^ 1)


def pass_turn(before: cython.pointer[Position], after: cython.pointer[Position]) -> cython.void:
    after[0] = before[0]
    set_turn(after, before.side ^ 1)

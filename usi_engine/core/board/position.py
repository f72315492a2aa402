# cython: infer_types=True
"""Build positions and make moves. A move copies its position, so nothing is ever undone."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.usi_engine.core.board.bytes import bytes_with, exchange_placements
from cython.cimports.usi_engine.core.board.types import (
    DROP,
    KING,
    NO_SQUARE,
    PROMOTED,
    PROMOTES,
    Position,
    Tables,
)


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
    nothing = cython.address(position.tables.placements[0][square])
    before: Position = position[0]
    exchange_placements(position, cython.address(before), placement, nothing, nothing)
    position.key += placement.key
    if piece & 7 == KING:
        position.kings[piece >> 3] = square


def add_to_reserve(
    position: cython.pointer[Position], side: cython.int, kind: cython.int, count: cython.int
) -> cython.void:
    position.reserves[side][kind] += count
    position.key += position.tables.reserve_keys[side][kind] * cython.cast(uint64_t, count)


def set_turn(position: cython.pointer[Position], side: cython.int) -> cython.void:
    """Give `side` the move, and work out what it is threatened with."""
    position.key += position.tables.side_key * cython.cast(uint64_t, side - position.side)
    find_threats(position, position.tables, side)


def find_threats(
    position: cython.pointer[Position], tables: cython.pointer[Tables], side: cython.size_t
) -> cython.void:
    waiting = side ^ 1
    position.side = side
    position.covered = bytes_with(position.attacks, tables.count_bits[side][0])
    position.threatened = bytes_with(position.attacks, tables.count_bits[waiting][0])
    twice = bytes_with(position.attacks, tables.count_bits[waiting][1])
    zone = tables.placements[KING][position.kings[waiting]].steps
    position.guarded = position.threatened & ~zone | twice
    position.in_check = (position.threatened >> position.kings[side]) & 1


def make_move(
    before: cython.pointer[Position], move: cython.uint, after: cython.pointer[Position]
) -> cython.void:
    """Write the position after a legal `move` to `after`, which must not be `before`.

    Every move lifts two pieces, so that none needs a branch: no piece, or no square, adds nothing.
    """
    tables = before.tables
    side: cython.size_t = before.side
    target: cython.size_t = move & 31
    origin: cython.size_t = min(move >> 5 & 63, NO_SQUARE)
    drops: cython.size_t = move // (DROP << 5) & 1
    dropped: cython.size_t = move >> 5 & 3 & -drops
    mover: cython.size_t = before.pieces[origin]
    captured: cython.size_t = before.pieces[target]
    piece: cython.size_t = (mover | dropped | side << 3) + PROMOTED * (move // PROMOTES)
    arrived = cython.address(tables.placements[piece][target])
    left = cython.address(tables.placements[mover][origin])
    taken = cython.address(tables.placements[captured][target])
    exchange_placements(after, before, arrived, left, taken)
    key: uint64_t = before.key + arrived.key - left.key - taken.key
    key += -tables.side_key if side else tables.side_key

    # The reserves change as one word, as they are read: a load must wait for a narrower store.
    kind: cython.size_t = dropped | captured & 3
    gain: uint64_t = cython.cast(uint64_t, captured != 0) - drops
    reserves: uint64_t = 0
    memcpy(cython.address(reserves), before.reserves, 8)
    reserves += gain << 32 * side + 8 * kind
    memcpy(after.reserves, cython.address(reserves), 8)
    after.key = key + tables.reserve_keys[side][kind] * gain
    after.tables = tables
    after.kings[side] = target if piece & 7 == KING else before.kings[side]
    after.kings[side ^ 1] = NO_SQUARE if captured & 7 == KING else before.kings[side ^ 1]
    find_threats(after, tables, side ^ 1)


def key_after_quiet(position: cython.pointer[Position], move: cython.uint) -> uint64_t:
    """The key that `make_move` would give, if `move` captures nothing."""
    tables = position.tables
    side: cython.size_t = position.side
    origin: cython.size_t = min(move >> 5 & 63, NO_SQUARE)
    dropped: cython.size_t = move >> 5 & 3 & -(move // (DROP << 5) & 1)
    mover: cython.size_t = position.pieces[origin]
    piece: cython.size_t = (mover | dropped | side << 3) + PROMOTED * (move // PROMOTES)
    key: uint64_t = position.key + tables.placements[piece][move & 31].key
    key -= tables.placements[mover][origin].key + tables.reserve_keys[side][dropped] * (
        dropped != 0
    )
    return key + (-tables.side_key if side else tables.side_key)


def pass_turn(before: cython.pointer[Position], after: cython.pointer[Position]) -> cython.void:
    after[0] = before[0]
    set_turn(after, before.side ^ 1)

# cython: infer_types=True
"""Build positions and make moves. A move copies its position, so nothing is ever undone."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board.bytes import bytes_with, exchange_shares
from cython.cimports.usi_engine.core.board.types import (
    DROP,
    GOLD,
    KING,
    NO_SQUARE,
    PAWN,
    Position,
    Tables,
    arriving_piece,
    captured_piece,
    moving_piece,
    origin_of,
    piece_of,
    reserve_key,
    target_of,
)


def clear_position(
    position: cython.pointer[Position], tables: cython.pointer[Tables]
) -> cython.void:
    """Start an empty position: put its pieces, fill its reserves, then call `set_turn`."""
    memset(position, 0, cython.sizeof(Position))
    position.tables = tables
    position.kings[0] = position.kings[1] = NO_SQUARE
    kind: cython.int
    for kind in range(PAWN, GOLD + 1):
        position.pieces[DROP + kind] = piece_of(0, kind)


def set_up(
    position: cython.pointer[Position],
    tables: cython.pointer[Tables],
    pieces: cython.p_const_uchar,
    reserves: cython.p_const_uchar,
    side: cython.int,
) -> cython.void:
    """Build a position from each square's piece, and each side's three counts from PAWN up."""
    clear_position(position, tables)
    index: cython.int
    for index in range(tables.squares):
        if pieces[index]:
            put_piece(position, pieces[index], index)
    for index in range(6):
        add_to_reserve(position, index // 3, PAWN + index % 3, reserves[index])
    set_turn(position, side)


def put_piece(
    position: cython.pointer[Position], piece: cython.int, square: cython.int
) -> cython.void:
    shares = position.tables.shares
    nothing = shares[0]
    before: Position = position[0]
    exchange_shares(
        position, cython.address(before), shares[piece] + square, nothing, nothing, nothing
    )
    position.key += position.tables.keys[piece][square]
    # A damaged sample may have two, whose sum is no square.
    if piece & 7 == KING:
        position.kings[piece >> 3] = square


def add_to_reserve(
    position: cython.pointer[Position], side: cython.int, kind: cython.int, count: cython.int
) -> cython.void:
    position.reserves[side][kind] += count
    position.key += reserve_key(position.tables, side, kind) * cython.cast(uint64_t, count)


def set_turn(position: cython.pointer[Position], side: cython.int) -> cython.void:
    """Give `side` the move, and work out what it is threatened with."""
    before = cython.declare(Position)
    if side == position.side:
        find_threats(position, position.tables, side)
    else:
        before = position[0]
        pass_turn(cython.address(before), position)


def find_threats(
    position: cython.pointer[Position], tables: cython.pointer[Tables], side: cython.size_t
) -> cython.void:
    waiting = side ^ 1
    covered = bytes_with(position.attacks, tables.count_bits[side][0])
    threatened = bytes_with(position.attacks, tables.count_bits[waiting][0])
    twice = bytes_with(position.attacks, tables.count_bits[waiting][1])
    position.covered = covered
    position.guarded = threatened & ~tables.steps[KING][position.kings[waiting]] | twice
    position.threatened = threatened
    position.in_check = threatened >> position.kings[side] & 1


def make_move(
    before: cython.pointer[Position], move: cython.uint, after: cython.pointer[Position]
) -> cython.void:
    """Write the position after a legal `move` to `after`, which must not be `before`.

    Every move lifts two pieces, so that none needs a branch: no piece adds nothing.
    """
    tables = before.tables
    side: cython.size_t = before.side
    target: cython.size_t = target_of(move)
    origin: cython.size_t = origin_of(move)
    mover: cython.size_t = moving_piece(before, move)
    piece: cython.size_t = arriving_piece(before, move)
    captured: cython.size_t = captured_piece(before, move)
    key = before.key + tables.keys[piece][target] - tables.keys[mover][origin]
    key += tables.turn_keys[side][captured] - tables.keys[captured][target]
    exchange_shares(
        after,
        before,
        tables.shares[piece] + target,
        tables.shares[mover] + origin,
        tables.shares[captured] + target,
        tables.turn_shares[side] + captured,
    )
    after.key = key
    after.tables = tables
    find_threats(after, tables, side ^ 1)


def key_after_quiet(position: cython.pointer[Position], move: cython.uint) -> uint64_t:
    """The key that `make_move` would give, if `move` captures nothing."""
    tables = position.tables
    key = position.key + tables.turn_keys[position.side][0]
    key += tables.keys[arriving_piece(position, move)][target_of(move)]
    return key - tables.keys[moving_piece(position, move)][origin_of(move)]


def pass_turn(before: cython.pointer[Position], after: cython.pointer[Position]) -> cython.void:
    tables = before.tables
    side: cython.size_t = before.side
    nothing = tables.shares[0]
    exchange_shares(after, before, nothing, nothing, nothing, tables.turn_shares[side])
    after.key = before.key + tables.turn_keys[side][0]
    after.tables = tables
    find_threats(after, tables, side ^ 1)

# cython: infer_types=True
"""Pack positions into training samples, and unpack them."""

import cython
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board.position import (
    add_to_reserve,
    clear_position,
    put_piece,
    set_turn,
)
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    KING,
    PAWN,
    PROMOTES,
    Position,
    Tables,
    is_drop,
    origin_of,
    step_move,
    target_of,
)
from cython.cimports.usi_engine.core.selfplay.samples import (
    OPENS_GAME,
    RESULT_SHIFT,
    SECOND_TO_MOVE,
    UNSETTLED,
    Sample,
)

# For the trainer.
UNSETTLED_FLAG, OPENS_GAME_FLAG, RESULT_PLACE = UNSETTLED, OPENS_GAME, RESULT_SHIFT


def pack_sample(
    position: cython.pointer[Position],
    ply: cython.int,
    score: cython.int,
    move: cython.int,
    flags: cython.int,
    sample: cython.pointer[Sample],
) -> cython.void:
    index: cython.int
    for index in range(15):
        sample.pieces[index] = position.pieces[2 * index] | position.pieces[2 * index + 1] << 4
    for index in range(PAWN, GOLD + 1):
        sample.reserves[index - PAWN] = (
            position.reserves[0][index] | position.reserves[1][index] << 4
        )
    sample.flags = flags | position.side
    sample.ply = min(ply, 255)
    sample.score[0] = score & 255
    sample.score[1] = score >> 8 & 255
    sample.move[0] = move & 255
    sample.move[1] = move >> 8


def unpack_sample(
    sample: cython.pointer[cython.const[Sample]],
    tables: cython.pointer[Tables],
    mirror: cython.bint,
    position: cython.pointer[Position],
) -> cython.bint:
    """False if the sample makes no sense."""
    clear_position(position, tables)
    total: cython.int = 0
    square: cython.int
    for square in range(tables.squares):
        piece: cython.int = sample.pieces[square >> 1] >> 4 * (square & 1) & 15
        if piece:
            if not tables.shares[piece][square].masks.occupied[piece >> 3]:
                return False
            put_piece(position, piece, mirror_square(square, tables.files) if mirror else square)
            total += 1
    kind: cython.int
    side: cython.int
    for kind in range(PAWN, GOLD + 1):
        for side in range(2):
            add_to_reserve(position, side, kind, sample.reserves[kind - PAWN] >> 4 * side & 15)
    set_turn(position, sample.flags & SECOND_TO_MOVE)
    # With no more pieces than this, the moves fit their list.
    return total <= 16


def mirror_square(square: cython.int, files: cython.int) -> cython.int:
    return square + files - 1 - 2 * (square % files)


def kings_of(
    sample: cython.pointer[cython.const[Sample]], tables: cython.pointer[Tables]
) -> cython.int:
    """Where the kings stand, as a number below 1024 that mirror images and colours share."""
    seen = cython.declare(cython.int[16])
    seen[KING] = seen[8 + KING] = 0
    square: cython.int
    for square in range(15):
        seen[sample.pieces[square] & 15] = 2 * square
        seen[sample.pieces[square] >> 4] = 2 * square + 1
    first: cython.int = seen[KING]
    second: cython.int = max(0, tables.squares - 1 - seen[8 + KING])
    first = min(first, mirror_square(first, tables.files))
    second = min(second, mirror_square(second, tables.files))
    return min(first, second) << 5 | max(first, second)


def mirror_move(move: cython.int, files: cython.int) -> cython.int:
    origin = origin_of(move) if is_drop(move) else mirror_square(origin_of(move), files)
    return step_move(origin, mirror_square(target_of(move), files)) | move & PROMOTES


def order_by_kings(
    samples: cython.pointer[cython.const[Sample]],
    count: cython.int,
    tables: cython.pointer[Tables],
    order: cython.p_int,
) -> cython.void:
    """Samples whose kings stand alike use the same weights, which then stay in the cache."""
    places = cython.declare(cython.int[1024])
    memset(places, 0, cython.sizeof(places))
    index: cython.int
    for index in range(count):
        places[kings_of(samples + index, tables)] += 1
    for index in range(1, 1024):
        places[index] += places[index - 1]
    for index in range(count):
        kings = kings_of(samples + index, tables)
        places[kings] -= 1
        order[places[kings]] = index

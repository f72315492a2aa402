# cython: infer_types=True
"""Pack positions into training samples, and unpack them."""

import cython
from cython.cimports.usi_engine.core.board.position import clear_position
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    KING,
    NO_MOVE,
    PAWN,
    Position,
    Tables,
    bit,
)
from cython.cimports.usi_engine.core.network.features import MAX_FEATURES, RESERVE_SLOTS
from cython.cimports.usi_engine.core.selfplay.samples import SECOND_TO_MOVE, Sample


def pack_sample(
    position: cython.pointer[Position],
    ply: cython.int,
    score: cython.int,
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
    pack_move(NO_MOVE, sample)


def pack_move(move: cython.int, sample: cython.pointer[Sample]) -> cython.void:
    sample.move[0] = move & 255
    sample.move[1] = move >> 8


def unpack_sample(
    sample: cython.pointer[cython.const[Sample]],
    tables: cython.pointer[Tables],
    mirror: cython.bint,
    position: cython.pointer[Position],
) -> cython.bint:
    """Fill in as much of `position` as its features need. False if the sample makes no sense."""
    clear_position(position, tables)
    position.side = sample.flags & SECOND_TO_MOVE
    total: cython.int = 0
    sound: cython.bint = True
    first: cython.int = 0
    column: cython.int
    while first < tables.squares:
        for column in range(tables.files):
            stored = first + column
            square = first + tables.files - 1 - column if mirror else stored
            piece = sample.pieces[stored >> 1] >> 4 * (stored & 1) & 15
            position.pieces[square] = piece
            position.masks.occupied[0] |= bit(square) * (piece != 0)
            position.kings[piece >> 3] = square if piece & 7 == KING else position.kings[piece >> 3]
            total += piece != 0
            sound &= (piece & 7 != 7) & (piece != 8)
        first += tables.files
    kind: cython.int
    side: cython.int
    for kind in range(PAWN, GOLD + 1):
        for side in range(2):
            count = sample.reserves[kind - PAWN] >> 4 * side & 15
            position.reserves[side][kind] = count
            total += count
            sound &= count <= RESERVE_SLOTS
    return sound and total <= MAX_FEATURES

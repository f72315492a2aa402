# cython: infer_types=True
"""What can be seen without searching: wins in one move."""

import cython
from cython.cimports.usi_engine.core.board.attacks import (
    attackers_of,
    attacks_from,
    checking_squares,
    empty_squares,
    king_zone,
    steps_from,
)
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    NO_MOVE,
    PAWN,
    PROMOTED,
    PROMOTES,
    SILVER,
    Bitboard,
    Position,
    bit,
    drop_move,
    piece_of,
    step_move,
)
from cython.cimports.usi_engine.core.intrinsics import lowest_square


def mating_move(position: cython.pointer[Position]) -> cython.int:
    """A check that has no safe answer, or NO_MOVE. The mover must not be in check."""
    covered = position.covered
    side = position.side
    exits: Bitboard = king_zone(position, side ^ 1)
    # The checking piece stands beside the king, where nothing but the king attacks it.
    targets: Bitboard = exits & ~position.guarded & ~position.masks.occupied[side]
    targets &= covered
    if not targets:
        return NO_MOVE
    exits &= ~position.masks.occupied[side ^ 1]
    kind: cython.int
    for kind in range(SILVER if position.tables.drop_limits else PAWN, GOLD + 1):
        if position.reserves[side][kind]:
            piece = piece_of(side, kind)
            drops: Bitboard = targets & empty_squares(position) & checking_squares(position, piece)
            while drops:
                target = lowest_square(drops)
                drops &= drops - 1
                if not exits & ~covered & ~steps_from(position, piece, target):
                    return drop_move(kind, target)
    while targets:
        move = mating_step(position, lowest_square(targets), exits)
        if move != NO_MOVE:
            return move
        targets &= targets - 1
    return NO_MOVE


def mating_step(
    position: cython.pointer[Position], target: cython.int, exits: Bitboard
) -> cython.int:
    side = position.side
    origins: Bitboard = attackers_of(position, side, target)
    # One piece steps in, and another must defend it.
    if not origins & (origins - 1):
        return NO_MOVE
    origins &= ~bit(position.kings[side])
    while origins:
        origin = lowest_square(origins)
        origins &= origins - 1
        piece: cython.int = position.pieces[origin]
        options = position.tables.options[piece][origin]
        others = position.masks.occupied[side] ^ bit(origin)
        open_exits: Bitboard = exits & ~attacks_from(position, side, others)
        if (options >> 32) & bit(target) and (
            checking_squares(position, piece + PROMOTED) & bit(target)
            and not open_exits & ~steps_from(position, piece + PROMOTED, target)
        ):
            return step_move(origin, target) | PROMOTES
        if options & bit(target) & checking_squares(position, piece) and (
            not open_exits & ~steps_from(position, piece, target)
        ):
            return step_move(origin, target)
    return NO_MOVE


def winning_king_move(position: cython.pointer[Position]) -> cython.int:
    """Without the check rule: a move that captures the king or makes a try, or NO_MOVE."""
    side = position.side
    enemy_king = position.kings[side ^ 1]
    captors = attackers_of(position, side, enemy_king)
    if captors:
        origin = lowest_square(captors)
        options = position.tables.options[position.pieces[origin]][origin]
        return step_move(origin, enemy_king) | (0 if options & bit(enemy_king) else PROMOTES)
    tries: Bitboard = king_zone(position, side) & position.tables.goal[side]
    tries &= ~position.threatened & ~position.masks.occupied[side]
    return step_move(position.kings[side], lowest_square(tries)) if tries else NO_MOVE

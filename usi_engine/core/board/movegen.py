# cython: infer_types=True
"""List, count and test moves.

A *safe* move leaves the mover's king unattacked. Under the check rule these are the legal moves.
Without it they are the moves that do not lose the king at once, so the search needs no others.
Nothing slides, so there are no pins and no blocks: only a capture or a king's step ends a check.
"""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.usi_engine.core.board.attacks import (
    attackers_of,
    checking_squares,
    empty_squares,
    king_zone,
)
from cython.cimports.usi_engine.core.board.movegen import DRAWN, LOST, UNDECIDED, WON
from cython.cimports.usi_engine.core.board.position import make_move
from cython.cimports.usi_engine.core.board.types import (
    DROP,
    GOLD,
    MAX_MOVES,
    NO_SQUARE,
    PAWN,
    PROMOTES,
    Bitboard,
    Position,
    bit,
    drop_move,
    is_drop,
    origin_of,
    piece_of,
    step_move,
    target_of,
)
from cython.cimports.usi_engine.core.intrinsics import count_squares, load_shared, lowest_square


def race_result(position: cython.pointer[Position]) -> cython.int:
    """Whether a king's capture or a try has ended a game that has no check rule."""
    side = position.side
    own_king = position.kings[side]
    enemy_king = position.kings[side ^ 1]
    if own_king == NO_SQUARE:
        return LOST
    if enemy_king == NO_SQUARE:
        return WON
    own_try = bit(own_king) & position.tables.goal[side] & ~position.threatened
    if bit(enemy_king) & position.tables.goal[side ^ 1] and not attackers_of(
        position, side, enemy_king
    ):
        return DRAWN if own_try else LOST
    return WON if own_try else UNDECIDED


def evasion_targets(position: cython.pointer[Position]) -> Bitboard:
    """Where a piece other than the king can step to safely."""
    if not position.in_check:
        return position.tables.board & ~position.masks.occupied[position.side]
    checkers: Bitboard = attackers_of(position, position.side ^ 1, position.kings[position.side])
    return 0 if checkers & (checkers - 1) else checkers


def drop_targets(position: cython.pointer[Position], kind: cython.int) -> Bitboard:
    """Where `kind` may be dropped, checks on the mover aside."""
    side = position.side
    targets: Bitboard = empty_squares(position)
    if kind != PAWN or not position.tables.drop_limits:
        return targets
    targets &= position.tables.pawn_drops[side] & ~position.masks.pawn_files[side]
    mating = targets & checking_squares(position, piece_of(side, PAWN)) & ~position.guarded
    if mating:
        exits = king_zone(position, side ^ 1) & ~position.masks.occupied[side ^ 1]
        if not exits & ~position.covered:
            targets ^= mating
    return targets


def add_steps(
    position: cython.pointer[Position],
    origins: Bitboard,
    targets: Bitboard,
    moves: cython.p_int,
    count: cython.int,
) -> cython.int:
    """Append the steps from `origins` to `targets`, and return the new count."""
    while origins:
        origin = lowest_square(origins)
        origins &= origins - 1
        options = position.tables.options[position.pieces[origin]][origin]
        promoting: Bitboard = cython.cast(Bitboard, options >> 32) & targets
        while promoting:
            moves[count] = step_move(origin, lowest_square(promoting)) | PROMOTES
            count += 1
            promoting &= promoting - 1
        plain: Bitboard = cython.cast(Bitboard, options) & targets
        while plain:
            moves[count] = step_move(origin, lowest_square(plain))
            count += 1
            plain &= plain - 1
    return count


def add_safe_steps(
    position: cython.pointer[Position], targets: Bitboard, moves: cython.p_int, count: cython.int
) -> cython.int:
    own = position.masks.occupied[position.side]
    king = own & bit(position.kings[position.side])
    count = add_steps(position, own ^ king, targets & evasion_targets(position), moves, count)
    return add_steps(position, king, targets & ~own & ~position.threatened, moves, count)


def add_drops(
    position: cython.pointer[Position], targets: Bitboard, moves: cython.p_int, count: cython.int
) -> cython.int:
    kind: cython.int
    for kind in range(PAWN, GOLD + 1):
        if position.reserves[position.side][kind]:
            squares: Bitboard = drop_targets(position, kind) & targets
            while squares:
                moves[count] = drop_move(kind, lowest_square(squares))
                count += 1
                squares &= squares - 1
    return count


def legal_moves(position: cython.pointer[Position], moves: cython.p_int) -> cython.int:
    """Fill `moves` and return their count. A finished game has none; repetition is ignored."""
    board = position.tables.board
    if position.tables.check_rule:
        count = add_safe_steps(position, board, moves, 0)
        return count if position.in_check else add_drops(position, board, moves, count)
    if race_result(position) != UNDECIDED:
        return 0
    own = position.masks.occupied[position.side]
    return add_drops(position, board, moves, add_steps(position, own, ~own, moves, 0))


def count_legal_moves(position: cython.pointer[Position]) -> cython.int:
    """What `legal_moves` returns, without writing the moves down."""
    side = position.side
    origins: Bitboard = position.masks.occupied[side]
    targets: uint64_t = position.tables.board & ~origins
    count: cython.int = 0
    if position.tables.check_rule:
        count = count_squares(king_zone(position, side) & ~origins & ~position.threatened)
        origins &= ~bit(position.kings[side])
        targets = evasion_targets(position)
    elif race_result(position) != UNDECIDED:
        return 0
    targets |= targets << 32
    while origins:
        origin = lowest_square(origins)
        origins &= origins - 1
        options = position.tables.options[position.pieces[origin]][origin]
        count += count_squares(options & targets)
    if position.in_check and position.tables.check_rule:
        return count
    kind: cython.int
    for kind in range(PAWN, GOLD + 1):
        if position.reserves[side][kind]:
            count += count_squares(drop_targets(position, kind))
    return count


def is_safe_move(position: cython.pointer[Position], move: cython.int) -> cython.bint:
    """Whether a move that was generated in some other position is legal and safe in this one."""
    side = position.side
    origin = origin_of(move)
    target = bit(target_of(move))
    if is_drop(move):
        if position.in_check or not position.reserves[side][origin - DROP]:
            return False
        return (drop_targets(position, origin - DROP) & target) != 0
    own = position.masks.occupied[side]
    options: uint64_t = position.tables.options[position.pieces[origin]][origin]
    if not own & bit(origin) or not (options >> 32 if move & PROMOTES else options) & target:
        return False
    if origin == position.kings[side]:
        return not target & (own | position.threatened)
    return (target & evasion_targets(position)) != 0


def count_leaves(
    position: cython.pointer[Position], depth: cython.int, stop: cython.pointer[uint64_t]
) -> uint64_t:
    """Perft: how many lines of exactly `depth` plies there are. It gives up once `stop` is set."""
    if depth <= 1:
        return count_legal_moves(position) if depth == 1 else 1
    if load_shared(stop):
        return 0
    moves = cython.declare(cython.int[MAX_MOVES])
    child = cython.declare(Position)
    leaves: uint64_t = 0
    index: cython.int
    for index in range(legal_moves(position, moves)):
        make_move(position, moves[index], cython.address(child))
        if depth == 2:
            leaves += count_legal_moves(cython.address(child))
        else:
            leaves += count_leaves(cython.address(child), depth - 1, stop)
    return leaves

# cython: infer_types=True
"""Give the search its safe moves one at a time, best first, listing each kind only when needed."""

import cython
from cython.cimports.libc.stdint import int32_t
from cython.cimports.usi_engine.core.board.attacks import (
    attackers_of,
    checking_squares,
    empty_squares,
    gives_check,
    king_zone,
)
from cython.cimports.usi_engine.core.board.exchange import exchange_reaches, exchange_value
from cython.cimports.usi_engine.core.board.movegen import (
    drop_targets,
    evasion_targets,
    is_safe_move,
)
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    KING,
    NO_MOVE,
    PAWN,
    PROMOTED,
    PROMOTES,
    Bitboard,
    bit,
    captured_piece,
    drop_move,
    is_drop,
    origin_of,
    piece_of,
    step_move,
)
from cython.cimports.usi_engine.core.intrinsics import lowest_square
from cython.cimports.usi_engine.core.network.evaluation import rate_moves
from cython.cimports.usi_engine.core.network.weights import DENSE_ONE, POLICY_GAIN
from cython.cimports.usi_engine.core.search.history import (
    action_of,
    capture_entry,
    first_action,
    quiet_history,
)
from cython.cimports.usi_engine.core.search.picker import (
    ALL_QUIETS,
    BAD_CAPTURES,
    CHECKS_ONLY,
    GOOD_CAPTURES,
    KILLER,
    LIST_CAPTURES,
    LIST_QUIETS,
    MAX_SURPRISE,
    NO_QUIETS,
    PROMOTION_BONUS,
    QUIETS,
    TABLE_MOVE,
    UNLIKELY_QUIETS,
    UNRATED,
    Picker,
    ranked,
)
from cython.cimports.usi_engine.core.search.state import Frame, State


def start_picking(
    picker: cython.pointer[Picker],
    frame: cython.pointer[Frame],
    table_move: cython.int,
    wanted: cython.int,
) -> cython.void:
    """With NO_QUIETS, losing captures are left out too.

    The policy orders the quiet moves if the caller then sets `surprise_limit`.
    """
    position = cython.address(frame.position)
    usable: cython.bint = (
        table_move != NO_MOVE
        and (wanted == ALL_QUIETS or captured_piece(position, table_move) != 0)
        and is_safe_move(position, table_move)
    )
    picker.table_move = table_move if usable else NO_MOVE
    picker.stage = TABLE_MOVE if usable else LIST_CAPTURES
    picker.killer = NO_MOVE
    picker.wanted = wanted
    picker.history = picker.quiet_count = 0
    picker.surprise = picker.surprise_limit = UNRATED
    picker.is_rated = picker.is_desperate = False


def take_best(picker: cython.pointer[Picker]) -> cython.int:
    moves: cython.p_int = picker.moves
    best = moves[picker.next]
    picker.next += 1
    index: cython.int
    for index in range(picker.next, picker.end):
        other = moves[index]
        moves[index] = min(other, best)
        best = max(other, best)
    return best


def list_captures(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.void:
    position = cython.address(frame.position)
    side = position.side
    king = bit(position.kings[side])
    victims: Bitboard = position.masks.occupied[side ^ 1] & frame.position.covered
    open_to_all = evasion_targets(position)
    count: cython.int = 0
    while victims:
        target = lowest_square(victims)
        victims &= victims - 1
        origins: Bitboard = attackers_of(position, side, target)
        origins &= ~king if position.threatened & bit(target) else origins
        origins &= origins if open_to_all & bit(target) else king
        while origins:
            origin = lowest_square(origins)
            origins &= origins - 1
            piece = position.pieces[origin]
            options = position.tables.placements[piece][origin].useful_options >> target
            move = step_move(origin, target)
            score = 32 * exchange_value(position.pieces[target]) - 4 * min(
                exchange_value(piece), 400
            )
            if options >> 32 & 1:
                history = capture_entry(state, position, move | PROMOTES)[0]
                picker.moves[count] = ranked(move | PROMOTES, 0, score + PROMOTION_BONUS + history)
                count += 1
            if options & 1:
                picker.moves[count] = ranked(
                    move, 0, score + capture_entry(state, position, move)[0]
                )
                count += 1
    picker.next = picker.bad_captures = 0
    picker.end = count


def add_quiets(
    picker: cython.pointer[Picker],
    frame: cython.pointer[Frame],
    piece: cython.int,
    base: cython.int,
    targets: Bitboard,
) -> cython.void:
    """List the moves that bring `piece` to `targets`; `base` is such a move without its target."""
    if picker.wanted == CHECKS_ONLY:
        targets &= checking_squares(cython.address(frame.position), piece)
    base |= first_action(piece, is_drop(base)) << 12
    count = picker.quiet_count
    while targets:
        picker.quiets[count] = base + lowest_square(targets) * (1 + (1 << 12))
        targets &= targets - 1
        count += 1
    picker.quiet_count = count


def list_quiets(picker: cython.pointer[Picker], frame: cython.pointer[Frame]) -> cython.void:
    position = cython.address(frame.position)
    side = position.side
    king = position.kings[side]
    targets = empty_squares(position)
    escapes = targets & king_zone(position, side) & ~position.threatened
    add_quiets(picker, frame, piece_of(side, KING), step_move(king, 0), escapes)
    if position.in_check:
        return
    origins: Bitboard = position.masks.occupied[side] & ~bit(king)
    if picker.wanted == CHECKS_ONLY:
        targets &= king_zone(position, side ^ 1)
    while origins:
        origin = lowest_square(origins)
        origins &= origins - 1
        piece: cython.int = position.pieces[origin]
        options = position.tables.placements[piece][origin].useful_options
        base = step_move(origin, 0)
        if options >> 32 & targets:
            add_quiets(picker, frame, piece + PROMOTED, base | PROMOTES, options >> 32 & targets)
        add_quiets(picker, frame, piece, base, options & targets)
    kind: cython.int
    for kind in range(PAWN, GOLD + 1):
        if position.reserves[side][kind]:
            drops = drop_targets(position, kind)
            add_quiets(picker, frame, piece_of(side, kind), drop_move(kind, 0), drops)


def drop_unlikely(
    picker: cython.pointer[Picker],
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    moves: cython.p_int,
) -> cython.int:
    """Write the quiet moves that the policy likes to `moves`, with their surprise on top."""
    surprises: cython.pointer[int32_t] = picker.surprises
    total: cython.size_t = picker.quiet_count
    rate_moves(cython.address(state.evaluator), frame.accumulator, picker.quiets, total, surprises)
    best: int32_t = surprises[0]
    index: cython.size_t
    for index in range(total):
        best = max(best, surprises[index])
    count: cython.int = 0
    for index in range(total):
        behind: cython.uint = best - surprises[index]
        surprise: cython.int = min(behind // (DENSE_ONE // (8 * POLICY_GAIN)), MAX_SURPRISE)
        surprises[index] = surprise
        moves[count] = surprise << 22 | picker.quiets[index]
        count += surprise <= picker.surprise_limit
    return count


def rank_quiets(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.void:
    position = cython.address(frame.position)
    picker.next = picker.bad_captures
    moves: cython.p_int = picker.moves + picker.next
    listed: cython.p_int = picker.quiets
    count = picker.quiet_count
    picker.is_rated = picker.surprise_limit != UNRATED and picker.wanted == ALL_QUIETS and count > 1
    check_bonus = state.parameters.check_order_bonus
    if picker.is_rated:
        count = drop_unlikely(picker, state, frame, moves)
        listed = moves
        check_bonus = 0
    index: cython.int
    for index in range(count):
        move = listed[index] & 4095
        surprise = listed[index] >> 22
        score: cython.int = quiet_history(state, frame, origin_of(move), listed[index] >> 12 & 1023)
        score -= surprise * state.parameters.policy_weight
        if check_bonus:
            score += check_bonus * gives_check(position, move)
        moves[index] = ranked(move, surprise, score)
    picker.end = picker.next + count


def want_only_checks(picker: cython.pointer[Picker], frame: cython.pointer[Frame]) -> cython.void:
    if picker.wanted == ALL_QUIETS and picker.stage == QUIETS:
        kept: cython.int = picker.next
        index: cython.int
        for index in range(picker.next, picker.end):
            picker.moves[kept] = picker.moves[index]
            kept += gives_check(cython.address(frame.position), picker.moves[index] & 4095)
        picker.end = kept
    picker.wanted = CHECKS_ONLY


def next_move(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.int:
    """The next move, or NO_MOVE when there are no more."""
    position = cython.address(frame.position)
    if picker.stage == TABLE_MOVE:
        picker.stage = LIST_CAPTURES
        return picker.table_move
    if picker.stage == LIST_CAPTURES:
        list_captures(picker, state, frame)
        picker.stage = GOOD_CAPTURES
    if picker.stage == GOOD_CAPTURES:
        while picker.next < picker.end:
            move = take_best(picker) & 4095
            if move == picker.table_move:
                continue
            if exchange_reaches(position, move, 0):
                picker.history = capture_entry(state, position, move)[0]
                return move
            picker.moves[picker.bad_captures] = move
            picker.bad_captures += 1
        if picker.wanted == NO_QUIETS:
            return NO_MOVE
        picker.stage = KILLER
    if picker.stage == KILLER:
        picker.stage = LIST_QUIETS
        move = frame.killer
        if (
            move != NO_MOVE
            and move != picker.table_move
            and picker.wanted == ALL_QUIETS
            and not captured_piece(position, move)
            and is_safe_move(position, move)
        ):
            picker.killer = move
            picker.history = quiet_history(state, frame, origin_of(move), action_of(position, move))
            return move
    if picker.stage == LIST_QUIETS:
        list_quiets(picker, frame)
        rank_quiets(picker, state, frame)
        picker.stage = QUIETS
    if picker.stage == QUIETS:
        while picker.next < picker.end:
            best = take_best(picker)
            move = best & 4095
            if move != picker.table_move and move != picker.killer:
                surprise = best >> 12 & MAX_SURPRISE
                picker.history = (best >> 19) * 16 + surprise * state.parameters.policy_weight
                picker.surprise = surprise if picker.is_rated else UNRATED
                return move
        picker.stage = BAD_CAPTURES
        picker.surprise = UNRATED
        picker.next = 0
    if picker.stage == BAD_CAPTURES:
        if picker.next < picker.bad_captures:
            move = picker.moves[picker.next]
            picker.next += 1
            picker.history = capture_entry(state, position, move)[0]
            return move
        picker.stage = UNLIKELY_QUIETS
        picker.next = picker.history = 0
    while picker.is_desperate and picker.is_rated and picker.next < picker.quiet_count:
        move = picker.quiets[picker.next] & 4095
        picker.surprise = picker.surprises[picker.next]
        picker.next += 1
        is_new: cython.bint = move != picker.table_move and move != picker.killer
        if is_new and picker.surprise > picker.surprise_limit:
            return move
    return NO_MOVE

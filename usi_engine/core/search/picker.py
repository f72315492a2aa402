# cython: infer_types=True
"""Give the search its safe moves one at a time, best first, listing each kind only when needed."""

import cython
from cython.cimports.libc.stdint import int32_t, uint32_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board.attacks import (
    attackers_of,
    checking_squares,
    empty_squares,
    king_zone,
)
from cython.cimports.usi_engine.core.board.exchange import exchange_reaches, exchange_value
from cython.cimports.usi_engine.core.board.movegen import (
    drop_targets,
    evasion_targets,
    is_safe_move,
)
from cython.cimports.usi_engine.core.board.position import key_after_quiet
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    KING,
    MAX_MOVES,
    NO_MOVE,
    PAWN,
    PROMOTED,
    PROMOTES,
    Bitboard,
    Position,
    bit,
    captured_piece,
    drop_move,
    is_drop,
    origin_of,
    piece_of,
    step_move,
)
from cython.cimports.usi_engine.core.intrinsics import lowest_square, prefetch
from cython.cimports.usi_engine.core.network.evaluation import rate_moves
from cython.cimports.usi_engine.core.search.history import (
    SIDE_ACTIONS,
    capture_entry,
    first_action,
    history_of,
    quiet_history,
    quiet_rows,
)
from cython.cimports.usi_engine.core.search.picker import (
    ALL_QUIETS,
    BAD_CAPTURES,
    CHECKS,
    CHECKS_ONLY,
    GOOD_CAPTURES,
    KEY_PADDING,
    KILLER,
    LIST_CAPTURES,
    LIST_QUIETS,
    MAX_SURPRISE,
    MIDDLE_SCORE,
    NO_QUIETS,
    PROMOTION_BONUS,
    QUIETS,
    SCORE_STEP_BITS,
    STEP_SPAN,
    SURPRISE_SHIFT,
    TABLE_MOVE,
    TOP_SHIFT,
    UNLIKELY_QUIETS,
    UNRATED,
    Picker,
    append_moves,
    keep_flagged,
    keep_likely,
    largest_below,
)
from cython.cimports.usi_engine.core.search.scores import clamp
from cython.cimports.usi_engine.core.search.state import Frame, State
from cython.cimports.usi_engine.core.search.transposition import bucket_of, family_of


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
    picker.is_rated = picker.is_desperate = picker.fetches_ahead = False


def take_best(picker: cython.pointer[Picker]) -> cython.int:
    moves: cython.p_int = picker.captures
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
    king = position.kings[side]
    victims: Bitboard = position.masks.occupied[side ^ 1] & frame.position.covered
    open_to_all = evasion_targets(position)
    count: cython.int = 0
    while victims:
        target = lowest_square(victims)
        victims &= victims - 1
        origins: Bitboard = attackers_of(position, side, target)
        origins &= ~((position.threatened >> target & 1) << king)
        origins &= -(open_to_all >> target & 1) | bit(king)
        while origins:
            origin = lowest_square(origins)
            origins &= origins - 1
            piece = position.pieces[origin]
            options = position.tables.useful_options[piece][origin] >> target
            move = step_move(origin, target)
            score = 32 * exchange_value(position.pieces[target]) - 4 * min(
                exchange_value(piece), 400
            )
            if options >> 32 & 1:
                history = capture_entry(state, position, move | PROMOTES)[0]
                picker.captures[count] = (score + history + PROMOTION_BONUS) * 4096 + (
                    move | PROMOTES
                )
                count += 1
            if options & 1:
                history = capture_entry(state, position, move)[0]
                picker.captures[count] = (score + history) * 4096 + move
                count += 1
    picker.next = picker.bad_captures = 0
    picker.end = count


def add_quiets(
    moves: cython.p_int,
    position: cython.pointer[Position],
    piece: cython.int,
    base: cython.int,
    targets: Bitboard,
    unchecking: Bitboard,
) -> cython.p_int:
    """List the moves that bring `piece` to `targets`; `base` is such a move without its target."""
    checks = checking_squares(position, piece)
    targets &= checks | unchecking
    if is_drop(base):
        return append_moves(
            moves, base | first_action(piece, True) << TOP_SHIFT, targets, checks, 32
        )
    return append_moves(
        moves, base | first_action(piece, False) << TOP_SHIFT, targets, checks, STEP_SPAN
    )


def list_quiets(picker: cython.pointer[Picker], frame: cython.pointer[Frame]) -> cython.void:
    position = cython.address(frame.position)
    side = position.side
    king = position.kings[side]
    targets = empty_squares(position)
    unchecking: Bitboard = 0 if picker.wanted == CHECKS_ONLY else targets
    escapes = targets & king_zone(position, side) & ~position.threatened
    moves = add_quiets(
        picker.quiets, position, piece_of(side, KING), step_move(king, 0), escapes, unchecking
    )
    origins: Bitboard = position.masks.occupied[side] & ~bit(king)
    kind: cython.int
    if not position.in_check:
        while origins:
            origin = lowest_square(origins)
            origins &= origins - 1
            piece: cython.int = position.pieces[origin]
            options = position.tables.useful_options[piece][origin]
            base = step_move(origin, 0)
            if options >> 32 & targets:
                moves = add_quiets(
                    moves,
                    position,
                    piece + PROMOTED,
                    base | PROMOTES,
                    options >> 32 & targets,
                    unchecking,
                )
            moves = add_quiets(moves, position, piece, base, options & targets, unchecking)
        for kind in range(PAWN, GOLD + 1):
            if position.reserves[side][kind]:
                drops = drop_targets(position, kind)
                moves = add_quiets(
                    moves, position, piece_of(side, kind), drop_move(kind, 0), drops, unchecking
                )
    picker.quiet_count = moves - picker.quiets


def rank_quiets(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.void:
    listed = cython.cast(cython.pointer[uint32_t], picker.quiets)
    count: cython.size_t = picker.quiet_count
    logits = cython.declare(int32_t[MAX_MOVES])
    rows = quiet_rows(state, frame)
    index: cython.size_t
    picker.is_rated = picker.surprise_limit != UNRATED and picker.wanted == ALL_QUIETS and count > 1
    # The policy knows what checks are worth, and without it no move has a surprise.
    shift: cython.int = SURPRISE_SHIFT - 1
    weight = state.parameters.check_order_bonus
    if picker.is_rated:
        # These rows are seldom in the cache, and have time to arrive while the policy works.
        first: cython.size_t = first_action(piece_of(frame.position.side, PAWN), False)
        for index in range(first, first + SIDE_ACTIONS, 32):
            prefetch(rows.after_last + index)
            prefetch(rows.after_own + index)
        rate_moves(cython.address(state.evaluator), frame.accumulator, picker.quiets, count, logits)
        count = keep_likely(picker.quiets, logits, count, picker.surprise_limit, picker.keys)
        listed = picker.keys
        shift = SURPRISE_SHIFT
        weight = -state.parameters.policy_weight
    for index in range(count):
        move = listed[index]
        score = quiet_history(cython.address(rows), origin_of(move), move >> TOP_SHIFT)
        move &= (1 << TOP_SHIFT) - 1
        score += weight * cython.cast(cython.int, move >> shift)
        score = clamp(score >> SCORE_STEP_BITS, -MIDDLE_SCORE, MIDDLE_SCORE - 1)
        picker.keys[index] = cython.cast(uint32_t, score + MIDDLE_SCORE) << TOP_SHIFT | move
    memset(picker.keys + count, 0, KEY_PADDING * cython.sizeof(uint32_t))
    picker.key_count = count
    picker.last_key = 0
    picker.next_key = largest_below(picker.keys, count, 0)
    if picker.fetches_ahead:
        picker.family = family_of(cython.address(frame.position), frame.position.side ^ 1)


def want_only_checks(picker: cython.pointer[Picker]) -> cython.void:
    if picker.stage == QUIETS:
        keep_flagged(picker.keys, picker.key_count, CHECKS)
        picker.next_key = largest_below(picker.keys, picker.key_count, picker.last_key)
    picker.wanted = CHECKS_ONLY


def next_move(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.int:
    """The next move, or NO_MOVE when there are no more."""
    position = cython.address(frame.position)
    move: cython.int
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
                return move
            picker.captures[picker.bad_captures] = move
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
            picker.history = history_of(state, frame, move)
            return move
    if picker.stage == LIST_QUIETS:
        list_quiets(picker, frame)
        rank_quiets(picker, state, frame)
        picker.stage = QUIETS
    if picker.stage == QUIETS:
        while True:
            key = picker.last_key = picker.next_key
            move = key & 4095
            if move == NO_MOVE:
                break
            picker.next_key = largest_below(picker.keys, picker.key_count, key)
            if picker.fetches_ahead:
                key_ahead = key_after_quiet(position, picker.next_key & 4095)
                prefetch(bucket_of(state.transpositions, key_ahead, picker.family))
            if move != picker.table_move and move != picker.killer:
                surprise: cython.int = key >> SURPRISE_SHIFT & MAX_SURPRISE
                score: cython.int = cython.cast(cython.int, key >> TOP_SHIFT) - MIDDLE_SCORE
                picker.history = score * (1 << SCORE_STEP_BITS)
                picker.history += surprise * state.parameters.policy_weight
                picker.surprise = surprise if picker.is_rated else UNRATED
                return move
        picker.stage = BAD_CAPTURES
        picker.surprise = UNRATED
        picker.next = 0
    if picker.stage == BAD_CAPTURES:
        if picker.next < picker.bad_captures:
            move = picker.captures[picker.next]
            picker.next += 1
            return move
        picker.stage = UNLIKELY_QUIETS
        picker.next = picker.history = 0
    while picker.is_desperate and picker.is_rated and picker.next < picker.quiet_count:
        move = picker.quiets[picker.next] & 4095
        picker.surprise = picker.quiets[picker.next] >> SURPRISE_SHIFT & MAX_SURPRISE
        picker.next += 1
        is_new: cython.bint = move != picker.table_move and move != picker.killer
        if is_new and picker.surprise > picker.surprise_limit:
            return move
    return NO_MOVE

# cython: infer_types=True
"""Give the search its safe moves one at a time, best first, listing each kind only when needed."""

import cython
from cython.cimports.usi_engine.core.board.attacks import (
    attackers_of,
    checking_squares,
    empty_squares,
    gives_check,
    king_zone,
)
from cython.cimports.usi_engine.core.board.movegen import (
    drop_targets,
    evasion_targets,
    is_safe_move,
)
from cython.cimports.usi_engine.core.board.tactics import exchange_reaches, exchange_value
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
    NO_QUIETS,
    PROMOTION_BONUS,
    QUIETS,
    TABLE_MOVE,
    Picker,
)
from cython.cimports.usi_engine.core.search.state import Frame, State


def start_picking(
    picker: cython.pointer[Picker],
    frame: cython.pointer[Frame],
    table_move: cython.int,
    wanted: cython.int,
) -> cython.void:
    """With NO_QUIETS, losing captures are left out too."""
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
    picker.history = 0


def take_best(picker: cython.pointer[Picker]) -> cython.int:
    moves: cython.p_int = picker.moves
    best = moves[picker.next]
    picker.next += 1
    index: cython.int
    for index in range(picker.next, picker.end):
        other = moves[index]
        moves[index] = min(other, best)
        best = max(other, best)
    picker.history = best >> 12
    return best & 4095


def list_captures(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.void:
    position = cython.address(frame.position)
    side = position.side
    king = bit(position.kings[side])
    victims: Bitboard = position.masks.occupied[side ^ 1] & frame.covered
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
                picker.moves[count] = (score + PROMOTION_BONUS + history) * 4096 + (move | PROMOTES)
                count += 1
            if options & 1:
                picker.moves[count] = (
                    score + capture_entry(state, position, move)[0]
                ) * 4096 + move
                count += 1
    picker.next = picker.bad_captures = 0
    picker.end = count


def add_quiets(
    picker: cython.pointer[Picker],
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    piece: cython.int,
    base: cython.int,
    targets: Bitboard,
) -> cython.void:
    """List the moves that bring `piece` to `targets`; `base` is such a move without its target."""
    checks = checking_squares(cython.address(frame.position), piece)
    if picker.wanted == CHECKS_ONLY:
        targets &= checks
    origin = origin_of(base)
    action = first_action(piece, is_drop(base))
    count = picker.end
    while targets:
        target = lowest_square(targets)
        targets &= targets - 1
        score: cython.int = quiet_history(state, frame, origin, action + target)
        score += state.parameters.check_order_bonus * (checks >> target & 1)
        picker.moves[count] = score * 4096 + base + target
        count += 1
    picker.end = count


def list_quiets(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.void:
    position = cython.address(frame.position)
    side = position.side
    picker.next = picker.end = picker.bad_captures
    king = position.kings[side]
    targets = empty_squares(position)
    escapes = targets & king_zone(position, side) & ~position.threatened
    add_quiets(picker, state, frame, piece_of(side, KING), step_move(king, 0), escapes)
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
            add_quiets(
                picker, state, frame, piece + PROMOTED, base | PROMOTES, options >> 32 & targets
            )
        if options & targets:
            add_quiets(picker, state, frame, piece, base, options & targets)
    kind: cython.int
    for kind in range(PAWN, GOLD + 1):
        if position.reserves[side][kind]:
            drops = drop_targets(position, kind)
            add_quiets(picker, state, frame, piece_of(side, kind), drop_move(kind, 0), drops)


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
            move = take_best(picker)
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
        list_quiets(picker, state, frame)
        picker.stage = QUIETS
    if picker.stage == QUIETS:
        while picker.next < picker.end:
            move = take_best(picker)
            if move != picker.table_move and move != picker.killer:
                return move
        picker.stage = BAD_CAPTURES
        picker.next = 0
    if picker.next == picker.bad_captures:
        return NO_MOVE
    move = picker.moves[picker.next]
    picker.next += 1
    picker.history = capture_entry(state, position, move)[0]
    return move

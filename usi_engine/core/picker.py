# cython: infer_types=True
"""Give the search its safe moves one at a time, best first, listing each kind only when needed."""

import cython
from cython.cimports.usi_engine.core.attacks import empty_squares, gives_check, king_zone
from cython.cimports.usi_engine.core.history import capture_entry, score_quiets
from cython.cimports.usi_engine.core.movegen import add_drops, add_safe_steps, is_safe_move
from cython.cimports.usi_engine.core.picker import (
    ALL_QUIETS,
    BAD_CAPTURES,
    CHECKS_ONLY,
    GOOD_CAPTURES,
    KILLER,
    LIST_CAPTURES,
    LIST_QUIETS,
    NO_QUIETS,
    QUIETS,
    TABLE_MOVE,
    Picker,
)
from cython.cimports.usi_engine.core.state import Frame, State
from cython.cimports.usi_engine.core.tactics import exchange_reaches, exchange_value, material_gain
from cython.cimports.usi_engine.core.types import (
    DROP,
    NO_MOVE,
    PAWN,
    PROMOTES,
    Position,
    captured_piece,
    moving_piece,
    origin_of,
    target_of,
)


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


def is_pointless(position: cython.pointer[Position], move: cython.int) -> cython.bint:
    """A pawn that declines promotion gives up steps and gains none."""
    if move & (PROMOTES | DROP << 5) or position.pieces[origin_of(move)] & 7 != PAWN:
        return False
    placement = cython.address(
        position.tables.placements[moving_piece(position, move)][origin_of(move)]
    )
    return placement.options >> (32 + target_of(move)) & 1


def take_best(picker: cython.pointer[Picker]) -> cython.int:
    # Each score carries its move in its low bits, so a plain maximum finds both.
    scores: cython.p_int = picker.scores
    first = picker.next
    best = scores[first]
    index: cython.int
    for index in range(first + 1, picker.end):
        score = scores[index]
        scores[index] = min(score, best)
        best = max(score, best)
    picker.next = first + 1
    picker.history = best >> 12
    return best & 4095


def keep_wanted(picker: cython.pointer[Picker], position: cython.pointer[Position]) -> cython.void:
    """Of the moves just listed, drop those already given and those not worth a search."""
    kept: cython.int = picker.next
    index: cython.int
    for index in range(picker.next, picker.end):
        move = picker.moves[index]
        picker.moves[kept] = move
        kept += (
            (move != picker.table_move)
            & (move != picker.killer)
            & (not is_pointless(position, move))
        )
    picker.end = kept


def list_captures(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.void:
    position = cython.address(frame.position)
    picker.next = picker.bad_captures = 0
    picker.end = add_safe_steps(
        position, position.masks.occupied[position.side ^ 1], picker.moves, 0
    )
    keep_wanted(picker, position)
    index: cython.int
    for index in range(picker.end):
        move = picker.moves[index]
        score = 32 * material_gain(position, move) + capture_entry(state, position, move)[0]
        score -= min(exchange_value(moving_piece(position, move)), 400) * 4
        picker.scores[index] = score * 4096 + move


def list_quiets(
    picker: cython.pointer[Picker], state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.void:
    position = cython.address(frame.position)
    targets = empty_squares(position)
    if picker.wanted == CHECKS_ONLY:
        targets &= king_zone(position, position.side ^ 1)
    first = picker.next = picker.bad_captures
    picker.end = add_safe_steps(position, targets, picker.moves, first)
    if not position.in_check:
        picker.end = add_drops(position, targets, picker.moves, picker.end)
    keep_wanted(picker, position)
    score_quiets(state, frame, picker.moves + first, picker.scores + first, picker.end - first)
    check_bonus = state.parameters.check_order_bonus
    index: cython.int
    for index in range(first, picker.end):
        move = picker.moves[index]
        score = picker.scores[index] + check_bonus * gives_check(position, move)
        picker.scores[index] = score * 4096 + move


def want_only_checks(
    picker: cython.pointer[Picker], position: cython.pointer[Position]
) -> cython.void:
    if picker.wanted == ALL_QUIETS and picker.stage == QUIETS:
        kept: cython.int = picker.next
        index: cython.int
        for index in range(picker.next, picker.end):
            picker.scores[kept] = picker.scores[index]
            kept += gives_check(position, picker.scores[index] & 4095)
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
            and not captured_piece(position, move)
            and is_safe_move(position, move)
        ):
            picker.killer = move
            score_quiets(state, frame, cython.address(move), cython.address(picker.history), 1)
            return move
    if picker.stage == LIST_QUIETS:
        list_quiets(picker, state, frame)
        picker.stage = QUIETS
    if picker.stage == QUIETS:
        if picker.next < picker.end:
            return take_best(picker)
        picker.stage = BAD_CAPTURES
        picker.next = 0
    if picker.next == picker.bad_captures:
        return NO_MOVE
    move = picker.moves[picker.next]
    picker.next += 1
    picker.history = capture_entry(state, position, move)[0]
    return move

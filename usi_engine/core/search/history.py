# cython: infer_types=True
"""What the search learns as it goes: which moves cut off, and where the evaluation errs."""

import cython
from cython.cimports.libc.stdint import int16_t, uint64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.usi_engine.core.board.types import (
    Position,
    captured_piece,
    origin_of,
    target_of,
)
from cython.cimports.usi_engine.core.search.history import (
    HISTORY_RANGE,
    action_of,
    capture_entry,
    quiet_entry,
    quiet_rows,
)
from cython.cimports.usi_engine.core.search.scores import clamp
from cython.cimports.usi_engine.core.search.state import Frame, State


def nudge(entry: cython.pointer[int16_t], change: cython.int) -> cython.void:
    """Move an entry by `change`, less so as it nears the end of its range."""
    entry[0] += change - entry[0] * max(change, -change) // HISTORY_RANGE


def update_move(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    move: cython.int,
    change: cython.int,
) -> cython.void:
    position = cython.address(frame.position)
    if captured_piece(position, move):
        nudge(capture_entry(state, position, move), change)
        return
    rows = quiet_rows(state, frame)
    action = action_of(position, move)
    nudge(quiet_entry(cython.address(rows), origin_of(move), target_of(move)), change)
    nudge(rows.by_enemy_king + action, change)
    nudge(rows.after_last + action, change)
    nudge(rows.after_own + action, change)


def reward_cutoff(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    depth: cython.int,
    best_move: cython.int,
    tried: cython.p_int,
    count: cython.int,
) -> cython.void:
    """Raise the move that cut off, and lower those `tried` before it in vain."""
    position = cython.address(frame.position)
    parameters = cython.address(state.parameters)
    bonus = min(parameters.history_bonus * depth, parameters.history_limit)
    penalty = min(parameters.history_penalty * depth, parameters.history_limit)
    quiet = not captured_piece(position, best_move)
    if quiet:
        frame.killer = best_move
    update_move(state, frame, best_move, bonus)
    index: cython.int
    for index in range(count):
        if quiet or captured_piece(position, tried[index]):
            update_move(state, frame, tried[index], -penalty)


def reward_refutation(
    state: cython.pointer[State], frame: cython.pointer[Frame], depth: cython.int
) -> cython.void:
    """Raise the quiet move that led here, as nothing was found against it."""
    parent = frame - 1
    parameters = cython.address(state.parameters)
    if parent.move and not captured_piece(cython.address(parent.position), parent.move):
        bonus = min(parameters.refuted_bonus * depth, parameters.history_limit)
        update_move(state, parent, parent.move, bonus)


def reserves_index(position: cython.pointer[Position]) -> cython.int:
    packed: uint64_t = 0
    memcpy(cython.address(packed), position.reserves, 8)
    return packed * cython.cast(uint64_t, 0x9E3779B97F4A7C15) >> 52


def exchange_index(frame: cython.pointer[Frame]) -> cython.int:
    actions: uint64_t = (frame - 1).action << 10 | (frame - 2).action
    return actions * cython.cast(uint64_t, 0x9E3779B97F4A7C15) >> 52


def correction_of(state: cython.pointer[State], frame: cython.pointer[Frame]) -> cython.int:
    """How far searches have ended above the evaluation in positions like this one."""
    position = cython.address(frame.position)
    histories = cython.address(state.histories)
    total: cython.int = histories.action_correction[(frame - 1).action]
    total += histories.exchange_correction[exchange_index(frame)]
    total += histories.king_correction[position.side][position.kings[0]][position.kings[1]]
    total += histories.reserve_correction[position.side][reserves_index(position)]
    return total * state.parameters.correction_weight // HISTORY_RANGE


def learn_correction(
    state: cython.pointer[State], frame: cython.pointer[Frame], depth: cython.int, error: cython.int
) -> cython.void:
    position = cython.address(frame.position)
    histories = cython.address(state.histories)
    change = clamp(error * depth, -HISTORY_RANGE // 8, HISTORY_RANGE // 8)
    nudge(histories.action_correction + (frame - 1).action, change)
    nudge(histories.exchange_correction + exchange_index(frame), change)
    nudge(histories.king_correction[position.side][position.kings[0]] + position.kings[1], change)
    nudge(histories.reserve_correction[position.side] + reserves_index(position), change)

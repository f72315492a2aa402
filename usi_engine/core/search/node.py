# cython: infer_types=True
"""What every node of the search does: step into it, see whether it is settled, evaluate it."""

import cython
from cython.cimports.libc.stdint import int16_t
from cython.cimports.libc.string import memcpy
from cython.cimports.usi_engine.core.board.attacks import attacks_by
from cython.cimports.usi_engine.core.board.movegen import (
    DRAWN,
    UNDECIDED,
    WON,
    count_legal_moves,
    race_result,
)
from cython.cimports.usi_engine.core.board.position import make_move, pass_turn
from cython.cimports.usi_engine.core.board.tactics import mating_move, winning_king_move
from cython.cimports.usi_engine.core.board.types import NO_MOVE
from cython.cimports.usi_engine.core.intrinsics import prefetch
from cython.cimports.usi_engine.core.network.evaluation import evaluate
from cython.cimports.usi_engine.core.search.history import NO_ACTION, action_of, correction_of
from cython.cimports.usi_engine.core.search.node import POLL_INTERVAL
from cython.cimports.usi_engine.core.search.repetition import repetition_score
from cython.cimports.usi_engine.core.search.state import (
    MATE,
    MAX_EVALUATION,
    MAX_PLY,
    NO_SCORE,
    Frame,
    State,
    clamp,
    root_frame,
    says_stop,
)
from cython.cimports.usi_engine.core.search.transposition import bucket_of


def set_root(state: cython.pointer[State]) -> cython.void:
    """Prepare the frames, once the root's position and the weights are in place."""
    root = root_frame(state)
    (root - 1).evaluation = (root - 2).evaluation = NO_SCORE
    root.covered = attacks_by(cython.address(root.position), root.position.side)
    root.summed[0] = root.summed[1] = False
    ply: cython.int
    for ply in range(MAX_PLY + 2):
        frame = root + ply
        frame.ply = ply
        frame.killer = NO_MOVE
        frame.sums[0] = state.sums + 2 * ply * state.weights.width
        frame.sums[1] = frame.sums[0] + state.weights.width


def descend(
    state: cython.pointer[State], frame: cython.pointer[Frame], move: cython.int
) -> cython.pointer[Frame]:
    """Play `move`, or pass for NO_MOVE, and return the next frame."""
    position = cython.address(frame.position)
    child = frame + 1
    frame.move = move
    if move == NO_MOVE:
        frame.action = NO_ACTION
        pass_turn(position, cython.address(child.position))
        child.unbroken_plies = 0
    else:
        frame.action = action_of(position, move)
        make_move(position, move, cython.address(child.position))
        child.unbroken_plies = frame.unbroken_plies + 1
    prefetch(bucket_of(state.table, child.position.key))
    child.covered = attacks_by(cython.address(child.position), child.position.side)
    child.summed[0] = child.summed[1] = False
    child.double_extensions = frame.double_extensions
    state.nodes += 1
    if state.nodes >= state.next_poll:
        poll(state)
    return child


def poll(state: cython.pointer[State]) -> cython.void:
    # The first depth always finishes, so that there is a move and a score to give.
    if state.root_depth <= 1:
        return
    state.next_poll = min(state.nodes + POLL_INTERVAL, state.node_limit)
    if state.nodes >= state.node_limit or says_stop(state.signals):
        state.stopped = True


def extend_pv(frame: cython.pointer[Frame], move: cython.int) -> cython.void:
    child = frame + 1
    frame.pv[0] = move
    memcpy(frame.pv + 1, child.pv, child.pv_length * cython.sizeof(int16_t))
    frame.pv_length = child.pv_length + 1


def win_with(frame: cython.pointer[Frame], move: cython.int, plies: cython.int) -> cython.int:
    frame.pv[0] = move
    frame.pv_length = 1
    return MATE - frame.ply - plies


def known_score(
    state: cython.pointer[State], frame: cython.pointer[Frame], beta: cython.int
) -> cython.int:
    """The score of a node that needs no search, or NO_SCORE."""
    position = cython.address(frame.position)
    frame.pv_length = 0
    state.seldepth = max(state.seldepth, frame.ply)
    if not position.tables.check_rule:
        result = race_result(position)
        if result != UNDECIDED:
            return 0 if result == DRAWN else MATE - frame.ply if result == WON else frame.ply - MATE
    score = repetition_score(state, frame, beta)
    if score != NO_SCORE:
        return score
    if not position.tables.check_rule:
        move = winning_king_move(position)
        if move != NO_MOVE:
            return win_with(frame, move, 1)
    if frame.ply >= MAX_PLY:
        return corrected_evaluation(state, frame)
    return NO_SCORE


def assess(state: cython.pointer[State], frame: cython.pointer[Frame]) -> cython.int:
    """Return the score of a mate in one; or set the frame's evaluation, and return NO_SCORE.

    Callers do this before they probe the table, whose entry meanwhile arrives from memory.
    """
    position = cython.address(frame.position)
    if position.in_check:
        frame.evaluation = NO_SCORE
        return NO_SCORE
    move: cython.int = (
        mating_move(position, frame.covered) if state.parameters.mate_in_one else NO_MOVE
    )
    if move != NO_MOVE:
        # Without the check rule, the game goes on until the king is captured.
        return win_with(frame, move, 1 if position.tables.check_rule else 3)
    frame.evaluation = corrected_evaluation(state, frame)
    return NO_SCORE


def no_safe_move_score(frame: cython.pointer[Frame]) -> cython.int:
    position = cython.address(frame.position)
    plays_on: cython.bint = not position.tables.check_rule and count_legal_moves(position) > 0
    return frame.ply + (2 if plays_on else 0) - MATE


def corrected_evaluation(state: cython.pointer[State], frame: cython.pointer[Frame]) -> cython.int:
    score = evaluate(cython.address(state.weights), frame) + correction_of(state, frame)
    return clamp(score, -MAX_EVALUATION, MAX_EVALUATION)

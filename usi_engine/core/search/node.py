# cython: infer_types=True
"""What every node of the search does: step into it, see whether it is settled, evaluate it."""

import cython
from cython.cimports.libc.stdint import int16_t, uint32_t
from cython.cimports.libc.string import memcpy
from cython.cimports.usi_engine.core.board.movegen import (
    DRAWN,
    UNDECIDED,
    WON,
    count_legal_moves,
    race_result,
)
from cython.cimports.usi_engine.core.board.position import make_move, pass_turn
from cython.cimports.usi_engine.core.board.tactics import mating_move, winning_king_move
from cython.cimports.usi_engine.core.board.types import (
    NO_MOVE,
    Position,
    is_drop,
    target_of,
)
from cython.cimports.usi_engine.core.intrinsics import prefetch
from cython.cimports.usi_engine.core.network.evaluation import evaluate
from cython.cimports.usi_engine.core.network.state import MAX_EVALUATION
from cython.cimports.usi_engine.core.search.history import NO_ACTION, correction_of, first_action
from cython.cimports.usi_engine.core.search.memory import recent_pair
from cython.cimports.usi_engine.core.search.node import POLL_INTERVAL, cached_evaluation
from cython.cimports.usi_engine.core.search.repetition import board_bits, remember, repetition_score
from cython.cimports.usi_engine.core.search.scores import MATE, NO_SCORE, clamp
from cython.cimports.usi_engine.core.search.state import MAX_PLY, Frame, State, root_frame
from cython.cimports.usi_engine.core.signals import says_stop


def set_root(state: cython.pointer[State]) -> cython.void:
    """Prepare the frames, once the root's position and the weights are in place."""
    root = root_frame(state)
    (root - 1).evaluation = (root - 2).evaluation = NO_SCORE
    root.accumulator = state.evaluator.accumulators
    root.accumulator.is_known = False
    ply: cython.int
    for ply in range(MAX_PLY + 2):
        frame = root + ply
        frame.ply = ply
        frame.killer = NO_MOVE
        frame.accumulator = state.evaluator.accumulators + ply
        frame.accumulator.position = cython.address(frame.position)


def advance_root(state: cython.pointer[State], move: cython.int) -> cython.void:
    position = cython.address(root_frame(state).position)
    before: Position = position[0]
    make_move(cython.address(before), move, position)
    remember(cython.address(state.past), position)


def descend(
    state: cython.pointer[State], frame: cython.pointer[Frame], move: cython.int
) -> cython.pointer[Frame]:
    """Play `move`, and return the next frame."""
    child = frame + 1
    frame.move = move
    make_move(cython.address(frame.position), move, cython.address(child.position))
    target = target_of(move)
    frame.action = first_action(child.position.pieces[target], is_drop(move)) + target
    child.unbroken_plies = frame.unbroken_plies + 1
    return enter(state, child)


def descend_by_passing(
    state: cython.pointer[State], frame: cython.pointer[Frame]
) -> cython.pointer[Frame]:
    child = frame + 1
    frame.move = NO_MOVE
    frame.action = NO_ACTION
    pass_turn(cython.address(frame.position), cython.address(child.position))
    child.unbroken_plies = 0
    return enter(state, child)


def enter(state: cython.pointer[State], child: cython.pointer[Frame]) -> cython.pointer[Frame]:
    frame = child - 1
    prefetch(cached_evaluation(state, child.position.key))
    prefetch(recent_pair(state, child.position.key))
    child.accumulator.is_known = False
    child.earlier_boards = (frame - 1).earlier_boards | board_bits((frame - 1).position.key)
    child.reduction = 0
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
    if state.nodes >= state.node_limit or says_stop(state.signals) or says_stop(state.team_signals):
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
    frame.anchor = MAX_PLY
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

    Callers do this before they recall the position, whose entry meanwhile arrives.
    """
    position = cython.address(frame.position)
    if position.in_check:
        frame.evaluation = NO_SCORE
        return NO_SCORE
    move: cython.int = mating_move(position) if state.parameters.mate_in_one else NO_MOVE
    if move != NO_MOVE:
        # Without the check rule, the game goes on until the king is captured.
        return win_with(frame, move, 1 if position.tables.check_rule else 3)
    # Its reads may miss the cache, and so go before the network's.
    correction = correction_of(state, frame)
    cached = cached_evaluation(state, position.key)
    check: uint32_t = position.key >> 48 | 1
    if cached[0] >> 16 != check:
        score = evaluate(cython.address(state.evaluator), frame.accumulator)
        cached[0] = check << 16 | score & 0xFFFF
    evaluation: cython.int = cython.cast(int16_t, cached[0])
    frame.evaluation = corrected(evaluation, correction)
    frame.doubt = max(frame.evaluation - evaluation, evaluation - frame.evaluation)
    return NO_SCORE


def no_safe_move_score(frame: cython.pointer[Frame]) -> cython.int:
    position = cython.address(frame.position)
    plays_on: cython.bint = not position.tables.check_rule and count_legal_moves(position) > 0
    return frame.ply + (2 if plays_on else 0) - MATE


def corrected(evaluation: cython.int, correction: cython.int) -> cython.int:
    return clamp(evaluation + correction, -MAX_EVALUATION, MAX_EVALUATION)


def corrected_evaluation(state: cython.pointer[State], frame: cython.pointer[Frame]) -> cython.int:
    evaluation = evaluate(cython.address(state.evaluator), frame.accumulator)
    return corrected(evaluation, correction_of(state, frame))

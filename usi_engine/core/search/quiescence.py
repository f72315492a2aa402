# cython: infer_types=True
"""Play out captures and checks' answers, so that only calm positions are evaluated."""

import cython
from cython.cimports.usi_engine.core.board.attacks import gives_check
from cython.cimports.usi_engine.core.board.exchange import material_gain
from cython.cimports.usi_engine.core.board.types import NO_MOVE
from cython.cimports.usi_engine.core.search.memory import recall, record
from cython.cimports.usi_engine.core.search.node import (
    assess,
    descend,
    extend_pv,
    inherit_anchor,
    known_score,
    no_safe_move_score,
)
from cython.cimports.usi_engine.core.search.picker import (
    ALL_QUIETS,
    NO_QUIETS,
    Picker,
    next_move,
    start_picking,
)
from cython.cimports.usi_engine.core.search.scores import INFINITE_SCORE, NO_SCORE, is_decided
from cython.cimports.usi_engine.core.search.state import Frame, State
from cython.cimports.usi_engine.core.search.transposition import (
    LOWER_BOUND,
    UPPER_BOUND,
    Entry,
    bounds,
)


def quiesce(
    state: cython.pointer[State], frame: cython.pointer[Frame], alpha: cython.int, beta: cython.int
) -> cython.int:
    """The search at depth zero; its result means what that of `search` does."""
    score = known_score(state, frame, beta)
    if score != NO_SCORE:
        return score
    position = cython.address(frame.position)
    score = assess(state, frame)
    if score != NO_SCORE:
        return score

    is_pv: cython.bint = beta - alpha > 1
    stored = cython.declare(Entry)
    entry = cython.address(stored)
    recall(state, frame, cython.NULL, entry)
    if not is_pv and bounds(entry, beta):
        return entry.score

    best: cython.int = -INFINITE_SCORE
    if not position.in_check:
        best = frame.evaluation
        if bounds(entry, best) and not is_decided(entry.score):
            best = entry.score
        if best >= beta:
            return best
        if not position.masks.occupied[position.side ^ 1] & position.covered:
            return best
        alpha = max(alpha, best)

    picker = cython.declare(Picker)
    wanted: cython.int = ALL_QUIETS if position.in_check else NO_QUIETS
    start_picking(cython.address(picker), frame, entry.move, wanted)
    best_move: cython.int = NO_MOVE
    while True:
        move = next_move(cython.address(picker), state, frame)
        if move == NO_MOVE:
            break
        if not position.in_check and not gives_check(position, move):
            hope = frame.evaluation + state.parameters.quiescence_margin
            hope += 2 * material_gain(position, move)
            if hope <= alpha:
                best = max(best, hope)
                continue
        score = -quiesce(state, descend(state, frame, move), -beta, -alpha)
        if state.stopped:
            return 0
        best = max(best, score)
        inherit_anchor(frame, score >= beta)
        if score > alpha:
            alpha = score
            best_move = move
            if is_pv:
                extend_pv(frame, move)
            if score >= beta:
                break

    if best == -INFINITE_SCORE:
        return no_safe_move_score(frame)
    bound: cython.int = LOWER_BOUND if best >= beta else UPPER_BOUND
    record(state, frame, entry, best_move, best, 0, bound)
    return best

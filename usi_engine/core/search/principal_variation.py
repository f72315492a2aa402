# cython: infer_types=True
"""Principal variation search below the root."""

import cython
from cython.cimports.usi_engine.core.board.types import NO_MOVE, captured_piece
from cython.cimports.usi_engine.core.network.state import MAX_EVALUATION
from cython.cimports.usi_engine.core.search.history import (
    learn_correction,
    reward_cutoff,
    reward_refutation,
)
from cython.cimports.usi_engine.core.search.memory import locate, recall, record
from cython.cimports.usi_engine.core.search.node import (
    assess,
    descend,
    descend_by_passing,
    extend_pv,
    inherit_anchor,
    known_score,
    no_safe_move_score,
)
from cython.cimports.usi_engine.core.search.picker import (
    ALL_QUIETS,
    Picker,
    next_move,
    start_picking,
    want_only_checks,
)
from cython.cimports.usi_engine.core.search.principal_variation import (
    MAX_TRIED,
)
from cython.cimports.usi_engine.core.search.quiescence import quiesce
from cython.cimports.usi_engine.core.search.scores import INFINITE_SCORE, MATE, NO_SCORE, is_decided
from cython.cimports.usi_engine.core.search.selectivity import (
    Node,
    are_quiets_futile,
    count_move,
    depth_in_hindsight,
    is_far_above,
    is_pruned,
    is_sound_check,
    may_be_singular,
    reduction_of,
    reverse_futility_margin,
    singular_extension,
)
from cython.cimports.usi_engine.core.search.state import MAX_PLY, Frame, State
from cython.cimports.usi_engine.core.search.transposition import (
    EXACT,
    LOWER_BOUND,
    UPPER_BOUND,
    Entry,
    bounds,
)


def search(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    depth: cython.int,
    alpha: cython.int,
    beta: cython.int,
    is_cut: cython.bint,
) -> cython.int:
    """The frame's score as far as a selective search of `depth` plies can tell.

    A result at or below `alpha` is an upper bound, one at or above `beta` a lower bound, and one
    between them is exact, with its line in `frame.pv`. Once `state.stopped` is set, the result
    means nothing. `is_cut` says that the caller expects a result at or above `beta`.
    """
    if depth <= 0:
        return quiesce(state, frame, alpha, beta)
    bucket = locate(state, frame) if depth >= state.parameters.table_depth else cython.NULL
    score = known_score(state, frame, beta)
    if score != NO_SCORE:
        return score
    is_pv: cython.bint = beta - alpha > 1
    # No line from here can beat a mate that is already nearer to the root.
    alpha = max(alpha, frame.ply - MATE)
    beta = min(beta, MATE - frame.ply)
    if alpha >= beta:
        return alpha

    position = cython.address(frame.position)
    excluding: cython.bint = frame.excluded_move != NO_MOVE
    if not excluding:
        score = assess(state, frame)
        if score != NO_SCORE:
            return score

    stored = cython.declare(Entry)
    entry = cython.address(stored)
    recall(state, frame, bucket, entry)
    if not is_pv and not excluding:
        if entry.depth >= depth and bounds(entry, beta):
            return entry.score
        if is_far_above(state, entry, depth, beta):
            return beta + state.parameters.table_cut_margin
    entry.was_pv |= is_pv
    if frame.reduction and not excluding:
        depth = depth_in_hindsight(state, frame, depth)

    (frame + 1).killer = NO_MOVE
    details = cython.declare(Node)
    node = cython.address(details)
    node.depth = min(depth, MAX_PLY)
    node.alpha = alpha
    node.move_count = 0
    node.is_pv = is_pv
    node.was_pv = entry.was_pv and not is_pv
    node.is_cut = is_cut
    node.has_table_capture = entry.move != NO_MOVE and captured_piece(position, entry.move) != 0
    node.improving = (not position.in_check) & (
        (frame.evaluation > (frame - 2).evaluation) | ((frame - 2).evaluation == NO_SCORE)
    )

    if not is_pv and not position.in_check and not excluding and not is_decided(beta):
        score = shortcut_score(state, frame, node, entry)
        if score != NO_SCORE:
            return score
    # A node that no earlier depth found a move for is unlikely to matter.
    if entry.move == NO_MOVE and depth >= state.parameters.unknown_node_depth and (is_pv or is_cut):
        node.depth -= 1
    return search_moves(state, frame, node, entry, beta)


def shortcut_score(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    entry: cython.pointer[Entry],
) -> cython.int:
    """A bound for a null-window node that is clearly on one side of the window, or NO_SCORE."""
    parameters = cython.address(state.parameters)
    depth = node.depth
    beta = node.alpha + 1
    estimate = frame.evaluation
    if bounds(entry, estimate):
        estimate = entry.score
    if is_decided(estimate):
        return NO_SCORE

    if (
        estimate >= beta
        and depth <= parameters.reverse_futility_depth
        and estimate - reverse_futility_margin(state, frame, node, estimate) >= beta
    ):
        return estimate - 3 * (estimate - beta) // 8

    if depth <= parameters.razor_depth and estimate + parameters.razor_margin * depth < beta:
        score = quiesce(state, frame, node.alpha, beta)
        if score < beta:
            return score

    return null_move_score(state, frame, node, estimate)


def null_move_score(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    estimate: cython.int,
) -> cython.int:
    """Cut off if even passing would. The game without a check rule is all zugzwang: never there."""
    parameters = cython.address(state.parameters)
    beta = node.alpha + 1
    if (
        node.depth < parameters.null_move_depth
        or not node.is_cut
        or estimate < beta
        or frame.unbroken_plies == 0
        or not frame.position.tables.check_rule
    ):
        return NO_SCORE
    reduction = (parameters.null_move_base + parameters.null_move_slope * node.depth) // 64
    reduction += min((estimate - beta) // parameters.null_move_margin, 3)
    child = descend_by_passing(state, frame)
    score = -search(state, child, node.depth - reduction, -beta, -node.alpha, False)
    if score < beta:
        return NO_SCORE
    return beta if is_decided(score) else score


def score_without(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    move: cython.int,
    bar: cython.int,
) -> cython.int:
    """Search the other moves to half the depth, to see whether any reaches `bar`."""
    frame.excluded_move = move
    score = search(state, frame, (node.depth - 1) // 2, bar - 1, bar, node.is_cut)
    frame.excluded_move = NO_MOVE
    return score


def search_move(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    move: cython.int,
    extension: cython.int,
    beta: cython.int,
) -> cython.int:
    """Search one move: cheaply at first, and in full only if it may be the best."""
    alpha = node.alpha
    depth: cython.int = node.depth - 1 + extension
    child = descend(state, frame, move)
    child.double_extensions += extension > 1
    if node.move_count == 1:
        return -search(state, child, depth, -beta, -alpha, not node.is_pv and not node.is_cut)
    reduction: cython.int = 0
    if depth > 1:
        reduction = min(reduction_of(state, frame, node, move), depth - 1)
    expects_cut: cython.bint = reduction > 0 or not node.is_cut
    child.reduction = reduction
    score = -search(state, child, depth - reduction, -alpha - 1, -alpha, expects_cut)
    child.reduction = 0
    if score > alpha and reduction:
        reduced = depth - reduction
        if frame.ply and not is_decided(node.best):
            depth -= score < node.best + state.parameters.shallower_margin
            depth += score > node.best + state.parameters.deeper_margin + 2 * depth
        if depth > reduced:
            score = -search(state, child, depth, -alpha - 1, -alpha, not node.is_cut)
    if score > alpha and node.is_pv:
        score = -search(state, child, depth, -beta, -alpha, False)
    return score


def search_moves(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    entry: cython.pointer[Entry],
    beta: cython.int,
) -> cython.int:
    position = cython.address(frame.position)
    parameters = cython.address(state.parameters)
    excluded = frame.excluded_move
    best: cython.int = -INFINITE_SCORE
    best_move: cython.int = NO_MOVE
    tried = cython.declare(cython.int[MAX_TRIED])
    tried_count: cython.int = 0
    picker = cython.declare(Picker)
    start_picking(cython.address(picker), frame, entry.move, ALL_QUIETS)
    if state.evaluator.weights.has_policy and not position.in_check:
        picker.surprise_limit = (
            parameters.policy_limit_base
            + parameters.policy_limit_slope * node.depth
            + parameters.policy_limit_improving * node.improving
        )
    picker.fetches_ahead = node.depth > parameters.table_depth
    frame.anchor = MAX_PLY
    while True:
        # Nothing is pruned until some move avoids a loss, so a mate score is never a guess.
        may_prune: cython.bint = best >= -MAX_EVALUATION and not position.in_check
        if may_prune and picker.wanted == ALL_QUIETS and are_quiets_futile(state, frame, node):
            want_only_checks(cython.address(picker))
        picker.is_desperate = not may_prune
        move = next_move(cython.address(picker), state, frame)
        if move == NO_MOVE:
            break
        if move == excluded:
            continue
        count_move(state, node)
        node.history = picker.history
        node.surprise = picker.surprise
        node.best = best
        if may_prune and is_pruned(state, frame, node, move):
            continue

        extension: cython.int = 0
        if move == entry.move and may_be_singular(state, frame, node, entry):
            # Extend a move that is much better than all others; if others are as good, cut off.
            bar = entry.score - parameters.singular_margin * node.depth // 4
            others = score_without(state, frame, node, move, bar)
            if others < bar:
                extension = singular_extension(state, frame, node, bar - others)
            elif bar >= beta:
                return bar
            elif entry.score >= beta or node.is_cut:
                extension = -1
        if not extension and node.move_count == 1 and frame.ply < 2 * state.root_depth:
            extension = parameters.check_extension * is_sound_check(position, move)

        score = search_move(state, frame, node, move, extension, beta)
        if state.stopped:
            return 0
        best = max(best, score)
        inherit_anchor(frame, score >= beta)
        if score > node.alpha:
            node.alpha = score
            best_move = move
            if node.is_pv:
                extend_pv(frame, move)
            if score >= beta:
                reward_cutoff(state, frame, node.depth, move, tried, tried_count)
                break
        if tried_count < MAX_TRIED:
            tried[tried_count] = move
            tried_count += 1

    if excluded != NO_MOVE:
        return best if node.move_count else -MAX_EVALUATION
    if not node.move_count:
        return no_safe_move_score(frame)
    if best_move == NO_MOVE:
        reward_refutation(state, frame, node.depth)
    bound: cython.int = LOWER_BOUND if best >= beta else EXACT if best_move else UPPER_BOUND
    record(state, frame, entry, best_move, best, node.depth, bound)
    if (
        not position.in_check
        and not (best_move and captured_piece(position, best_move))
        and bound & (LOWER_BOUND if best > frame.evaluation else UPPER_BOUND)
    ):
        learn_correction(state, frame, node.depth, best - frame.evaluation)
    return best

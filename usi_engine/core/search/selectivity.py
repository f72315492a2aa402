# cython: infer_types=True
"""Which nodes and moves deserve more than a full search, or less, or none."""

import cython
from cython.cimports.usi_engine.core.board.attacks import gives_check
from cython.cimports.usi_engine.core.board.exchange import exchange_reaches
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    NO_MOVE,
    SILVER,
    Position,
    bit,
    captured_piece,
    target_of,
)
from cython.cimports.usi_engine.core.search.history import HISTORY_RANGE, capture_entry
from cython.cimports.usi_engine.core.search.picker import UNRATED
from cython.cimports.usi_engine.core.search.scores import NO_SCORE, clamp, is_decided
from cython.cimports.usi_engine.core.search.selectivity import (
    MAX_DOUBLE_EXTENSIONS,
    ONE_PLY,
    PLY_BITS,
    Node,
)
from cython.cimports.usi_engine.core.search.state import Frame, State
from cython.cimports.usi_engine.core.search.transposition import LOWER_BOUND, Entry


def is_far_above(
    state: cython.pointer[State], entry: cython.pointer[Entry], depth: cython.int, beta: cython.int
) -> cython.bint:
    """Whether a somewhat shallower search ended so far above the window as to stand for this."""
    return (
        entry.bound & LOWER_BOUND
        and entry.depth >= depth - 4
        and entry.score >= beta + state.parameters.table_cut_margin
        and not is_decided(entry.score)
        and not is_decided(beta)
    )


def reverse_futility_margin(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    estimate: cython.int,
) -> cython.int:
    """How far below `estimate` a search might end: further, the more the opponent can do."""
    position = cython.address(frame.position)
    parameters = cython.address(state.parameters)
    held: cython.p_uchar = position.reserves[position.side ^ 1]
    hanging = position.masks.occupied[position.side] & position.threatened & ~position.covered
    margin: cython.int = parameters.reverse_futility_base
    margin += parameters.reverse_futility_margin * node.depth
    margin += parameters.reverse_futility_doubt * frame.doubt >> 6
    margin += parameters.reverse_futility_lead * max(estimate, -estimate) >> 7
    margin += parameters.reverse_futility_reserve * (held[SILVER] + held[GOLD] - 1)
    margin += parameters.reverse_futility_hanging * (hanging != 0)
    return margin - parameters.reverse_futility_improving * node.improving


def count_move(state: cython.pointer[State], node: cython.pointer[Node]) -> cython.void:
    """Go on to the node's next move, and work out what its place alone takes off its depth."""
    node.move_count += 1
    growth: cython.uint = state.logarithms[node.depth] * state.parameters.reduction_slope
    growth = growth * state.logarithms[node.move_count] // ONE_PLY
    node.reduction = state.parameters.reduction_base + cython.cast(cython.int, growth)
    node.reduced_depth = max(0, node.depth - (node.reduction >> PLY_BITS))


def are_quiets_futile(
    state: cython.pointer[State], frame: cython.pointer[Frame], node: cython.pointer[Node]
) -> cython.bint:
    """Whether the quiet moves that are left, checks aside, are too late or too weak to matter."""
    parameters = cython.address(state.parameters)
    enough = parameters.late_move_base + parameters.late_move_slope * node.depth * node.depth
    if (node.move_count + 1) * (16 if node.improving else 32) > enough:
        return True
    depth = node.reduced_depth
    hope = frame.evaluation + parameters.futility_base + parameters.futility_margin * depth
    return depth < parameters.futility_depth and hope <= node.alpha


def is_pruned(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    move: cython.int,
) -> cython.bint:
    """Whether `move` loses too much material, or has failed too often, for the depth left."""
    position = cython.address(frame.position)
    parameters = cython.address(state.parameters)
    if captured_piece(position, move):
        margin = parameters.capture_exchange_margin * node.depth
    elif gives_check(position, move):
        margin = parameters.check_exchange_margin * node.depth
    elif node.history < -parameters.history_prune_margin * node.depth:
        return True
    else:
        depth = node.reduced_depth
        margin = parameters.quiet_exchange_margin * depth * depth
        hope = frame.evaluation + parameters.futility_base + parameters.futility_margin * depth
        if (
            node.surprise > 0
            and depth < parameters.futility_depth
            and hope - parameters.futility_surprise * node.surprise // 4 <= node.alpha
        ):
            return True
    if not position.threatened & bit(target_of(move)):
        return False
    return not exchange_reaches(position, move, -margin)


def reduction_of(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    move: cython.int,
) -> cython.int:
    """How many plies less a late move is searched at first."""
    position = cython.address(frame.position)
    parameters = cython.address(state.parameters)
    reduction: cython.int = node.reduction
    reduction += parameters.reduction_cut_node * node.is_cut
    reduction += parameters.reduction_not_improving * (not node.improving)
    reduction -= parameters.reduction_pv * node.is_pv
    reduction -= parameters.reduction_was_pv * node.was_pv
    if position.in_check:
        reduction -= parameters.reduction_evasion
    elif frame.ply:
        deficit = clamp(node.alpha - frame.evaluation, -100, 200)
        reduction += parameters.reduction_deficit * deficit // 100
    history = node.history
    if captured_piece(position, move):
        history = capture_entry(state, position, move)[0]
        reduction -= parameters.reduction_capture
    else:
        reduction += parameters.reduction_table_capture * node.has_table_capture
        reduction -= parameters.reduction_killer * (move == frame.killer)
    reduction -= parameters.reduction_history * history // HISTORY_RANGE
    if node.surprise != UNRATED:
        reduction += parameters.reduction_surprise * node.surprise - parameters.reduction_rated
    reduction -= parameters.reduction_check * gives_check(position, move)
    return max(0, reduction >> PLY_BITS)


def depth_in_hindsight(
    state: cython.pointer[State], frame: cython.pointer[Frame], depth: cython.int
) -> cython.int:
    """A move is reduced unseen. The evaluation after it says whether that was too much."""
    if frame.evaluation == NO_SCORE or (frame - 1).evaluation == NO_SCORE:
        return depth
    given_away = frame.evaluation + (frame - 1).evaluation
    if given_away < 0:
        return depth + (frame.reduction >= state.parameters.deepen_reduction)
    return depth - (depth > 1 and given_away > state.parameters.shallow_swing)


def is_sound_check(position: cython.pointer[Position], move: cython.int) -> cython.bint:
    """Whether `move` checks from a square that its side attacks, and only the king defends."""
    safe = position.covered & ~position.guarded
    return safe & bit(target_of(move)) != 0 and gives_check(position, move)


def may_be_singular(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    entry: cython.pointer[Entry],
) -> cython.bint:
    """Whether the table's move is worth a test against all the others."""
    return (
        node.depth >= state.parameters.singular_depth
        and entry.depth >= node.depth - 3
        and entry.bound & LOWER_BOUND
        and not is_decided(entry.score)
        and frame.excluded_move == NO_MOVE
        and frame.ply < 2 * state.root_depth
    )


def singular_extension(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    node: cython.pointer[Node],
    lead: cython.int,
) -> cython.int:
    """How many plies more a move is searched that passed that test by `lead`."""
    return 1 + (
        not node.is_pv
        and lead > state.parameters.double_extension_margin
        and frame.double_extensions < MAX_DOUBLE_EXTENSIONS
    )

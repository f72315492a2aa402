# cython: infer_types=True
"""One step of iterative deepening. The root's moves stay sorted, best first, between steps."""

import cython
from cython.cimports.libc.stdint import int16_t, int32_t, uint64_t
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.usi_engine.core.board.exchange import exchange_reaches, material_gain
from cython.cimports.usi_engine.core.board.types import MAX_MOVES, captured_piece
from cython.cimports.usi_engine.core.network.evaluation import rate_moves
from cython.cimports.usi_engine.core.search.history import history_of
from cython.cimports.usi_engine.core.search.memory import locate, recall
from cython.cimports.usi_engine.core.search.node import corrected_evaluation, extend_pv, set_root
from cython.cimports.usi_engine.core.search.picker import UNRATED
from cython.cimports.usi_engine.core.search.principal_variation import search_move
from cython.cimports.usi_engine.core.search.root import ASPIRATION_DEPTH
from cython.cimports.usi_engine.core.search.scores import INFINITE_SCORE, NO_SCORE, is_decided
from cython.cimports.usi_engine.core.search.selectivity import Node, count_move
from cython.cimports.usi_engine.core.search.state import RootMove, State, root_frame
from cython.cimports.usi_engine.core.search.transposition import Entry
from cython.cimports.usi_engine.core.signals import says_stop


def begin_search(
    state: cython.pointer[State], moves: cython.p_int, count: cython.int, node_limit: uint64_t
) -> cython.void:
    """Start a search among `moves`, of which there is at least one."""
    set_root(state)
    root = root_frame(state)
    position = cython.address(root.position)
    state.nodes = state.next_poll = 0
    state.root_depth = 0
    state.node_limit = node_limit
    state.stopped = False
    state.root_count = count
    root.evaluation = NO_SCORE if position.in_check else corrected_evaluation(state, root)

    entry = cython.declare(Entry)
    recall(state, root, locate(state, root), cython.address(entry))
    promise = cython.declare(int32_t[MAX_MOVES])
    memset(promise, 0, cython.sizeof(promise))
    if state.evaluator.weights.has_policy:
        rate_moves(cython.address(state.evaluator), root.accumulator, moves, count, promise)
    index: cython.int
    for index in range(count):
        move = moves[index]
        promise[index] += history_of(state, root, move)
        if move == entry.move:
            promise[index] = 1 << 30
        elif not exchange_reaches(position, move, 0):
            promise[index] -= 1 << 12 if state.evaluator.weights.has_policy else 1 << 16
        elif captured_piece(position, move):
            promise[index] = material_gain(position, move) << 12
        place = index
        value = promise[index]
        while place > 0 and promise[place - 1] < value:
            promise[place] = promise[place - 1]
            state.root_moves[place].move = state.root_moves[place - 1].move
            place -= 1
        promise[place] = value
        state.root_moves[place].move = move
        state.root_moves[index].nodes = 0


def move_forward(state: cython.pointer[State], index: cython.int, place: cython.int) -> cython.void:
    moved: RootMove = state.root_moves[index]
    start = state.root_moves + place
    memmove(start + 1, start, (index - place) * cython.sizeof(RootMove))
    start[0] = moved


def search_root(
    state: cython.pointer[State],
    first: cython.int,
    depth: cython.int,
    alpha: cython.int,
    beta: cython.int,
) -> cython.int:
    """Search the moves from `first` on. Each that beats `alpha` takes that place at once, so a
    search that is stopped midway keeps what it has found."""
    root = root_frame(state)
    node = cython.declare(Node)
    node.depth = depth
    node.alpha = alpha
    node.is_pv = node.improving = True
    node.is_cut = node.was_pv = node.has_table_capture = False
    node.history = node.move_count = node.best = 0
    node.surprise = UNRATED
    best: cython.int = -INFINITE_SCORE
    index: cython.int
    for index in range(first, state.root_count):
        candidate = state.root_moves + index
        count_move(state, cython.address(node))
        nodes_before = state.nodes
        score = search_move(state, root, cython.address(node), candidate.move, 0, beta)
        candidate.nodes += state.nodes - nodes_before
        if state.stopped:
            break
        best = max(best, score)
        if score > node.alpha:
            node.alpha = candidate.score = score
            extend_pv(root, candidate.move)
            candidate.pv_length = root.pv_length
            memcpy(candidate.pv, root.pv, root.pv_length * cython.sizeof(int16_t))
            move_forward(state, index, first)
            if score >= beta:
                break
    return best


def search_line(state: cython.pointer[State], first: cython.int, depth: cython.int) -> cython.void:
    """Find the best move from `first` on, in a widening window around its last score."""
    alpha: cython.int = -INFINITE_SCORE
    beta: cython.int = INFINITE_SCORE
    width = state.parameters.aspiration_window
    expected = state.root_moves[first].score
    if depth >= ASPIRATION_DEPTH and not is_decided(expected):
        alpha = max(expected - width, alpha)
        beta = min(expected + width, beta)
    retreat: cython.int = 0
    while True:
        score = search_root(state, first, max(1, depth - retreat), alpha, beta)
        if state.stopped or alpha < score < beta:
            return
        width *= 2
        # A move that keeps failing high is confirmed at less depth.
        retreat = min(retreat + 1, state.parameters.aspiration_retreat)
        if score <= alpha or is_decided(score):
            retreat = 0
        if score <= alpha:
            if beta < INFINITE_SCORE and not is_decided(score):
                beta = (alpha + beta) // 2
            alpha = -INFINITE_SCORE if is_decided(score) else max(score - width, -INFINITE_SCORE)
        else:
            beta = INFINITE_SCORE if is_decided(score) else min(score + width, INFINITE_SCORE)


def deepen(state: cython.pointer[State], depth: cython.int, lines: cython.int) -> cython.bint:
    """Search the best `lines` moves to `depth`, and return whether that was finished."""
    state.root_depth = depth
    state.seldepth = 0
    line: cython.int
    for line in range(min(lines, state.root_count)):
        search_line(state, line, depth)
        if state.stopped:
            return False
        place = line
        while place > 0 and state.root_moves[place - 1].score < state.root_moves[line].score:
            place -= 1
        move_forward(state, line, place)
    return True


def assist(
    state: cython.pointer[State], leader: cython.pointer[State], lead: cython.int, last: cython.int
) -> cython.int:
    """Deepen `lead` depths ahead of the `leader`'s thread, and return the last depth finished."""
    finished: cython.int = 0
    while finished < last and not says_stop(state.team_signals):
        # A first depth cannot be stopped, and gives the next its window.
        depth = min(max(finished + 1, leader.root_depth + lead), last) if finished else 1
        if not deepen(state, depth, 1):
            break
        finished = depth
    return finished

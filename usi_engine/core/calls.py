# cython: infer_types=True
"""The long-running calls, which release the GIL. The amalgamation has a faster copy of each."""

from collections.abc import Sized

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.usi_engine.core.board.movegen import count_leaves, legal_moves
from cython.cimports.usi_engine.core.board.position import make_move
from cython.cimports.usi_engine.core.board.types import MAX_MOVES, Position
from cython.cimports.usi_engine.core.buffers import address_of
from cython.cimports.usi_engine.core.fitting.gradient import fit_sample
from cython.cimports.usi_engine.core.fitting.optimiser import forget_rows, take_step
from cython.cimports.usi_engine.core.fitting.workspace import Workspace
from cython.cimports.usi_engine.core.intrinsics import load_shared, share_thread
from cython.cimports.usi_engine.core.search.root import assist, deepen
from cython.cimports.usi_engine.core.search.state import MAX_PLY, root_frame
from cython.cimports.usi_engine.core.selfplay.games import MAX_PLIES, Plan, play_games
from cython.cimports.usi_engine.core.selfplay.samples import (
    Sample,
    mirror_move,
    move_of,
    order_by_kings,
    unpack_sample,
)
from cython.cimports.usi_engine.core.worker import Worker


def search_depth(worker: Worker, depth: cython.int, lines: cython.int) -> bool:
    """Search the best `lines` moves to `depth`, and return whether that was finished."""
    with cython.nogil:
        finished = deepen(worker.state, depth, lines)
    return finished


def search_beside(worker: Worker, leader: Worker, lead: cython.int, last: cython.int) -> int:
    """Help the leader until a signal or the `last` depth, and return the last depth finished."""
    with cython.nogil:
        finished = assist(worker.state, leader.state, lead, last)
    return finished


def perft_after(worker: Worker, move: cython.int, depth: cython.int) -> int:
    """How many lines of `depth` more plies follow `move`."""
    child = cython.declare(Position)
    make_move(cython.address(root_frame(worker.state).position), move, cython.address(child))
    stop = cython.address(worker.state.signals.stop)
    return count_in_parts(cython.address(child), min(depth, MAX_PLY), stop)


def count_in_parts(
    position: cython.pointer[Position], depth: cython.int, stop: cython.pointer[uint64_t]
) -> uint64_t:
    """Perft in parts of a few plies, between which Python can raise KeyboardInterrupt."""
    leaves: uint64_t = 0
    if depth <= 4:
        PyErr_CheckSignals()
        share_thread()
        with cython.nogil:
            leaves = count_leaves(position, depth, stop)
        return leaves
    moves = cython.declare(cython.int[MAX_MOVES])
    child = cython.declare(Position)
    index: cython.int
    for index in range(0 if load_shared(stop) else legal_moves(position, moves)):
        make_move(position, moves[index], cython.address(child))
        leaves += count_in_parts(cython.address(child), depth - 1, stop)
    return leaves


def play_samples(
    worker: Worker, seed: uint64_t, nodes: cython.int, positions: cython.int, resign: cython.int
) -> bytes:
    """Play whole games from the worker's position until there are `positions` samples or more."""
    storage = bytearray((positions + MAX_PLIES) * cython.sizeof(Sample))
    samples = cython.cast(cython.pointer[Sample], cython.cast(cython.p_char, storage))
    plan = cython.declare(Plan)
    plan.seed, plan.nodes, plan.resign_score = seed, nodes, resign
    with cython.nogil:
        count = play_games(worker.state, cython.address(plan), positions, samples)
    return bytes(storage[: count * cython.sizeof(Sample)])


def fit_batch(
    workspace: Workspace,
    stored: object,
    wanted: object,
    found: Sized,
    mirror: cython.bint,
    rate: cython.float,
    time: cython.float,
) -> None:
    """Write each sample's logit to `found` and count its losses; with a `rate`, take a step too."""
    count: cython.Py_ssize_t = len(found)
    fit = cython.address(workspace.fit)
    size: cython.size_t = count * cython.sizeof(Sample)
    samples = cython.cast(cython.pointer[Sample], address_of(stored, size, False))
    targets = cython.cast(cython.p_float, address_of(wanted, 4 * count, False))
    logits = cython.cast(cython.p_float, address_of(found, 4 * count, True))
    keys = bytearray(4 * count)
    order = cython.cast(cython.p_int, cython.cast(cython.p_char, keys))
    position = cython.declare(Position)
    is_sound: cython.bint = True
    number: cython.Py_ssize_t
    with cython.nogil:
        order_by_kings(samples, count, fit.tables, order)
        for number in range(count):
            index = order[number]
            is_sound = unpack_sample(samples + index, fit.tables, mirror, cython.address(position))
            if not is_sound:
                break
            best: cython.int = move_of(samples + index)
            if mirror and best:
                best = mirror_move(best, fit.tables.files)
            logits[index] = fit_sample(
                fit, cython.address(position), best, targets[index], rate > 0
            )
        if rate > 0:
            take_step(fit, rate, time)
        forget_rows(fit)
    if not is_sound:
        raise ValueError("a sample is not a position")

# cython: infer_types=True
"""The hidden layer's sums, updated move by move, and only when they are needed."""

import cython
from cython.cimports.libc.stdint import int16_t, uint8_t
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.usi_engine.core.network.features import (
    CELLS,
    MAX_VIEWS,
    View,
    describe_cells,
)
from cython.cimports.usi_engine.core.network.state import (
    MAX_LINE,
    Accumulator,
    Evaluator,
)
from cython.cimports.usi_engine.core.network.vectors import Change, update_narrow, update_wide
from cython.cimports.usi_engine.core.network.weights import Weights


def use_weights(
    evaluator: cython.pointer[Evaluator], weights: cython.pointer[Weights]
) -> cython.void:
    evaluator.weights = weights[0]
    memset(evaluator.is_cached, 0, cython.sizeof(evaluator.is_cached))
    ply: cython.int
    for ply in range(MAX_LINE):
        accumulator = evaluator.accumulators + ply
        accumulator.sums[0] = evaluator.line_memory + 3 * ply * weights.width
        accumulator.sums[1] = accumulator.sums[0] + weights.width
        accumulator.units = cython.cast(
            cython.pointer[uint8_t], accumulator.sums[1] + weights.width
        )
        accumulator.is_root = ply == 0


def exchange_rows(
    weights: cython.pointer[Weights], changes: cython.pointer[Change], count: cython.int
) -> cython.void:
    if weights.neurons:
        update_narrow(weights.vector_bits, weights.rows, changes, count, weights.width)
    else:
        update_wide(weights.vector_bits, weights.rows, changes, count, weights.width)


def refresh(
    evaluator: cython.pointer[Evaluator],
    change: cython.pointer[Change],
    side: cython.int,
    view: cython.pointer[View],
) -> cython.void:
    """Start from the last position that had this view, which is seldom very different."""
    weights = cython.address(evaluator.weights)
    slot = side * MAX_VIEWS + view.identity
    sums = change.base = evaluator.cached_sums + slot * weights.width
    change.before = evaluator.cached_cells[slot]
    if not evaluator.is_cached[slot]:
        evaluator.is_cached[slot] = True
        memset(change.before, 0, CELLS)
        change.base = weights.biases + view.bucket * weights.width
    exchange_rows(weights, change, 1)
    memcpy(change.before, change.after, CELLS)
    memcpy(sums, change.sums, weights.width * cython.sizeof(int16_t))


def bring_up_to_date(
    evaluator: cython.pointer[Evaluator], accumulator: cython.pointer[Accumulator]
) -> cython.void:
    """Work forwards from the last position that was summed."""
    weights = cython.address(evaluator.weights)
    position = accumulator.position
    describe_cells(accumulator.cells[0], position, weights.neurons != 0)
    accumulator.is_known = True
    parent = accumulator - 1
    if not accumulator.is_root and not parent.is_known:
        bring_up_to_date(evaluator, parent)
    changes = cython.declare(Change[2])
    count: cython.int = 0
    side: cython.int
    for side in range(2):
        views = weights.views[side]
        view = views + position.kings[side]
        change = changes + count
        change.sums = accumulator.sums[side]
        change.first = view.first
        change.after = accumulator.cells[side]
        change.units = accumulator.units + (side ^ position.side) * weights.width
        if accumulator.is_root or views[parent.position.kings[side]].identity != view.identity:
            refresh(evaluator, change, side, view)
        else:
            change.base = parent.sums[side]
            change.before = parent.cells[side]
            count += 1
    exchange_rows(weights, changes, count)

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
    DESCRIBED,
    MAX_LINE,
    Accumulator,
    Evaluator,
)
from cython.cimports.usi_engine.core.network.vectors import update_narrow, update_wide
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
    weights: cython.pointer[Weights],
    view: cython.pointer[View],
    sums: cython.pointer[int16_t],
    base: cython.pointer[int16_t],
    before: cython.pointer[uint8_t],
    after: cython.pointer[uint8_t],
) -> cython.void:
    """Given the sums `base` for the cells `before`, write those for the cells `after`."""
    bits, width = weights.vector_bits, weights.width
    if weights.neurons:
        update_narrow(bits, sums, base, weights.rows, view.first, before, after, width)
    else:
        update_wide(bits, sums, base, weights.rows, view.first, before, after, width)


def refresh(
    evaluator: cython.pointer[Evaluator],
    accumulator: cython.pointer[Accumulator],
    side: cython.int,
    view: cython.pointer[View],
) -> cython.void:
    """Start from the last position that had this view, which is seldom very different."""
    weights = cython.address(evaluator.weights)
    slot = side * MAX_VIEWS + view.identity
    sums = evaluator.cached_sums + slot * weights.width
    cells: cython.pointer[uint8_t] = evaluator.cached_cells[slot]
    base = sums
    if not evaluator.is_cached[slot]:
        evaluator.is_cached[slot] = True
        memset(cells, 0, CELLS)
        base = weights.biases + view.bucket * weights.width
    exchange_rows(weights, view, sums, base, cells, accumulator.cells[side])
    memcpy(cells, accumulator.cells[side], CELLS)
    memcpy(accumulator.sums[side], sums, weights.width * cython.sizeof(int16_t))


def bring_up_to_date(
    evaluator: cython.pointer[Evaluator], accumulator: cython.pointer[Accumulator], side: cython.int
) -> cython.void:
    """Work forwards from the last position that was summed with the same view."""
    if accumulator.known & 1 << side:
        return
    weights = cython.address(evaluator.weights)
    if not accumulator.known & DESCRIBED:
        describe_cells(accumulator.cells[0], accumulator.position, weights.neurons != 0)
    accumulator.known |= DESCRIBED | 1 << side
    views = weights.views[side]
    view = views + accumulator.position.kings[side]
    parent = accumulator - 1
    if accumulator.is_root or views[parent.position.kings[side]].identity != view.identity:
        refresh(evaluator, accumulator, side, view)
        return
    if not parent.known & 1 << side:
        bring_up_to_date(evaluator, parent, side)
    exchange_rows(
        weights,
        view,
        accumulator.sums[side],
        parent.sums[side],
        parent.cells[side],
        accumulator.cells[side],
    )

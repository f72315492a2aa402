# cython: infer_types=True
"""The hidden layer's sums, updated move by move, and only when they are needed."""

import cython
from cython.cimports.libc.stdint import int16_t, uint8_t
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.usi_engine.core.network.features import (
    CELLS,
    View,
    describe_cells,
)
from cython.cimports.usi_engine.core.network.shapes import Perspective
from cython.cimports.usi_engine.core.network.state import MAX_LINE, Accumulator, Evaluator
from cython.cimports.usi_engine.core.network.vectors import update_narrow, update_wide
from cython.cimports.usi_engine.core.network.weights import Weights


def use_weights(
    evaluator: cython.pointer[Evaluator], weights: cython.pointer[Weights]
) -> cython.void:
    evaluator.weights = weights[0]
    memset(evaluator.cache, 0, cython.sizeof(evaluator.cache))
    evaluator.before_line.is_known = True
    index: cython.int
    for index in range(2 * MAX_LINE):
        accumulator = evaluator.accumulators + index // 2
        perspective = accumulator.perspectives + index % 2
        perspective.sums = evaluator.line_memory + index * 3 * weights.width // 2
        perspective.units = cython.cast(cython.pointer[uint8_t], perspective.sums + weights.width)


def exchange_rows(
    weights: cython.pointer[Weights],
    before: cython.pointer[Perspective],
    after: cython.pointer[Perspective],
    count: cython.int,
) -> cython.void:
    if weights.neurons:
        update_narrow(weights.vector_bits, weights.rows, before, after, count, weights.width)
    else:
        update_wide(weights.vector_bits, weights.rows, before, after, count, weights.width)


def refresh(
    evaluator: cython.pointer[Evaluator],
    perspective: cython.pointer[Perspective],
    side: cython.int,
    view: cython.pointer[View],
) -> cython.void:
    """Start from the last position that had this view, which is seldom very different."""
    weights = cython.address(evaluator.weights)
    size: cython.size_t = weights.width * cython.sizeof(int16_t)
    cached = evaluator.cache[side] + view.identity
    if not cached.first:
        cached.first, cached.units = view.first, perspective.units
        cached.sums = evaluator.cache_memory + (2 * view.identity + side) * weights.width
        memcpy(cached.sums, weights.biases + view.bucket * weights.width, size)
        # With no change, this only finds the empty board's rows.
        exchange_rows(weights, cached, cached, 1)
    exchange_rows(weights, cached, perspective, 1)
    memcpy(cached.offsets, perspective.offsets, 4 * CELLS)
    memcpy(cached.cells, perspective.cells, CELLS)
    memcpy(cached.sums, perspective.sums, size)


def bring_up_to_date(
    evaluator: cython.pointer[Evaluator], accumulator: cython.pointer[Accumulator]
) -> cython.void:
    """Work from the line's last position that was summed: those since may never be needed."""
    weights = cython.address(evaluator.weights)
    position = accumulator.position
    after: cython.pointer[Perspective] = accumulator.perspectives
    describe_cells(after[0].cells, after[1].cells, position, weights.neurons != 0)
    after[0].first = weights.views[0][position.kings[0]].first
    after[1].first = weights.views[1][position.kings[1]].first
    accumulator.is_known = True
    earlier = accumulator - 1
    while not earlier.is_known:
        earlier -= 1
    before: cython.pointer[Perspective] = earlier.perspectives
    if (after[0].first == before[0].first) & (after[1].first == before[1].first):
        exchange_rows(weights, before, after, 2)
        return
    side: cython.int
    for side in range(2):
        if after[side].first == before[side].first:
            exchange_rows(weights, before + side, after + side, 1)
        else:
            refresh(evaluator, after + side, side, weights.views[side] + position.kings[side])

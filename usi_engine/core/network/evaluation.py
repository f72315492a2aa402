# cython: infer_types=True
"""What the hidden layer gives: a position's score, and the policy that rates its quiet moves."""

import cython
from cython.cimports.libc.stdint import int32_t, int64_t
from cython.cimports.usi_engine.core.network.accumulator import bring_up_to_date
from cython.cimports.usi_engine.core.network.evaluation import MAX_PAIRS
from cython.cimports.usi_engine.core.network.features import move_row, output_bucket
from cython.cimports.usi_engine.core.network.state import (
    ACTIVATED,
    MAX_EVALUATION,
    Accumulator,
    Evaluator,
)
from cython.cimports.usi_engine.core.network.vectors import (
    WIDE_ONE,
    activate_units,
    multiply_rows,
    weigh_squares,
)
from cython.cimports.usi_engine.core.network.weights import (
    DENSE_ONE,
    MAX_NEURONS,
    OUTPUT_ONE,
    WIDE_OUTPUT_ONE,
)


def activate(
    evaluator: cython.pointer[Evaluator], accumulator: cython.pointer[Accumulator]
) -> cython.void:
    if accumulator.known & ACTIVATED:
        return
    weights = cython.address(evaluator.weights)
    half: cython.int
    for half in range(2):
        side = accumulator.position.side ^ half
        bring_up_to_date(evaluator, accumulator, side)
        units = accumulator.units + half * weights.width
        activate_units(weights.vector_bits, units, accumulator.sums[side], weights.width)
    accumulator.known |= ACTIVATED


def evaluate_wide(
    evaluator: cython.pointer[Evaluator], accumulator: cython.pointer[Accumulator]
) -> cython.int:
    weights = cython.address(evaluator.weights)
    side = accumulator.position.side
    bring_up_to_date(evaluator, accumulator, side)
    bring_up_to_date(evaluator, accumulator, side ^ 1)
    bucket = output_bucket(accumulator.position)
    total: int64_t = weigh_squares(
        weights.vector_bits,
        accumulator.sums[side],
        accumulator.sums[side ^ 1],
        weights.outputs + bucket * 2 * weights.width,
        weights.width,
    )
    total = (total + weights.dense_biases[bucket][0]) * weights.scale
    total //= WIDE_ONE * WIDE_ONE * WIDE_OUTPUT_ONE
    return max(-MAX_EVALUATION, min(total, MAX_EVALUATION))


def evaluate(
    evaluator: cython.pointer[Evaluator], accumulator: cython.pointer[Accumulator]
) -> cython.int:
    """The score for the side to move."""
    weights = cython.address(evaluator.weights)
    if not weights.neurons:
        return evaluate_wide(evaluator, accumulator)
    activate(evaluator, accumulator)
    bucket = output_bucket(accumulator.position)
    products = cython.declare(int32_t[MAX_NEURONS])
    products[0] = 0
    multiply_rows(
        weights.vector_bits,
        products,
        accumulator.units,
        weights.dense_rows + bucket * 2 * weights.neurons * weights.width,
        weights.dense_pairs,
        weights.neurons,
        weights.width,
    )
    biases: cython.pointer[int32_t] = weights.dense_biases[bucket]
    outputs: cython.pointer[int32_t] = weights.output_weights[bucket]
    # The first neuron is not clipped: it carries what is linear straight to the output.
    total: int64_t = cython.cast(int64_t, products[0] + biases[0]) * outputs[0]
    neuron: cython.int
    for neuron in range(1, weights.neurons):
        level: int32_t = products[neuron] + biases[neuron]
        total += max(0, min(level, DENSE_ONE)) * outputs[neuron]
    total = total * weights.scale // (DENSE_ONE * OUTPUT_ONE)
    return max(-MAX_EVALUATION, min(total, MAX_EVALUATION))


def rate_moves(
    evaluator: cython.pointer[Evaluator],
    accumulator: cython.pointer[Accumulator],
    moves: cython.p_int,
    count: cython.int,
    logits: cython.pointer[int32_t],
) -> cython.void:
    """The log odds that each quiet move is the best, in units of POLICY_GAIN / DENSE_ONE.

    Only the low 12 bits of each move are read. The network must have neurons.
    """
    activate(evaluator, accumulator)
    weights = cython.address(evaluator.weights)
    position = accumulator.position
    own = weights.views[position.side] + position.kings[position.side]
    other = weights.views[position.side ^ 1] + position.kings[position.side ^ 1]
    pairs = cython.declare(int32_t[MAX_PAIRS])
    index: cython.int
    for index in range(count):
        pairs[2 * index] = move_row(own, position, moves[index] & 4095)
        pairs[2 * index + 1] = weights.policy_half + move_row(other, position, moves[index] & 4095)
    multiply_rows(
        weights.vector_bits,
        logits,
        accumulator.units,
        weights.policy_rows,
        pairs,
        count,
        weights.width,
    )

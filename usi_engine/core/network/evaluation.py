# cython: infer_types=True
"""What the hidden layer gives: a position's score, and the policy that rates its quiet moves."""

import cython
from cython.cimports.libc.stdint import int32_t, int64_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.network.accumulator import bring_up_to_date
from cython.cimports.usi_engine.core.network.evaluation import MAX_PAIRS
from cython.cimports.usi_engine.core.network.features import move_rows, output_bucket
from cython.cimports.usi_engine.core.network.state import (
    MAX_EVALUATION,
    Accumulator,
    Evaluator,
)
from cython.cimports.usi_engine.core.network.vectors import (
    ROW_GROUP,
    WIDE_ONE,
    multiply_rows,
    weigh_neurons,
    weigh_squares,
    whole_groups,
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
    if not accumulator.is_known:
        bring_up_to_date(evaluator, accumulator)


def evaluate_wide(
    evaluator: cython.pointer[Evaluator], accumulator: cython.pointer[Accumulator]
) -> cython.int:
    weights = cython.address(evaluator.weights)
    side = accumulator.position.side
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
    activate(evaluator, accumulator)
    if not weights.neurons:
        return evaluate_wide(evaluator, accumulator)
    bucket = output_bucket(accumulator.position)
    products = cython.declare(int32_t[MAX_NEURONS])
    products[0] = 0
    neurons = whole_groups(weights.neurons)
    multiply_rows(
        weights.vector_bits,
        products,
        accumulator.units,
        weights.dense_rows + bucket * 2 * weights.neurons * weights.width,
        weights.dense_pairs,
        neurons,
        weights.width,
    )
    biases: cython.pointer[int32_t] = weights.dense_biases[bucket]
    # The first neuron is not clipped: it carries what is linear straight to the output.
    total: int64_t = cython.cast(int64_t, products[0] + biases[0]) * weights.linear_weights[bucket]
    total += weigh_neurons(products, biases, weights.output_weights[bucket], neurons, DENSE_ONE)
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

    Only the low 12 bits of each move are read. The network must have neurons, and `logits` room
    for MAX_MOVES.
    """
    activate(evaluator, accumulator)
    weights = cython.address(evaluator.weights)
    position = accumulator.position
    own = weights.views[position.side] + position.kings[position.side]
    other = weights.views[position.side ^ 1] + position.kings[position.side ^ 1]
    pairs = cython.declare(int32_t[MAX_PAIRS])
    policy_half = weights.policy_half
    index: cython.Py_ssize_t
    for index in range(count):
        move_rows(pairs + 2 * index, own, other, position, moves[index] & 4095, policy_half)
    memset(pairs + 2 * count, 0, 2 * ROW_GROUP * cython.sizeof(int32_t))
    multiply_rows(
        weights.vector_bits,
        logits,
        accumulator.units,
        weights.policy_rows,
        pairs,
        whole_groups(count),
        weights.width,
    )

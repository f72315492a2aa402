# cython: infer_types=True
"""What the hidden layer gives: a position's score, and the policy that rates its quiet moves."""

import cython
from cython.cimports.libc.stdint import int32_t, int64_t
from cython.cimports.usi_engine.core.network.accumulator import bring_up_to_date
from cython.cimports.usi_engine.core.network.features import output_bucket
from cython.cimports.usi_engine.core.network.shapes import (
    DENSE_ONE,
    ROW_GROUP,
    WIDE_ONE,
    Policy,
    whole_groups,
)
from cython.cimports.usi_engine.core.network.state import MAX_EVALUATION, Accumulator, Evaluator
from cython.cimports.usi_engine.core.network.vectors import weigh_layer, weigh_moves, weigh_squares
from cython.cimports.usi_engine.core.network.weights import OUTPUT_ONE, WIDE_OUTPUT_ONE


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
        accumulator.perspectives[side].sums,
        accumulator.perspectives[side ^ 1].sums,
        weights.outputs + bucket * 2 * weights.width,
        weights.width,
    )
    total = (total + weights.output_biases[bucket]) * weights.scale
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
    position = accumulator.position
    total: int64_t = weigh_layer(
        weights.vector_bits,
        accumulator.perspectives[position.side].units,
        accumulator.perspectives[position.side ^ 1].units,
        weights.layers + output_bucket(position),
        whole_groups(weights.neurons),
        weights.width,
    )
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

    Only the low 12 bits of each move are read. The network must have neurons. Both lists are
    filled to a whole group with the first move's, so they need room for MAX_MOVES.
    """
    activate(evaluator, accumulator)
    weights = cython.address(evaluator.weights)
    position = accumulator.position
    policy = cython.declare(Policy)
    policy.pieces, policy.kind_rows = position.pieces, 8 * position.tables.squares
    index: cython.int
    for index in range(2):
        side = position.side ^ index
        policy.rows[index] = weights.policy_rows[index]
        policy.move_rows[index] = weights.views[side][position.kings[side]].move_rows
    for index in range(ROW_GROUP - 1):
        moves[count + index] = moves[0]
    weigh_moves(
        weights.vector_bits,
        accumulator.perspectives[position.side].units,
        accumulator.perspectives[position.side ^ 1].units,
        cython.address(policy),
        moves,
        whole_groups(count),
        logits,
        weights.width,
    )

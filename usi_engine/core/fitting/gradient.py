# cython: infer_types=True
"""One sample's way through the network and back. It mirrors network/evaluation.py, in floats."""

import cython
from cython.cimports.libc.math import expf, logf
from cython.cimports.usi_engine.core.board.movegen import legal_moves
from cython.cimports.usi_engine.core.board.types import MAX_MOVES, Position, captured_piece
from cython.cimports.usi_engine.core.fitting.gradient import Pass
from cython.cimports.usi_engine.core.fitting.loops import (
    activate_sums,
    dot_product,
    mix_rows,
    multiply_row,
    spread_row,
)
from cython.cimports.usi_engine.core.fitting.optimiser import use_row
from cython.cimports.usi_engine.core.fitting.workspace import OUTPUT_GAIN, Fit
from cython.cimports.usi_engine.core.network.features import (
    CELLS,
    describe_cells,
    output_bucket,
    row_of_move,
)
from cython.cimports.usi_engine.core.network.shapes import DENSE_ONE, MAX_NEURONS, NARROW_ONE
from cython.cimports.usi_engine.core.network.weights import POLICY_GAIN


def sum_inputs(
    fit: cython.pointer[Fit], work: cython.pointer[Pass], position: cython.pointer[Position]
) -> cython.void:
    describe_cells(work.cells, work.cells + CELLS, position, True)
    index: cython.int
    cell: cython.int
    for index in range(2):
        half = work.halves + index
        side = position.side ^ index
        half.view = fit.views[side] + position.kings[side]
        half.inputs[0] = use_row(fit, fit.bias_rows + half.view.bucket)
        count: cython.int = 1
        for cell in range(CELLS):
            half.inputs[count] = use_row(
                fit, half.view.first[cell] + work.cells[side * CELLS + cell]
            )
            count += work.cells[side * CELLS + cell] != 0
        half.input_count = count
        mix_rows(half.slopes, half.inputs, fit.ones, count, fit.width)
        activate_sums(half.units, half.slopes, NARROW_ONE, fit.width)
    work.reader_count = 0


def read_units(
    fit: cython.pointer[Fit],
    work: cython.pointer[Pass],
    place: cython.int,
    own: cython.int,
    other: cython.int,
) -> cython.float:
    """The hidden layer's product with a pair of rows, which are noted at `place`."""
    work.halves[0].readers[place] = use_row(fit, own)
    work.halves[1].readers[place] = use_row(fit, other)
    total = dot_product(work.halves[0].units, work.halves[0].readers[place], fit.width)
    total += dot_product(work.halves[1].units, work.halves[1].readers[place], fit.width)
    return total / DENSE_ONE


def keep_reader(work: cython.pointer[Pass], place: cython.int, error: cython.float) -> cython.void:
    """Move a reader up among those that have something to learn, if it has."""
    count = work.reader_count
    work.halves[0].readers[count] = work.halves[0].readers[place]
    work.halves[1].readers[count] = work.halves[1].readers[place]
    work.errors[count] = error
    work.reader_count += error != 0


def fit_value(
    fit: cython.pointer[Fit],
    work: cython.pointer[Pass],
    position: cython.pointer[Position],
    target: cython.float,
) -> cython.float:
    """Return the logit of the mover's expected result. Its loss is the squared error."""
    bucket = output_bucket(position)
    biases = use_row(fit, fit.head_rows + bucket)
    outputs = biases + MAX_NEURONS
    levels = cython.declare(cython.float[MAX_NEURONS])
    logit: cython.float = 0
    neuron: cython.int
    for neuron in range(fit.neurons):
        row = fit.dense_rows + 2 * (bucket * fit.neurons + neuron)
        level: cython.float = read_units(fit, work, neuron, row, row + 1) + biases[neuron]
        levels[neuron] = max(0, min(level, 1)) if neuron else level
        logit += OUTPUT_GAIN * levels[neuron] * outputs[neuron]
    expected: cython.float = 1 / (1 + expf(-logit))
    fit.value_loss += (expected - target) * (expected - target)
    error: cython.float = 2 * (expected - target) * expected * (1 - expected) * OUTPUT_GAIN
    for neuron in range(fit.neurons):
        is_open: cython.bint = (neuron == 0) | (levels[neuron] > 0) & (levels[neuron] < 1)
        outputs[fit.to_gradient + neuron] += error * levels[neuron]
        biases[fit.to_gradient + neuron] += error * outputs[neuron] * is_open
        keep_reader(work, neuron, error * outputs[neuron] * is_open)
    return logit


def fit_policy(
    fit: cython.pointer[Fit],
    work: cython.pointer[Pass],
    position: cython.pointer[Position],
    best: cython.int,
) -> cython.void:
    """If the best move is quiet, add the cross-entropy of the policy over all quiet moves."""
    if captured_piece(position, best):
        return
    moves = cython.declare(cython.int[MAX_MOVES])
    odds = cython.declare(cython.float[MAX_MOVES])
    first = work.reader_count
    count: cython.int = 0
    chosen: cython.int = -1
    highest: cython.float = -1e9
    index: cython.int
    for index in range(legal_moves(position, moves)):
        move = moves[index]
        if not captured_piece(position, move):
            own = fit.policy_rows + row_of_move(work.halves[0].view, position, move)
            other = fit.policy_rows + row_of_move(work.halves[1].view, position, move)
            other += fit.policy_half
            odds[count] = POLICY_GAIN * read_units(fit, work, first + count, own, other)
            highest = max(highest, odds[count])
            chosen = count if move == best else chosen
            count += 1
    if chosen < 0:
        return
    behind: cython.float = highest - odds[chosen]
    total: cython.float = 0
    for index in range(count):
        odds[index] = expf(odds[index] - highest)
        total += odds[index]
    fit.policy_loss += behind + logf(total)
    fit.policy_hits += behind == 0
    fit.policy_samples += 1
    # Most moves are already known to be bad, and are not worth the time. The best move gains only
    # what the others lose, or all weights would drift upwards together, into their limit.
    lost: cython.float = 0
    odds[chosen] = 0
    for index in range(count):
        odds[index] = odds[index] / total if odds[index] > 0.002 * total else 0
        lost += odds[index]
    odds[chosen] = -lost
    for index in range(count):
        keep_reader(work, first + index, odds[index] * POLICY_GAIN * fit.policy_weight)


def propagate(fit: cython.pointer[Fit], work: cython.pointer[Pass]) -> cython.void:
    """Add to the gradient of every row that the sample used, in units of 1 / DENSE_ONE."""
    index: cython.int
    for index in range(2):
        half = work.halves + index
        spread_row(
            half.units, half.readers, fit.to_gradient, work.errors, work.reader_count, fit.width
        )
        mix_rows(half.units, half.readers, work.errors, work.reader_count, fit.width)
        multiply_row(half.units, half.slopes, fit.width)
        spread_row(half.units, half.inputs, fit.to_gradient, fit.ones, half.input_count, fit.width)


def fit_sample(
    fit: cython.pointer[Fit],
    position: cython.pointer[Position],
    best: cython.int,
    target: cython.float,
    learns: cython.bint,
) -> cython.float:
    """Count the sample's losses, and return its logit. With no `best` move, the policy rests."""
    work = cython.declare(Pass)
    sum_inputs(fit, cython.address(work), position)
    logit = fit_value(fit, cython.address(work), position, target)
    if best:
        fit_policy(fit, cython.address(work), position, best)
    if learns:
        propagate(fit, cython.address(work))
    return logit

# cython: infer_types=True
"""From parameters to weights, and from the weights' gradients back to the parameters.

A batch uses few of the rows, and only those are touched. The optimiser is AdamW, with one
mean square for a whole row.
"""

import cython
from cython.cimports.libc.math import expf, sqrtf
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.fitting.loops import (
    Row,
    descend_row,
    dot_product,
    hold_at_limit,
    mix_rows,
    round_row,
    spread_row,
)
from cython.cimports.usi_engine.core.fitting.workspace import (
    DENSE_WEIGHT_ONE,
    INPUT_LIMIT,
    MAX_FACTORS,
    Fit,
)
from cython.cimports.usi_engine.core.network.shapes import MAX_DENSE_WEIGHT, NARROW_ONE


def limit_of(fit: cython.pointer[Fit], row: cython.int) -> cython.int:
    return INPUT_LIMIT if row < fit.dense_rows else MAX_DENSE_WEIGHT


def compose_row(fit: cython.pointer[Fit], row: cython.int) -> Row:
    """Add up the row's factors, and round them: the fit sees just what the engine will."""
    used = cython.address(fit.weights)
    weights = used.values + used.count * fit.width
    used.places[row] = used.count
    used.rows[used.count] = row
    used.count += 1
    terms = cython.declare(Row[MAX_FACTORS])
    factors = fit.factors + row * MAX_FACTORS
    count: cython.int = 0
    while count < MAX_FACTORS and factors[count] >= 0:
        terms[count] = fit.parameters + factors[count] * fit.width
        count += 1
    mix_rows(weights, terms, fit.ones, count, fit.width)
    if row < fit.head_rows:
        unit: cython.int = NARROW_ONE if row < fit.dense_rows else DENSE_WEIGHT_ONE
        round_row(weights, unit, limit_of(fit, row), fit.width)
    memset(weights + fit.to_gradient, 0, fit.width * cython.sizeof(cython.float))
    return weights


def forget_rows(fit: cython.pointer[Fit]) -> cython.void:
    place: cython.int
    for place in range(fit.weights.count):
        fit.weights.places[fit.weights.rows[place]] = -1
    fit.weights.count = 0


def gather_gradients(fit: cython.pointer[Fit]) -> cython.void:
    """Add each used row's gradient to each of its factors'."""
    used = cython.address(fit.gradients)
    terms = cython.declare(Row[MAX_FACTORS])
    place: cython.int
    for place in range(fit.weights.count):
        row = fit.weights.rows[place]
        weights = fit.weights.values + place * fit.width
        if row < fit.head_rows:
            hold_at_limit(weights + fit.to_gradient, weights, limit_of(fit, row), fit.width)
        factors = fit.factors + row * MAX_FACTORS
        count: cython.int = 0
        while count < MAX_FACTORS and factors[count] >= 0:
            factor = factors[count]
            if used.places[factor] < 0:
                used.places[factor] = used.count
                used.rows[used.count] = factor
                memset(used.values + used.count * fit.width, 0, fit.width * 4)
                used.count += 1
            terms[count] = used.values + used.places[factor] * fit.width
            count += 1
        spread_row(weights + fit.to_gradient, terms, 0, fit.ones, count, fit.width)


def take_step(fit: cython.pointer[Fit], rate: cython.float, time: cython.float) -> cython.void:
    """`time` is the sum of all rates so far: a row decays also for the steps that it missed."""
    gather_gradients(fit)
    used = cython.address(fit.gradients)
    place: cython.int
    for place in range(used.count):
        row = used.rows[place]
        used.places[row] = -1
        gradient = used.values + place * fit.width
        progress = fit.progress + row
        progress.steps = min(progress.steps + 1, 100)
        square: cython.float = dot_product(gradient, gradient, fit.width) / fit.width
        progress.mean_square += (square - progress.mean_square) / progress.steps
        keep = expf(progress.decay * min(progress.last_time - time, 0))
        progress.last_time = time
        size: cython.float = rate / (sqrtf(progress.mean_square) + fit.epsilon)
        start = row * fit.width
        descend_row(
            fit.parameters + start,
            fit.velocities + start,
            gradient,
            fit.inertia,
            keep,
            size,
            fit.width,
        )
    used.count = 0

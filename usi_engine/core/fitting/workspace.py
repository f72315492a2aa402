# cython: infer_types=True
"""One fitting thread's memory. All threads change the same parameters, without locks."""

from typing import Any

import cython
from cython.cimports.libc.stdint import int32_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board.rules import Rules
from cython.cimports.usi_engine.core.buffers import address_of
from cython.cimports.usi_engine.core.fitting.workspace import (
    DENSE_WEIGHT_ONE,
    INPUT_LIMIT,
    MAX_FACTORS,
    MAX_TERMS,
    OUTPUT_GAIN,
    Progress,
    Used,
)
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large, whole_pages
from cython.cimports.usi_engine.core.network.features import MOVE_KINDS, OUTPUT_BUCKETS, Layout

FACTOR_LIMIT, GAIN = MAX_FACTORS, OUTPUT_GAIN
DENSE_WEIGHT_UNIT, INPUT_WEIGHT_LIMIT = DENSE_WEIGHT_ONE, INPUT_LIMIT
PROGRESS_FIELDS = cython.sizeof(Progress) // cython.sizeof(cython.float)


class Workspace:
    """`progress` has a row for each of `parameters`, which begins with its decay."""

    def __init__(
        self,
        rules: Rules,
        layout: Layout,
        neurons: int,
        factors: Any,
        parameters: Any,
        velocities: Any,
        progress: Any,
        policy_weight: float,
        inertia: float,
        epsilon: float,
    ) -> None:
        self.held = [rules, layout, factors, parameters, velocities, progress]
        fit = cython.address(self.fit)
        fit.tables = rules.tables
        fit.views[0] = layout.views[0]
        fit.views[1] = layout.views[1]
        fit.width = parameters.shape[1]
        fit.neurons = neurons
        fit.bias_rows = layout.size
        fit.dense_rows = fit.bias_rows + layout.buckets
        fit.policy_rows = fit.dense_rows + 2 * OUTPUT_BUCKETS * neurons
        fit.policy_half = MOVE_KINDS * layout.squares
        fit.head_rows = fit.policy_rows + 2 * fit.policy_half
        size: cython.size_t = 4 * (fit.head_rows + OUTPUT_BUCKETS) * MAX_FACTORS
        fit.factors = cython.cast(cython.pointer[int32_t], address_of(factors, size, False))
        size = 4 * parameters.size
        fit.parameters = cython.cast(cython.p_float, address_of(parameters, size, True))
        fit.velocities = cython.cast(cython.p_float, address_of(velocities, size, True))
        size = len(parameters) * cython.sizeof(Progress)
        fit.progress = cython.cast(cython.pointer[Progress], address_of(progress, size, True))
        if factors.max() >= len(parameters):
            raise ValueError("a factor is no row of the parameters")
        fit.policy_weight = policy_weight
        fit.inertia = inertia
        fit.epsilon = epsilon
        for index in range(MAX_TERMS):
            fit.ones[index] = 1
        # Odd, so that a row and its gradient do not compete for the same place in the caches.
        fit.to_gradient = (len(factors) | 1) * fit.width
        make_room(cython.address(fit.weights), len(factors), 2 * fit.to_gradient)
        make_room(cython.address(fit.gradients), len(parameters), parameters.size)

    def __dealloc__(self) -> None:
        free_large(self.fit.weights.values, self.fit.weights.size)
        free_large(self.fit.gradients.values, self.fit.gradients.size)

    def take_losses(self) -> tuple[float, float, float, float]:
        """Since the last call: the squared errors' sum; the policy's loss, hits and samples."""
        fit = cython.address(self.fit)
        sums = fit.value_loss, fit.policy_loss, fit.policy_hits, fit.policy_samples
        fit.value_loss = fit.policy_loss = fit.policy_hits = fit.policy_samples = 0
        return sums


def make_room(
    used: cython.pointer[Used], rows: cython.size_t, floats: cython.size_t
) -> cython.void:
    used.size = whole_pages(4 * (floats + 2 * rows))
    used.values = cython.cast(cython.p_float, allocate_large(used.size))
    if not used.values:
        raise MemoryError
    used.places = cython.cast(cython.pointer[int32_t], used.values + floats)
    used.rows = used.places + rows
    memset(used.places, 255, 4 * rows)

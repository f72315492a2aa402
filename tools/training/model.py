"""The network in floating point, and its conversion to the engine's integers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from notation import Variant
from usi_engine.core.fitting.targets import CENTIPAWNS_PER_LOGIT
from usi_engine.core.fitting.workspace import DENSE_WEIGHT_UNIT, GAIN, INPUT_WEIGHT_LIMIT
from usi_engine.core.network.features import Layout
from usi_engine.core.network.weights import (
    DENSE_LIMIT,
    DENSE_UNIT,
    NARROW_UNIT,
    NEURON_LIMIT,
    OUTPUT_UNIT,
)
from usi_engine.search.network_file import MAX_FILE_BYTES, NetworkFile

from .factors import Parts, factorise
from .shards import TrainingError

Floats = NDArray[np.float32]

NEURONS = 8


def king_buckets(variant: Variant, rank_groups: int) -> bytes:
    """One bucket for each file up to the middle and each of the nearest ranks; the rest of the
    ranks share the last group. No groups means a single bucket."""
    if not rank_groups:
        return bytes(variant.files * variant.ranks)
    half = (variant.files + 1) // 2
    return bytes(
        min(variant.ranks - 1 - row, rank_groups - 1) * half
        + min(column, variant.files - 1 - column)
        for row in range(variant.ranks)
        for column in range(variant.files)
    )


@dataclass(frozen=True)
class Shape:
    variant: Variant
    width: int
    king_buckets: bytes
    neurons: int = NEURONS

    def __post_init__(self) -> None:
        if self.parts().total() * self.width > MAX_FILE_BYTES:
            raise TrainingError(
                f"such a network would take over {MAX_FILE_BYTES >> 20} MB: "
                "give it less width or fewer king ranks"
            )

    def layout(self) -> Layout:
        return Layout(self.variant.files, self.variant.ranks, self.king_buckets)

    def parts(self) -> Parts:
        return Parts.of(self.layout(), self.neurons)


@dataclass(frozen=True)
class Model:
    """Each row of weights is the sum of its `factors`, which number rows of the `parameters`."""

    shape: Shape
    factors: NDArray[np.int32]
    decays: Floats
    parameters: Floats

    @classmethod
    def untrained(cls, shape: Shape, seed: int) -> "Model":
        parts = shape.parts()
        factors, decays, spreads = factorise(parts, shape.variant.files)
        random = np.random.default_rng(seed)
        parameters = random.standard_normal((len(decays), shape.width), np.float32)
        parameters *= spreads[:, None]
        parameters[factors[parts.biases[0], 0]] = 0.15
        head = parameters[factors[parts.heads[0], 0]]
        head[1 : shape.neurons] = 0.2
        head[NEURON_LIMIT : NEURON_LIMIT + shape.neurons] = np.resize([0.5, -0.5], shape.neurons)
        head[NEURON_LIMIT] = 1
        return cls(shape, factors, decays, parameters)

    @classmethod
    def with_rows(cls, shape: Shape, rows: Floats) -> "Model":
        """Each factor takes the mean of what its rows have left, so the finest keeps the least."""
        factors, decays, _ = factorise(shape.parts(), shape.variant.files)
        parameters = np.zeros((len(decays), shape.width), np.float32)
        rest = rows.copy()
        for column in factors.T:
            members = column >= 0
            means = np.zeros_like(parameters)
            np.add.at(means, column[members], rest[members])
            means /= np.maximum(np.bincount(column[members], minlength=len(means)), 1)[:, None]
            parameters += means
            rest -= _sum_of(means, column[:, None])
        # A factor can come at different places in two rows' lists, which leaves a little over.
        finest = np.take_along_axis(factors, (factors >= 0).sum(1, keepdims=True) - 1, 1)[:, 0]
        parameters[finest[finest >= 0]] += (rows - _sum_of(parameters, factors))[finest >= 0]
        return cls(shape, factors, decays, parameters)

    def rows(self) -> Floats:
        return _sum_of(self.parameters, self.factors)

    def regrouped(self, buckets: bytes) -> "Model":
        """With other king buckets, each the mean of those that its squares had."""
        old = self.shape
        if buckets == old.king_buckets:
            return self
        shape = Shape(old.variant, old.width, buckets, old.neurons)
        before, after, source = old.parts(), shape.parts(), self.rows()
        rows = np.zeros((after.total(), shape.width), np.float32)
        rows[after.dense.min() :] = source[before.dense.min() :]
        for bucket in set(buckets):
            former = [
                was for was, now in zip(old.king_buckets, buckets, strict=True) if now == bucket
            ]
            for new_part, old_part in zip(after[:3], before[:3], strict=True):
                rows[new_part[bucket]] = source[old_part[former]].mean(0)
        return Model.with_rows(shape, rows)

    def quantised(self, calibration: float) -> NetworkFile:
        """The engine's form, whose scores are `calibration` times this model's."""
        shape, parts = self.shape, self.shape.parts()
        inputs, dense, heads = np.split(self.rows(), [parts.dense.min(), parts.heads.min()])
        biases = _rounded(heads[:, : shape.neurons], DENSE_UNIT, 1 << 24)
        outputs = _rounded(heads[:, NEURON_LIMIT:][:, : shape.neurons], OUTPUT_UNIT, 8192)
        weights = (
            _rounded(inputs, NARROW_UNIT, INPUT_WEIGHT_LIMIT).astype(np.int8).tobytes()
            + _rounded(dense, DENSE_WEIGHT_UNIT, DENSE_LIMIT).astype(np.int8).tobytes()
            + np.stack([biases, outputs], -1).astype("<i4").tobytes()
        )
        scale = round(CENTIPAWNS_PER_LOGIT * GAIN * calibration)
        board = shape.variant.files, shape.variant.ranks
        return NetworkFile(*board, shape.width, scale, shape.king_buckets, weights, shape.neurons)


def _sum_of(parameters: Floats, factors: NDArray[np.int32]) -> Floats:
    rows = np.zeros((len(factors), parameters.shape[1]), np.float32)
    for column in factors.T:
        rows[column >= 0] += parameters[column[column >= 0]]
    return rows


def _rounded(values: Floats, unit: int, limit: int) -> Floats:
    rounded: Floats = (values * unit).round().clip(-limit, limit)
    return rounded

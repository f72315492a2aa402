"""Models from network files of either format, and networks from fitted models of version 1."""

from collections.abc import Mapping

import numpy as np

from notation import Variant
from usi_engine.core.fitting.targets import CENTIPAWNS_PER_LOGIT
from usi_engine.core.fitting.workspace import DENSE_WEIGHT_UNIT, GAIN
from usi_engine.core.network.features import OUTPUT_BUCKET_COUNT, RESERVE_SHAPE
from usi_engine.core.network.weights import (
    DENSE_UNIT,
    NARROW_UNIT,
    NEURON_LIMIT,
    OUTPUT_UNIT,
    RESERVE_SLOT_COUNT,
    WIDE_OUTPUT_UNIT,
    WIDE_UNIT,
)
from usi_engine.search.network_file import NetworkFile

from .model import NEURONS, Floats, Model, Shape, king_buckets

_KINDS = 6
_WIDE_BIAS_UNIT = WIDE_UNIT**2 * WIDE_OUTPUT_UNIT
# Format 1's output weights reach twice as far as format 2's.
_WIDE_REACH = 2


def model_of(network: NetworkFile, variant: Variant, calibration: float = 1.0) -> Model:
    """A model that gives the network's scores, divided by `calibration`.

    From format 1 it does so only roughly, as the largest weights are beyond format 2's range.
    """
    shape = Shape(variant, network.width, network.king_buckets, network.neurons or NEURONS)
    rows = _narrow_rows(network, shape) if network.neurons else _wide_rows(network, shape)
    rows[shape.parts().heads, NEURON_LIMIT:] *= network.scale / (
        CENTIPAWNS_PER_LOGIT * GAIN * calibration
    )
    return Model.with_rows(shape, rows)


def _narrow_rows(network: NetworkFile, shape: Shape) -> Floats:
    parts = shape.parts()
    first_dense, first_head = parts.dense.min(), parts.heads.min()
    rows = np.zeros((parts.total(), shape.width), np.float32)
    stored = np.frombuffer(network.weights, np.int8, first_head * shape.width)
    rows[:first_head] = stored.reshape(-1, shape.width)
    rows[:first_dense] /= NARROW_UNIT
    rows[first_dense:] /= DENSE_WEIGHT_UNIT
    heads = np.frombuffer(network.weights, "<i4", offset=stored.size).reshape(-1, shape.neurons, 2)
    rows[first_head:, : shape.neurons] = heads[..., 0] / DENSE_UNIT
    rows[first_head:, NEURON_LIMIT:][:, : shape.neurons] = heads[..., 1] / OUTPUT_UNIT
    return rows


def _wide_rows(network: NetworkFile, shape: Shape) -> Floats:
    """The old output becomes the first neuron. The others start at random, and with no say."""
    parts, width = shape.parts(), shape.width
    buckets, squares = parts.squares.shape[:2]
    words = np.frombuffer(network.weights[: -4 * OUTPUT_BUCKET_COUNT], "<i2").reshape(-1, width)
    inputs, biases, outputs = np.split(
        words, [-1 - 2 * OUTPUT_BUCKET_COUNT, -2 * OUTPUT_BUCKET_COUNT]
    )
    inputs = inputs.reshape(buckets, 2, -1, width) / WIDE_UNIT
    pieces, slots = np.split(inputs, [_KINDS * squares], axis=2)
    rows = np.zeros((parts.total(), width), np.float32)
    by_square = pieces.reshape(buckets, 2 * _KINDS, squares, 1, width).transpose(0, 2, 3, 1, 4)
    rows[parts.squares[..., 1:]] = by_square
    totals = slots.reshape(buckets, 2, -1, RESERVE_SLOT_COUNT, width).cumsum(3)
    totals = np.insert(totals, 0, 0, axis=3)
    for kind, counts in enumerate(np.indices(RESERVE_SHAPE)[::-1]):
        rows[parts.reserves] += totals[:, :, kind, counts]
    rows[parts.biases] = biases / WIDE_UNIT

    rows[parts.dense] = np.random.default_rng(0).normal(0, 0.05, (shape.neurons, 2, width))
    rows[parts.dense[:, 0]] = outputs.reshape(-1, 2, width) / (WIDE_OUTPUT_UNIT * _WIDE_REACH)
    output_biases = np.frombuffer(network.weights[-4 * OUTPUT_BUCKET_COUNT :], "<i4")
    rows[parts.heads, 0] = output_biases / (_WIDE_BIAS_UNIT * _WIDE_REACH)
    rows[parts.heads, NEURON_LIMIT] = _WIDE_REACH
    return rows


def network_of_version_1(
    variant: Variant, rank_groups: int, weights: Mapping[str, Floats], calibration: float
) -> NetworkFile:
    """Just the network, of format 1, that the model has always exported to."""
    limit = 127 / WIDE_OUTPUT_UNIT
    outputs = (weights["shared_outputs"] + weights["bucket_outputs"]).clip(-limit, limit)
    content = b"".join(
        (values * unit).round().astype(form).tobytes()
        for values, unit, form in (
            (weights["shared_rows"] + weights["bucket_rows"], WIDE_UNIT, "<i2"),
            (weights["biases"], WIDE_UNIT, "<i2"),
            (outputs, WIDE_OUTPUT_UNIT, "<i2"),
            (weights["output_biases"], _WIDE_BIAS_UNIT, "<i4"),
        )
    )
    scale = round(CENTIPAWNS_PER_LOGIT * GAIN * calibration)
    buckets = king_buckets(variant, rank_groups)
    return NetworkFile(
        variant.files, variant.ranks, len(weights["biases"]), scale, buckets, content
    )

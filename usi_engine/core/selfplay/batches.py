# cython: infer_types=True
"""Turn stored samples into the index arrays that the trainer's sparse layer reads."""

import cython
from cython.cimports.usi_engine.core.board.rules import Rules
from cython.cimports.usi_engine.core.board.types import Position
from cython.cimports.usi_engine.core.network.features import (
    MAX_FEATURES,
    Layout,
    list_features,
    output_bucket,
)
from cython.cimports.usi_engine.core.selfplay.samples import Sample, unpack_sample

FEATURES_PER_VIEW = MAX_FEATURES


def list_batch(
    rules: Rules,
    layout: Layout,
    samples: cython.uchar[::1],
    mirror: cython.bint,
    features: cython.int[::1],
    starts: cython.int[::1],
    buckets: cython.longlong[::1],
) -> int:
    """List each sample's features as the mover sees them, then as the other side does.

    View `n` gets `features[starts[n]:starts[n + 1]]`. The result is how many were written.
    """
    size: cython.int = len(buckets)
    if (
        cython.cast(cython.size_t, len(samples)) != size * cython.sizeof(Sample)
        or len(starts) != 2 * size + 1
        or len(features) < 2 * size * MAX_FEATURES
    ):
        raise ValueError("the arrays do not fit the batch")
    first = cython.cast(cython.pointer[Sample], cython.address(samples[0]))
    unpacked = cython.declare(Position)
    position = cython.address(unpacked)
    count: cython.int = 0
    index: cython.int
    half: cython.int
    for index in range(size):
        if not unpack_sample(first + index, rules.tables, mirror, position):
            raise ValueError("a sample is not a position")
        buckets[index] = output_bucket(position)
        for half in range(2):
            side = position.side ^ half
            starts[2 * index + half] = count
            view = cython.address(layout.views[side][position.kings[side]])
            count += list_features(view, position, cython.address(features[count]))
    starts[2 * size] = count
    return count


def transpose_batch(
    features: cython.int[::1],
    starts: cython.int[::1],
    views: cython.int[::1],
    view_starts: cython.int[::1],
) -> None:
    """The reverse lists: feature `n` is in `views[view_starts[n]:view_starts[n + 1]]`.

    `view_starts` must arrive zeroed, with room for every feature and one more.
    """
    index: cython.int
    view: cython.int
    for index in range(len(features)):
        view_starts[features[index]] += 1
    for index in range(1, len(view_starts)):
        view_starts[index] += view_starts[index - 1]
    for view in range(len(starts) - 2, -1, -1):
        for index in range(starts[view], starts[view + 1]):
            view_starts[features[index]] -= 1
            views[view_starts[features[index]]] = view

# cython: infer_types=True
"""The evaluation: one hidden layer of integers, updated move by move and only when it is needed."""

import cython
from cython.cimports.libc.stdint import int16_t, int64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.usi_engine.core.features import (
    MAX_FEATURES,
    OUTPUT_BUCKETS,
    Layout,
    View,
    list_features,
    output_bucket,
)
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large
from cython.cimports.usi_engine.core.network import (
    ACTIVATION_ONE,
    OUTPUT_WEIGHT_ONE,
    WIDTH_STEP,
    Row,
    activate,
    combine_rows,
    has_avx2,
)
from cython.cimports.usi_engine.core.state import MAX_EVALUATION, MAX_WIDTH, Frame, Weights
from cython.cimports.usi_engine.core.types import (
    NO_MOVE,
    arriving_piece,
    captured_piece,
    is_drop,
    moving_piece,
    origin_of,
    target_of,
)

# For the trainer, which must quantise as the evaluation expects.
ACTIVATION_UNIT = ACTIVATION_ONE
OUTPUT_WEIGHT_UNIT = OUTPUT_WEIGHT_ONE
OUTPUT_BUCKET_COUNT = OUTPUT_BUCKETS
HUGE_PAGE = 2 << 20


class Network:
    """Weights in the machine's byte order; docs/training.md gives their arrangement."""

    def __init__(
        self, layout: Layout, width: int, scale: int, weights: bytes, *, vectors: bool = True
    ) -> None:
        if not 0 < width <= MAX_WIDTH or width % WIDTH_STEP:
            raise ValueError(f"its width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}")
        short_bytes = 2 * width * (layout.size + 1 + 2 * OUTPUT_BUCKETS)
        if len(weights) != short_bytes + 4 * OUTPUT_BUCKETS:
            raise ValueError("it has the wrong number of weights")
        self.size = (len(weights) // HUGE_PAGE + 1) * HUGE_PAGE
        self.weights.features = cython.cast(cython.pointer[int16_t], allocate_large(self.size))
        if not self.weights.features:
            raise MemoryError
        source: cython.p_const_char = weights
        memcpy(self.weights.features, source, short_bytes)
        memcpy(
            self.weights.output_biases,
            source + cython.cast(cython.size_t, short_bytes),
            4 * OUTPUT_BUCKETS,
        )
        self.layout = layout
        self.weights.views[0] = layout.views[0]
        self.weights.views[1] = layout.views[1]
        self.weights.width = width
        self.weights.biases = self.weights.features + layout.size * self.weights.width
        self.weights.outputs = self.weights.biases + self.weights.width
        self.weights.scale = scale
        self.weights.avx2 = vectors and has_avx2()

    def __dealloc__(self) -> None:
        free_large(self.weights.features, self.size)


def row_of(weights: cython.pointer[Weights], feature: cython.int) -> Row:
    return weights.features + feature * weights.width


def sum_from_scratch(
    weights: cython.pointer[Weights],
    frame: cython.pointer[Frame],
    side: cython.int,
    view: cython.pointer[View],
) -> cython.void:
    features = cython.declare(cython.int[MAX_FEATURES])
    rows = cython.declare(Row[MAX_FEATURES])
    count = list_features(view, cython.address(frame.position), features)
    index: cython.int
    for index in range(count):
        rows[index] = row_of(weights, features[index])
    combine_rows(
        weights.avx2, frame.sums[side], weights.biases, rows, count, rows, 0, weights.width
    )


def sum_from_parent(
    weights: cython.pointer[Weights],
    frame: cython.pointer[Frame],
    side: cython.int,
    view: cython.pointer[View],
) -> cython.void:
    parent = frame - 1
    before = cython.address(parent.position)
    move = parent.move
    added = cython.declare(Row[2])
    removed = cython.declare(Row[2])
    changes: cython.int = 0
    if move != NO_MOVE:
        target = view.squares[target_of(move)]
        piece = moving_piece(before, move)
        captured = captured_piece(before, move)
        reserve: cython.p_uchar = before.reserves[before.side]
        slots: cython.p_int = view.reserves[before.side]
        changes = 1
        added[0] = row_of(weights, view.pieces[arriving_piece(before, move)] + target)
        if is_drop(move):
            removed[0] = row_of(weights, slots[piece & 3] + reserve[piece & 3] - 1)
        else:
            removed[0] = row_of(weights, view.pieces[piece] + view.squares[origin_of(move)])
        if captured:
            changes = 2
            added[1] = row_of(weights, slots[captured & 3] + reserve[captured & 3])
            removed[1] = row_of(weights, view.pieces[captured] + target)
    combine_rows(
        weights.avx2,
        frame.sums[side],
        parent.sums[side],
        added,
        changes,
        removed,
        changes,
        weights.width,
    )


def bring_up_to_date(
    weights: cython.pointer[Weights], frame: cython.pointer[Frame], side: cython.int
) -> cython.void:
    """Work forwards from the last frame that was summed with the same view."""
    if frame.summed[side]:
        return
    frame.summed[side] = True
    views = weights.views[side]
    view = views + frame.position.kings[side]
    parent = frame - 1
    if frame.ply == 0 or views[parent.position.kings[side]].identity != view.identity:
        sum_from_scratch(weights, frame, side, view)
    else:
        bring_up_to_date(weights, parent, side)
        sum_from_parent(weights, frame, side, view)


def evaluate(weights: cython.pointer[Weights], frame: cython.pointer[Frame]) -> cython.int:
    """The score for the side to move."""
    side = frame.position.side
    bring_up_to_date(weights, frame, side)
    bring_up_to_date(weights, frame, side ^ 1)
    bucket = output_bucket(cython.address(frame.position))
    outputs = weights.outputs + bucket * 2 * weights.width
    total: int64_t = activate(
        weights.avx2, frame.sums[side], frame.sums[side ^ 1], outputs, weights.width
    )
    total = (total + weights.output_biases[bucket]) * weights.scale
    total //= ACTIVATION_ONE * ACTIVATION_ONE * OUTPUT_WEIGHT_ONE
    return max(-MAX_EVALUATION, min(total, MAX_EVALUATION))

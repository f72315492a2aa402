# cython: infer_types=True
"""The evaluation: one hidden layer of integers, updated move by move and only when it is needed."""

import cython
from cython.cimports.libc.stdint import int16_t, int64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    NO_MOVE,
    PAWN,
    Bitboard,
    arriving_piece,
    captured_piece,
    is_drop,
    moving_piece,
    origin_of,
    target_of,
)
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large, lowest_square
from cython.cimports.usi_engine.core.network.evaluation import (
    ACTIVATION_ONE,
    OUTPUT_WEIGHT_ONE,
    WIDTH_STEP,
    Row,
    activate,
    combine_rows,
    differing_bytes,
    widest_vectors,
)
from cython.cimports.usi_engine.core.network.features import (
    MAX_FEATURES,
    OUTPUT_BUCKETS,
    Layout,
    View,
    output_bucket,
)
from cython.cimports.usi_engine.core.search.state import (
    HUGE_PAGE,
    MAX_EVALUATION,
    MAX_VIEWS,
    MAX_WIDTH,
    Frame,
    Weights,
)

# For the trainer, which must quantise as the evaluation expects.
ACTIVATION_UNIT = ACTIVATION_ONE
OUTPUT_WEIGHT_UNIT = OUTPUT_WEIGHT_ONE
OUTPUT_BUCKET_COUNT = OUTPUT_BUCKETS


class Network:
    """Weights in the machine's byte order; docs/training.md gives their arrangement.

    `vector_bits`, 0, 256 or 512, is the widest vectors to use if the CPU has them.
    """

    def __init__(
        self, layout: Layout, width: int, scale: int, weights: bytes, *, vector_bits: int = 512
    ) -> None:
        if not 0 < width <= MAX_WIDTH or width % WIDTH_STEP:
            raise ValueError(f"its width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}")
        if 2 * layout.size > MAX_VIEWS * layout.bucket_size:
            raise ValueError("it has more king buckets than squares")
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
        self.weights.vector_bits = min(vector_bits, widest_vectors())

    def __dealloc__(self) -> None:
        free_large(self.weights.features, self.size)


def row_of(weights: cython.pointer[Weights], feature: cython.int) -> Row:
    return weights.features + feature * weights.width


def sum_from_view(
    weights: cython.pointer[Weights],
    frame: cython.pointer[Frame],
    side: cython.int,
    view: cython.pointer[View],
) -> cython.void:
    """Start from the last position that had this view, which is seldom very different."""
    position = cython.address(frame.position)
    slot = side * MAX_VIEWS + view.identity
    last = weights.summed + slot
    sums = weights.view_sums + slot * weights.width
    added = cython.declare(Row[MAX_FEATURES])
    removed = cython.declare(Row[MAX_FEATURES])
    additions: cython.int = 0
    removals: cython.int = 0
    occupied: Bitboard = position.masks.occupied[0] | position.masks.occupied[1]
    changed: Bitboard = differing_bytes(last.pieces, position.pieces)
    squares: Bitboard = changed & occupied
    while squares:
        square = lowest_square(squares)
        squares &= squares - 1
        added[additions] = row_of(
            weights, view.pieces[position.pieces[square]] + view.squares[square]
        )
        additions += 1
    squares = changed & last.occupied
    while squares:
        square = lowest_square(squares)
        squares &= squares - 1
        removed[removals] = row_of(weights, view.pieces[last.pieces[square]] + view.squares[square])
        removals += 1
    owner: cython.int
    kind: cython.int
    count: cython.int
    for owner in range(2):
        for kind in range(PAWN, GOLD + 1):
            for count in range(last.reserves[owner][kind], position.reserves[owner][kind]):
                added[additions] = row_of(weights, view.reserves[owner][kind] + count)
                additions += 1
            for count in range(position.reserves[owner][kind], last.reserves[owner][kind]):
                removed[removals] = row_of(weights, view.reserves[owner][kind] + count)
                removals += 1
    base: Row = sums if last.occupied else weights.biases
    combine_rows(
        weights.vector_bits, sums, base, added, additions, removed, removals, weights.width
    )
    combine_rows(weights.vector_bits, frame.sums[side], sums, added, 0, removed, 0, weights.width)
    memcpy(last.pieces, position.pieces, cython.sizeof(last.pieces))
    memcpy(last.reserves, position.reserves, cython.sizeof(last.reserves))
    last.occupied = occupied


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
        weights.vector_bits,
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
        sum_from_view(weights, frame, side, view)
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
        weights.vector_bits, frame.sums[side], frame.sums[side ^ 1], outputs, weights.width
    )
    total = (total + weights.output_biases[bucket]) * weights.scale
    total //= ACTIVATION_ONE * ACTIVATION_ONE * OUTPUT_WEIGHT_ONE
    return max(-MAX_EVALUATION, min(total, MAX_EVALUATION))

# cython: infer_types=True
"""A network file's weights, rearranged for play; docs/formats.md gives their formats."""

import cython
from cython.cimports.libc.stdint import int8_t, int16_t, int32_t, uint32_t
from cython.cimports.libc.string import memcpy
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large, whole_pages
from cython.cimports.usi_engine.core.network.features import (
    HEAVY_COUNTS,
    MOVE_KINDS,
    OUTPUT_BUCKETS,
    PAWN_COUNTS,
    PIECE_STATES,
    RESERVE_STATES,
    Layout,
)
from cython.cimports.usi_engine.core.network.shapes import (
    DENSE_ONE,
    MAX_DENSE_WEIGHT,
    MAX_NEURONS,
    NARROW_ONE,
    WIDE_ONE,
    WIDTH_STEP,
    widest_vectors,
)
from cython.cimports.usi_engine.core.network.weights import (
    MAX_WIDTH,
    OUTPUT_ONE,
    RESERVE_SLOTS,
    WIDE_OUTPUT_ONE,
)

# For the trainer, which must round as the evaluation expects.
WIDE_UNIT, WIDE_OUTPUT_UNIT, RESERVE_SLOT_COUNT = WIDE_ONE, WIDE_OUTPUT_ONE, RESERVE_SLOTS
NARROW_UNIT, DENSE_UNIT, OUTPUT_UNIT = NARROW_ONE, DENSE_ONE, OUTPUT_ONE
DENSE_LIMIT, NEURON_LIMIT = MAX_DENSE_WEIGHT, MAX_NEURONS


class Network:
    """`content` is a file's weights: of format 2 if there are `neurons`, and otherwise of format 1.

    `vector_bits` is the widest vectors to use if the CPU has them; 0 is the portable code.
    """

    def __init__(
        self, layout: Layout, width: int, neurons: int, scale: int, content: bytes, vector_bits: int
    ) -> None:
        self.gain = 100
        if not 0 < width <= MAX_WIDTH or width % WIDTH_STEP:
            raise ValueError(f"its width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}")
        if neurons > MAX_NEURONS:
            raise ValueError(f"its second layer has more than {MAX_NEURONS} neurons")
        self.layout = layout
        self.weights.views[0] = layout.views[0]
        self.weights.views[1] = layout.views[1]
        self.weights.width = width
        self.weights.neurons = neurons
        self.weights.scale = scale
        self.weights.vector_bits = widest_vectors(vector_bits)
        if neurons:
            self._load_narrow(content)
        else:
            self._load_wide(content)

    def __dealloc__(self) -> None:
        free_large(self.weights.rows, self.size)

    def _allocate(self, size: cython.size_t) -> cython.void:
        self.size = whole_pages(size)
        self.weights.rows = cython.cast(cython.pointer[int16_t], allocate_large(self.size))
        if not self.weights.rows:
            raise MemoryError

    def _load_wide(self, content: bytes) -> cython.void:
        """Format 1 has a row for each piece on a square, and for each piece in a reserve."""
        layout = self.layout
        weights = cython.address(self.weights)
        width: cython.size_t = weights.width
        inputs: cython.size_t = layout.buckets * 2 * (6 * layout.squares + 3 * RESERVE_SLOTS)
        size: cython.size_t = 2 * width * (inputs + 1 + 2 * OUTPUT_BUCKETS) + 4 * OUTPUT_BUCKETS
        if cython.cast(cython.size_t, len(content)) != size:
            raise ValueError("it has the wrong number of weights")
        rows: cython.size_t = layout.size + layout.buckets + 2 * OUTPUT_BUCKETS
        self._allocate(2 * width * (rows + 3 * RESERVE_SLOTS))
        weights.biases = weights.rows + layout.size * width
        weights.outputs = weights.biases + layout.buckets * width
        slots = weights.rows + rows * width
        source: cython.p_const_uchar = content
        bucket: cython.int
        owner: cython.int
        kind: cython.int
        square: cython.int
        for bucket in range(layout.buckets):
            first = weights.rows + bucket * layout.bucket_size * width
            for owner in range(2):
                for kind in range(1 + 6 * owner, 7 + 6 * owner):
                    for square in range(layout.squares):
                        read_words(first + (square * PIECE_STATES + kind) * width, source, width)
                        source += 2 * width
                read_words(slots, source, 3 * RESERVE_SLOTS * width)
                source += 2 * 3 * RESERVE_SLOTS * width
                reserve: cython.int = layout.squares * PIECE_STATES + owner * RESERVE_STATES
                add_reserve_rows(first + reserve * width, slots, width)
        for bucket in range(layout.buckets):
            read_words(weights.biases + bucket * width, source, width)
        read_words(weights.outputs, source + 2 * width, 2 * OUTPUT_BUCKETS * width)
        source += 2 * width * (1 + 2 * OUTPUT_BUCKETS)
        for bucket in range(OUTPUT_BUCKETS):
            weights.output_biases[bucket] = read_long(source + 4 * bucket)

    def _load_narrow(self, content: bytes) -> cython.void:
        layout = self.layout
        weights = cython.address(self.weights)
        width: cython.size_t = weights.width
        policy_half: cython.size_t = MOVE_KINDS * layout.squares * width
        input_bytes: cython.size_t = (layout.size + layout.buckets) * width
        dense_bytes: cython.size_t = 2 * OUTPUT_BUCKETS * weights.neurons * width
        size: cython.size_t = input_bytes + dense_bytes + 2 * policy_half
        if cython.cast(cython.size_t, len(content)) != size + 8 * OUTPUT_BUCKETS * weights.neurons:
            raise ValueError("it has the wrong number of weights")
        self._allocate(size + 2 * layout.buckets * width)
        source: cython.p_const_uchar = content
        words = weights.rows
        memcpy(words, source, size)
        index: cython.size_t
        for index in range(input_bytes // 2):
            words[index] ^= 128
        weights.biases = words + size // 2
        words += layout.size * width // 2
        for index in range(layout.buckets * width // 2):
            whole = weights.biases + index + index // (WIDTH_STEP // 2) * (WIDTH_STEP // 2)
            whole[0] = words[index] - 128
            whole[WIDTH_STEP // 2] = words[index] >> 8

        dense = cython.cast(cython.pointer[int8_t], weights.rows) + input_bytes
        weights.policy_rows[0] = dense + dense_bytes
        weights.policy_rows[1] = dense + dense_bytes + policy_half
        beyond: cython.int = 0
        for index in range(size - input_bytes):
            beyond |= (dense[index] > MAX_DENSE_WEIGHT) | (dense[index] < -MAX_DENSE_WEIGHT)
        if beyond:
            raise ValueError(f"a weight after the hidden layer is beyond ±{MAX_DENSE_WEIGHT}")
        weights.has_policy = any(content[input_bytes + dense_bytes : size])
        source += size
        bucket: cython.int
        neuron: cython.int
        for bucket in range(OUTPUT_BUCKETS):
            layer = weights.layers + bucket
            layer.rows = dense + bucket * 2 * weights.neurons * width
            for neuron in range(weights.neurons):
                bias, weight = read_long(source), read_long(source + 4)
                if not (-(1 << 24) <= bias <= 1 << 24 and -8192 <= weight <= 8192):
                    raise ValueError("a bias or an output weight is out of range")
                layer.biases[neuron] = bias
                layer.weights[neuron] = weight
                source += 8
            layer.linear_weight = layer.weights[0]
            layer.weights[0] = 0


def read_words(
    words: cython.pointer[int16_t], source: cython.p_const_uchar, count: cython.size_t
) -> cython.void:
    index: cython.size_t
    for index in range(count):
        words[index] = source[2 * index] | source[2 * index + 1] << 8


def read_long(source: cython.p_const_uchar) -> int32_t:
    top: uint32_t = source[3]
    return cython.cast(int32_t, source[0] | source[1] << 8 | source[2] << 16 | top << 24)


def add_reserve_rows(
    rows: cython.pointer[int16_t], slots: cython.pointer[int16_t], width: cython.size_t
) -> cython.void:
    """Give each state of a reserve the row of a state with one piece less, plus that piece's."""
    state: cython.int
    unit: cython.size_t
    for state in range(1, RESERVE_STATES):
        step: cython.int = 1
        slot: cython.int = state % PAWN_COUNTS - 1
        if state % (PAWN_COUNTS * HEAVY_COUNTS) == 0:
            step = PAWN_COUNTS * HEAVY_COUNTS
            slot = 2 * RESERVE_SLOTS + state // step - 1
        elif slot < 0:
            step = PAWN_COUNTS
            slot = RESERVE_SLOTS + state // step % HEAVY_COUNTS - 1
        row, smaller, added = (
            rows + state * width,
            rows + (state - step) * width,
            slots + slot * width,
        )
        for unit in range(width):
            row[unit] = smaller[unit] + added[unit]

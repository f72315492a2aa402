from libc.stdint cimport int8_t, int16_t, int32_t

from usi_engine.core.network.features cimport MAX_VIEWS, OUTPUT_BUCKETS, Layout, View
from usi_engine.core.network.shapes cimport Layer

cdef enum:
    MAX_WIDTH = 1024
    # Format 1: the weights from the hidden layer to the output, and a reserve's rows for each kind.
    WIDE_OUTPUT_ONE = 64
    RESERVE_SLOTS = 6
    # Format 2: a weight of 1 after the second layer.
    OUTPUT_ONE = 256
    POLICY_GAIN = 4


cdef struct Weights:
    View* views[2]  # by side, then by its king's square
    int16_t* rows
    int16_t* biases  # by king bucket
    int width
    int scale
    int vector_bits  # 0 for portable code
    # Format 1 has no neurons, no policy, and wide rows that know nothing of attacks.
    int neurons
    int16_t* outputs
    int32_t output_biases[OUTPUT_BUCKETS]
    int8_t* policy_rows[2]  # for the mover's units, and for the waiting side's
    bint has_policy  # not if it was fitted to samples with no moves
    Layer layers[OUTPUT_BUCKETS]


cdef class Network:
    cdef Weights weights
    cdef Layout layout
    cdef size_t size
    cdef public int gain  # in percent: the search never reads it, but its scores are shown times that

    cdef void _allocate(self, size_t size)
    cdef void _load_wide(self, bytes content)
    cdef void _load_narrow(self, bytes content)


cdef void read_words(int16_t* words, const unsigned char* source, size_t count) noexcept nogil
cdef int32_t read_long(const unsigned char* source) noexcept nogil
cdef void add_reserve_rows(int16_t* rows, int16_t* slots, size_t width) noexcept nogil

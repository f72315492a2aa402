from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t

from usi_engine.core.network.features cimport Layout, View
from usi_engine.core.search.state cimport Frame, Weights

ctypedef const int16_t* Row


cdef extern from "network/vectors.h" nogil:
    enum:
        ACTIVATION_ONE
        WIDTH_STEP
    int widest_vectors()
    uint32_t differing_bytes(const uint8_t* first, const uint8_t* second)
    void combine_rows(
        int bits, int16_t* sums, Row base, Row* added, int additions, Row* removed, int removals,
        int width,
    )
    int32_t activate(int bits, Row own, Row other, Row weights, int width)


cdef enum:
    OUTPUT_WEIGHT_ONE = 64


cdef class Network:
    cdef Weights weights
    cdef Layout layout
    cdef size_t size


cdef Row row_of(Weights* weights, int feature) noexcept nogil
cdef void sum_from_view(Weights* weights, Frame* frame, int side, View* view) noexcept nogil
cdef void sum_from_parent(Weights* weights, Frame* frame, int side, View* view) noexcept nogil
cdef void bring_up_to_date(Weights* weights, Frame* frame, int side) noexcept nogil
cdef int evaluate(Weights* weights, Frame* frame) noexcept nogil

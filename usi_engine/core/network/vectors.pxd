from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t

from usi_engine.core.network.shapes cimport Layer, Perspective, Policy


cdef extern from "network/vectors.h" nogil:
    void update_wide(int bits, const void* rows, const Perspective* before, Perspective* after, size_t count, size_t width)
    void update_narrow(int bits, const void* rows, const Perspective* before, Perspective* after, size_t count, size_t width)
    int32_t weigh_squares(
        int bits, const int16_t* own, const int16_t* other, const int16_t* weights, size_t width
    )
    int64_t weigh_layer(
        int bits, const uint8_t* own, const uint8_t* other, const Layer* layer, size_t count, size_t width
    )
    void weigh_moves(
        int bits, const uint8_t* own, const uint8_t* other, const Policy* policy, const int* moves,
        size_t count, int32_t* logits, size_t width,
    )

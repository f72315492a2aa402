from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t


cdef extern from "network/vectors.h" nogil:
    enum:
        WIDE_ONE
        NARROW_ONE
        MAX_DENSE_WEIGHT
        WIDTH_STEP
        ROW_GROUP

    ctypedef struct Change:
        int16_t* sums
        int16_t* base
        int32_t* first
        uint8_t* before
        uint8_t* after
        uint8_t* units

    int widest_vectors(int most)
    void update_wide(int bits, const int16_t* rows, const Change* changes, size_t count, size_t width)
    void update_narrow(int bits, const int16_t* rows, const Change* changes, size_t count, size_t width)
    int32_t weigh_squares(
        int bits, const int16_t* own, const int16_t* other, const int16_t* weights, size_t width
    )
    void multiply_rows(
        int bits, int32_t* results, const uint8_t* units, const int8_t* rows, const int32_t* pairs,
        size_t count, size_t width,
    )
    int32_t weigh_neurons(
        const int32_t* products, const int32_t* biases, const int32_t* weights, size_t count, int32_t one
    )


cdef inline int whole_groups(int count) noexcept nogil:
    return (count + ROW_GROUP - 1) & -ROW_GROUP

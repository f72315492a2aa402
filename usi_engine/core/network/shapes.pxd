from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint32_t


cdef extern from "network/shapes.h" nogil:
    enum:
        WIDE_ONE
        NARROW_ONE
        DENSE_ONE
        MAX_DENSE_WEIGHT
        MAX_NEURONS
        WIDTH_STEP
        ROW_GROUP

    ctypedef struct Perspective:
        uint32_t* offsets
        uint8_t* cells
        int32_t* first
        int16_t* sums
        uint8_t* units

    ctypedef struct Layer:
        int32_t* biases
        int32_t* weights
        int64_t linear_weight
        int8_t* rows

    ctypedef struct Policy:
        int8_t* rows[2]
        int16_t* move_rows[2]
        uint8_t* pieces
        size_t kind_rows

    int widest_vectors(int most)
    size_t policy_row(const int16_t* move_rows, const uint8_t* pieces, size_t kind_rows, size_t move)


cdef inline int whole_groups(int count) noexcept nogil:
    return (count + ROW_GROUP - 1) & -ROW_GROUP

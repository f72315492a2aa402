ctypedef float* Row


cdef extern from "fitting/loops.h" nogil:
    void mix_rows(Row total, Row* rows, float* factors, size_t count, size_t width)
    void spread_row(Row values, Row* rows, size_t offset, float* factors, size_t count, size_t width)
    float dot_product(Row first, Row second, size_t width)
    void round_row(Row row, float unit_weight, int limit, size_t width)
    void hold_at_limit(Row gradients, Row row, float limit, size_t width)
    void activate_sums(Row units, Row sums, int one, size_t width)
    void multiply_row(Row row, Row factors, size_t width)
    void descend_row(
        Row row, Row velocity, Row gradients, float inertia, float keep, float rate, size_t width
    )

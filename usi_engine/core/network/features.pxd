from libc.stdint cimport uint8_t

from usi_engine.core.board.types cimport GOLD, SILVER, Position

cdef enum:
    MAX_FEATURES = 32  # that one position can have
    RESERVE_SLOTS = 6  # for each kind and side
    OUTPUT_BUCKETS = 16


# How one side sees the board while its king stands on one square.
cdef struct View:
    int identity  # equal for views that number features alike
    int pieces[16]  # each piece's first feature
    int reserves[2][4]  # the first feature of each side's reserve of each kind
    uint8_t squares[32]


cdef class Layout:
    cdef View views[2][32]
    cdef readonly int bucket_size
    cdef readonly int size


cdef int list_features(View* view, Position* position, int* features) noexcept nogil


# Which heavy pieces each side could drop changes what every weakness on the board is worth.
cdef inline int output_bucket(Position* position) noexcept nogil:
    cdef uint8_t* own = position.reserves[position.side]
    cdef uint8_t* other = position.reserves[position.side ^ 1]
    return (own[SILVER] > 0) | (own[GOLD] > 0) << 1 | (other[SILVER] > 0) << 2 | (other[GOLD] > 0) << 3

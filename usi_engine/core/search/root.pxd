from libc.stdint cimport uint64_t

from usi_engine.core.search.state cimport State

cdef enum:
    ASPIRATION_DEPTH = 4


cdef void begin_search(State* state, int* moves, int count, uint64_t node_limit) noexcept nogil
cdef void move_forward(State* state, int index, int place) noexcept nogil
cdef int search_root(State* state, int first, int depth, int alpha, int beta) noexcept nogil
cdef void search_line(State* state, int first, int depth) noexcept nogil
cdef bint deepen(State* state, int depth, int lines) noexcept nogil
cdef int assist(State* state, State* leader, int lead, int last) noexcept nogil

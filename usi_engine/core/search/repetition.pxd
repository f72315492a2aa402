from libc.stdint cimport uint64_t

from usi_engine.core.search.state cimport Frame, Past, State
from usi_engine.core.board.types cimport Position


cdef void begin_past(Past* past, Position* first) noexcept nogil
cdef void remember(Past* past, Position* position) noexcept nogil
cdef bint was_in_check(State* state, Frame* frame, int plies_ago) noexcept nogil
cdef int cycle_score(State* state, Frame* frame, int length, int win) noexcept nogil
cdef int plies_since_first(Past* past, uint64_t key, int occurrences) noexcept nogil
cdef bint holds_more(Position* now, Position* before) noexcept nogil
cdef int repetition_score(State* state, Frame* frame, int beta) noexcept nogil


cdef inline uint64_t board_bits(uint64_t key) noexcept nogil:
    return <uint64_t>1 << (key & 63) | <uint64_t>1 << (key >> 6 & 63)

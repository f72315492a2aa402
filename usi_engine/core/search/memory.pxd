from libc.stdint cimport uint64_t

from usi_engine.core.search.state cimport RECENT_ENTRIES, Frame, State
from usi_engine.core.search.transposition cimport Bucket, Entry

cdef enum:
    # A recent entry keeps the first place of its pair against those that are more plies shallower.
    PLACE_MARGIN = 2


cdef Bucket* locate(State* state, Frame* frame) noexcept nogil
cdef void recall(State* state, Frame* frame, Bucket* bucket, Entry* entry) noexcept nogil
cdef void record(
    State* state, Frame* frame, Entry* entry, int move, int score, int depth, int bound
) noexcept nogil


cdef inline uint64_t* recent_pair(State* state, uint64_t key) noexcept nogil:
    return state.recent + (key >> 32 & RECENT_ENTRIES - 2)

from libc.stdint cimport uint32_t, uint64_t

from usi_engine.core.search.state cimport EVALUATION_CACHE, Frame, State

cdef enum:
    POLL_INTERVAL = 512


cdef void set_root(State* state) noexcept nogil
cdef void advance_root(State* state, int move) noexcept nogil
cdef Frame* descend(State* state, Frame* frame, int move) noexcept nogil
cdef Frame* descend_by_passing(State* state, Frame* frame) noexcept nogil
cdef Frame* enter(State* state, Frame* child) noexcept nogil
cdef void poll(State* state) noexcept nogil
cdef void extend_pv(Frame* frame, int move) noexcept nogil
cdef int win_with(Frame* frame, int move, int plies) noexcept nogil
cdef int known_score(State* state, Frame* frame, int beta) noexcept nogil
cdef int assess(State* state, Frame* frame) noexcept nogil
cdef int corrected(int evaluation, int correction) noexcept nogil
cdef int no_safe_move_score(Frame* frame) noexcept nogil
cdef int corrected_evaluation(State* state, Frame* frame) noexcept nogil


cdef inline uint32_t* cached_evaluation(State* state, uint64_t key) noexcept nogil:
    return state.evaluations + (key >> 16 & EVALUATION_CACHE - 1)

# A cutoff depends only on its own move's score; any other result on those of all the moves.
cdef inline void inherit_anchor(Frame* frame, bint is_cutoff) noexcept nogil:
    frame.anchor = (frame + 1).anchor if is_cutoff else min(frame.anchor, (frame + 1).anchor)

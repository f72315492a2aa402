from usi_engine.core.search.state cimport Frame, State

cdef enum:
    POLL_INTERVAL = 512


cdef void set_root(State* state) noexcept nogil
cdef Frame* descend(State* state, Frame* frame, int move) noexcept nogil
cdef void poll(State* state) noexcept nogil
cdef void extend_pv(Frame* frame, int move) noexcept nogil
cdef int win_with(Frame* frame, int move, int plies) noexcept nogil
cdef int known_score(State* state, Frame* frame, int beta) noexcept nogil
cdef int assess(State* state, Frame* frame) noexcept nogil
cdef int no_safe_move_score(Frame* frame) noexcept nogil
cdef int corrected_evaluation(State* state, Frame* frame) noexcept nogil

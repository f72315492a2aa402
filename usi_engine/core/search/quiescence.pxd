from usi_engine.core.search.state cimport Frame, State


cdef int quiesce(State* state, Frame* frame, int alpha, int beta) noexcept nogil

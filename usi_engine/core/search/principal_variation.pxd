from usi_engine.core.search.selectivity cimport Node
from usi_engine.core.search.state cimport Frame, State
from usi_engine.core.search.transposition cimport Entry

cdef enum:
    MAX_TRIED = 32


cdef int search(
    State* state, Frame* frame, int depth, int alpha, int beta, bint is_cut
) noexcept nogil
cdef int shortcut_score(State* state, Frame* frame, Node* node, Entry* entry) noexcept nogil
cdef int null_move_score(State* state, Frame* frame, Node* node, int estimate) noexcept nogil
cdef int score_without(State* state, Frame* frame, Node* node, int move, int bar) noexcept nogil
cdef int search_move(
    State* state, Frame* frame, Node* node, int move, int extension, int beta
) noexcept nogil
cdef int search_moves(State* state, Frame* frame, Node* node, Entry* entry, int beta) noexcept nogil

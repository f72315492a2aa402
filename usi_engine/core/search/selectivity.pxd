from usi_engine.core.search.state cimport Frame, State

cdef enum:
    ONE_PLY = 1024  # reductions are worked out in fractions of a ply


# What the pruning and reduction rules know of the node whose moves they judge.
cdef struct Node:
    int depth
    int alpha
    int move_count
    int history  # of the move at hand
    int surprise
    int best
    bint is_pv
    bint was_pv
    bint is_cut
    bint has_table_capture
    bint improving


cdef int base_reduction(State* state, Node* node) noexcept nogil
cdef int reduced_depth(State* state, Node* node) noexcept nogil
cdef bint are_quiets_futile(State* state, Frame* frame, Node* node) noexcept nogil
cdef bint is_pruned(State* state, Frame* frame, Node* node, int move) noexcept nogil
cdef int reduction_of(State* state, Frame* frame, Node* node, int move) noexcept nogil

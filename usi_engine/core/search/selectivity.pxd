from usi_engine.core.board.types cimport Position
from usi_engine.core.search.state cimport Frame, State
from usi_engine.core.search.transposition cimport Entry

cdef enum:
    PLY_BITS = 10
    ONE_PLY = 1 << PLY_BITS  # reductions are worked out in fractions of a ply
    MAX_DOUBLE_EXTENSIONS = 6


# What the pruning and reduction rules know of the node whose moves they judge.
cdef struct Node:
    int depth
    int alpha
    int move_count
    int reduction  # of the move at hand, like the next three
    int reduced_depth
    int history
    int surprise
    int best
    bint is_pv
    bint was_pv
    bint is_cut
    bint has_table_capture
    bint improving


cdef bint is_far_above(State* state, Entry* entry, int depth, int beta) noexcept nogil
cdef int reverse_futility_margin(State* state, Frame* frame, Node* node, int estimate) noexcept nogil
cdef void count_move(State* state, Node* node) noexcept nogil
cdef bint are_quiets_futile(State* state, Frame* frame, Node* node) noexcept nogil
cdef bint is_pruned(State* state, Frame* frame, Node* node, int move) noexcept nogil
cdef int reduction_of(State* state, Frame* frame, Node* node, int move) noexcept nogil
cdef int depth_in_hindsight(State* state, Frame* frame, int depth) noexcept nogil
cdef bint is_sound_check(Position* position, int move) noexcept nogil
cdef bint may_be_singular(State* state, Frame* frame, Node* node, Entry* entry) noexcept nogil
cdef int singular_extension(State* state, Frame* frame, Node* node, int lead) noexcept nogil

from usi_engine.core.state cimport Frame, State
from usi_engine.core.types cimport MAX_MOVES, Position

cdef enum:
    # The stages, in order.
    TABLE_MOVE
    LIST_CAPTURES
    GOOD_CAPTURES
    KILLER
    LIST_QUIETS
    QUIETS
    BAD_CAPTURES

cdef enum:
    # Which quiet moves the search still wants.
    ALL_QUIETS
    CHECKS_ONLY
    NO_QUIETS


cdef struct Picker:
    int stage
    int wanted
    int table_move
    int killer
    int next
    int end
    int bad_captures  # set aside at the front of `moves`
    int history  # of the last move given
    int moves[MAX_MOVES]
    int scores[MAX_MOVES]


cdef void start_picking(Picker* picker, Frame* frame, int table_move, int wanted) noexcept nogil
cdef bint is_pointless(Position* position, int move) noexcept nogil
cdef int take_best(Picker* picker) noexcept nogil
cdef void keep_wanted(Picker* picker, Position* position) noexcept nogil
cdef void list_captures(Picker* picker, State* state, Frame* frame) noexcept nogil
cdef void list_quiets(Picker* picker, State* state, Frame* frame) noexcept nogil
cdef void want_only_checks(Picker* picker, Position* position) noexcept nogil
cdef int next_move(Picker* picker, State* state, Frame* frame) noexcept nogil

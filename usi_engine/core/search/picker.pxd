from usi_engine.core.search.state cimport Frame, State
from usi_engine.core.board.types cimport MAX_MOVES, Bitboard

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

cdef enum:
    PROMOTION_BONUS = 1000


cdef struct Picker:
    int stage
    int wanted
    int table_move
    int killer
    int next
    int end
    int bad_captures  # set aside at the front of `moves`
    int history  # of the last move given
    int moves[MAX_MOVES]  # each is `score * 4096 + move`, so a plain maximum finds the best


cdef void start_picking(Picker* picker, Frame* frame, int table_move, int wanted) noexcept nogil
cdef int take_best(Picker* picker) noexcept nogil
cdef void list_captures(Picker* picker, State* state, Frame* frame) noexcept nogil
cdef void add_quiets(
    Picker* picker, State* state, Frame* frame, int piece, int base, Bitboard targets
) noexcept nogil
cdef void list_quiets(Picker* picker, State* state, Frame* frame) noexcept nogil
cdef void want_only_checks(Picker* picker, Frame* frame) noexcept nogil
cdef int next_move(Picker* picker, State* state, Frame* frame) noexcept nogil

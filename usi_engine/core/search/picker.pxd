from libc.stdint cimport int32_t

from usi_engine.core.board.types cimport MAX_MOVES, Bitboard
from usi_engine.core.search.state cimport Frame, State

cdef enum:
    # The stages, in order.
    TABLE_MOVE
    LIST_CAPTURES
    GOOD_CAPTURES
    KILLER
    LIST_QUIETS
    QUIETS
    BAD_CAPTURES
    UNLIKELY_QUIETS

cdef enum:
    # Which quiet moves the search still wants.
    ALL_QUIETS
    CHECKS_ONLY
    NO_QUIETS

cdef enum:
    PROMOTION_BONUS = 1000
    # A quiet move's surprise is how far the policy rates it below the best, in eighths of a logit.
    UNRATED = -1
    MAX_SURPRISE = 127


cdef struct Picker:
    int stage
    int wanted
    int table_move
    int killer
    int next
    int end
    int bad_captures  # set aside at the front of `moves`
    # Quiet moves that surprise more are given last, and only while `is_desperate`.
    int surprise_limit
    bint is_desperate
    bint is_rated
    int history  # of the last move given
    int surprise
    int quiet_count
    int quiets[MAX_MOVES]  # each is `action << 12 | move`
    int32_t surprises[MAX_MOVES]
    int moves[MAX_MOVES]  # see `ranked`


cdef void start_picking(Picker* picker, Frame* frame, int table_move, int wanted) noexcept nogil
cdef int take_best(Picker* picker) noexcept nogil
cdef void list_captures(Picker* picker, State* state, Frame* frame) noexcept nogil
cdef void add_quiets(Picker* picker, Frame* frame, int piece, int base, Bitboard targets) noexcept nogil
cdef void list_quiets(Picker* picker, Frame* frame) noexcept nogil
cdef int drop_unlikely(Picker* picker, State* state, Frame* frame, int* moves) noexcept nogil
cdef void rank_quiets(Picker* picker, State* state, Frame* frame) noexcept nogil
cdef void want_only_checks(Picker* picker, Frame* frame) noexcept nogil
cdef int next_move(Picker* picker, State* state, Frame* frame) noexcept nogil


# A move, its surprise and its score in one number, so that a plain maximum finds the best.
cdef inline int ranked(int move, int surprise, int score) noexcept nogil:
    return max(-4096, min(score >> 4, 4095)) * (1 << 19) + (surprise << 12 | move)

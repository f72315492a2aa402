from libc.stdint cimport int32_t, uint32_t, uint64_t

from usi_engine.core.board.types cimport MAX_MOVES, Bitboard, Position
from usi_engine.core.search.state cimport Frame, State


cdef extern from "search/quiets.h" nogil:
    enum:
        CHECKS
        SURPRISE_SHIFT
        MAX_SURPRISE
        TOP_SHIFT
        KEY_PADDING

    int* append_moves(int* moves, uint32_t base, uint32_t targets, uint32_t checks, int span)
    size_t keep_likely(int* moves, int32_t* logits, size_t count, int limit, uint32_t* likely)
    uint32_t largest_below(const uint32_t* keys, size_t count, uint32_t last)
    void keep_flagged(uint32_t* keys, size_t count, uint32_t flag)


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
    STEP_SPAN = 16  # a piece's targets lie within so many squares
    # A quiet move's key is the listed move, with its score (12 bits) in place of the action.
    SCORE_STEP_BITS = 5
    MIDDLE_SCORE = 2048


cdef struct Picker:
    int stage
    int wanted
    int table_move
    int killer
    int next
    int end
    int bad_captures  # set aside at the front of `captures`
    # Quiet moves that surprise more are given last, and only while `is_desperate`.
    int surprise_limit
    bint is_desperate
    bint is_rated
    bint fetches_ahead
    int history  # of the last quiet move given
    int surprise
    int quiet_count
    int key_count
    uint32_t last_key
    uint32_t next_key  # found one move early, so that its bucket arrives in time
    uint64_t family  # of the positions after quiet moves
    int captures[MAX_MOVES]  # each is its score, over the move
    int quiets[MAX_MOVES]
    uint32_t keys[MAX_MOVES + KEY_PADDING]


cdef void start_picking(Picker* picker, Frame* frame, int table_move, int wanted) noexcept nogil
cdef int take_best(Picker* picker) noexcept nogil
cdef void list_captures(Picker* picker, State* state, Frame* frame) noexcept nogil
cdef int* add_quiets(
    int* moves, Position* position, int piece, int base, Bitboard targets, Bitboard unchecking
) noexcept nogil
cdef void list_quiets(Picker* picker, Frame* frame) noexcept nogil
cdef void rank_quiets(Picker* picker, State* state, Frame* frame) noexcept nogil
cdef void want_only_checks(Picker* picker) noexcept nogil
cdef int next_move(Picker* picker, State* state, Frame* frame) noexcept nogil

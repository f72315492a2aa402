from libc.stdint cimport int16_t

from usi_engine.core.state cimport Frame, State
from usi_engine.core.types cimport *

cdef enum:
    HISTORY_RANGE = 8192
    NO_ACTION = 0


cdef void nudge(int16_t* entry, int change) noexcept nogil
cdef void score_quiets(State* state, Frame* frame, int* moves, int* scores, int count) noexcept nogil
cdef void update_move(State* state, Frame* frame, int move, Bitboard covered, int change) noexcept nogil
cdef void reward_cutoff(
    State* state, Frame* frame, int depth, int best_move, int* tried, int count
) noexcept nogil
cdef int reserves_index(Position* position) noexcept nogil
cdef int correction_of(State* state, Frame* frame) noexcept nogil
cdef void learn_correction(State* state, Frame* frame, int depth, int error) noexcept nogil


# What arrives on which square. Drops are told apart from steps, as good squares for them differ.
cdef inline int action_of(Position* position, int move) noexcept nogil:
    cdef int kind = (arriving_piece(position, move) & 7) + (6 if is_drop(move) else 0)
    return (position.side * 10 + kind) * 32 + target_of(move)

# Kept apart by whether the target is attacked, and whether a drop is defended or a step escapes.
cdef inline int16_t* quiet_entry(
    State* state, Position* position, int move, Bitboard covered
) noexcept nogil:
    cdef int origin = origin_of(move)
    cdef int target = target_of(move)
    cdef Bitboard motive = covered >> target if is_drop(move) else position.threatened >> origin
    cdef int threats = (position.threatened >> target & 1) | (motive & 1) << 1
    return &state.histories.quiet[position.side][origin][target][threats]

cdef inline int16_t* capture_entry(State* state, Position* position, int move) noexcept nogil:
    return &state.histories.capture[action_of(position, move)][captured_piece(position, move) & 7]

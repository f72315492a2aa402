from libc.stdint cimport int16_t

from usi_engine.core.search.state cimport Frame, Histories, State
from usi_engine.core.board.types cimport *

cdef enum:
    HISTORY_RANGE = 8192
    NO_ACTION = 0


cdef void nudge(int16_t* entry, int change) noexcept nogil
cdef void update_move(State* state, Frame* frame, int move, int change) noexcept nogil
cdef void reward_cutoff(
    State* state, Frame* frame, int depth, int best_move, int* tried, int count
) noexcept nogil
cdef void reward_refutation(State* state, Frame* frame, int depth) noexcept nogil
cdef int reserves_index(Position* position) noexcept nogil
cdef int correction_of(State* state, Frame* frame) noexcept nogil
cdef void learn_correction(State* state, Frame* frame, int depth, int error) noexcept nogil


# An action is what arrives on which square. Drops are told apart, as good squares for them differ.
cdef inline int first_action(int piece, bint dropped) noexcept nogil:
    return ((piece >> 3) * 10 + (piece & 7) + 6 * dropped) * 32

cdef inline int action_of(Position* position, int move) noexcept nogil:
    return first_action(arriving_piece(position, move), is_drop(move)) + target_of(move)

# Kept apart by whether the target is attacked, and whether a drop is defended or a step escapes.
cdef inline int16_t* quiet_entry(State* state, Frame* frame, int origin, int target) noexcept nogil:
    cdef Bitboard threatened = frame.position.threatened
    cdef Bitboard motive = frame.position.covered >> target if origin > DROP else threatened >> origin
    cdef int threats = (threatened >> target & 1) | (motive & 1) << 1
    return &state.histories.quiet[frame.position.side][origin][threats][target]

cdef inline int quiet_history(State* state, Frame* frame, int origin, int action) noexcept nogil:
    cdef Histories* histories = &state.histories
    cdef int enemy_king = frame.position.kings[frame.position.side ^ 1]
    cdef int weighted = (
        state.parameters.king_history_weight * histories.by_enemy_king[enemy_king][action]
        + state.parameters.continuation_weight * (
            histories.continuation[(frame - 1).action][action]
            + histories.continuation[(frame - 2).action][action]
        )
    )
    return quiet_entry(state, frame, origin, action & 31)[0] + (weighted >> 6)

cdef inline int16_t* capture_entry(State* state, Position* position, int move) noexcept nogil:
    return &state.histories.capture[action_of(position, move)][captured_piece(position, move) & 7]

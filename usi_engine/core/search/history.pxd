from libc.stdint cimport int16_t, uint64_t

from usi_engine.core.search.state cimport Frame, Histories, State
from usi_engine.core.board.types cimport *

cdef enum:
    HISTORY_RANGE = 8192
    NO_ACTION = 0
    SIDE_ACTIONS = 9 * 32  # six kinds that step, and three that drop


# The parts of the histories that one position's quiet moves read.
cdef struct QuietRows:
    int16_t* by_origin
    int16_t* by_enemy_king
    int16_t* after_last
    int16_t* after_own
    Bitboard covered
    Bitboard threatened
    int king_weight
    int continuation_weight


cdef void nudge(int16_t* entry, int change) noexcept nogil
cdef void update_move(State* state, Frame* frame, int move, int change) noexcept nogil
cdef void reward_cutoff(
    State* state, Frame* frame, int depth, int best_move, int* tried, int count
) noexcept nogil
cdef void reward_refutation(State* state, Frame* frame, int depth) noexcept nogil
cdef int reserves_index(Position* position) noexcept nogil
cdef int exchange_index(Frame* frame) noexcept nogil
cdef int correction_of(State* state, Frame* frame) noexcept nogil
cdef void learn_correction(State* state, Frame* frame, int depth, int error) noexcept nogil


# An action is what arrives on which square. Drops are told apart, as good squares for them differ.
cdef inline int first_action(int piece, bint dropped) noexcept nogil:
    return ((piece >> 3) * 10 + (piece & 7) + 6 * dropped) * 32

cdef inline int action_of(Position* position, int move) noexcept nogil:
    return first_action(arriving_piece(position, move), is_drop(move)) + target_of(move)

cdef inline QuietRows quiet_rows(State* state, Frame* frame) noexcept nogil:
    cdef Histories* histories = &state.histories
    cdef QuietRows rows
    rows.by_origin = <int16_t*>histories.quiet[frame.position.side]
    rows.by_enemy_king = histories.by_enemy_king[frame.position.kings[frame.position.side ^ 1]]
    rows.after_last = histories.continuation[(frame - 1).action]
    rows.after_own = histories.continuation[(frame - 2).action]
    rows.covered = frame.position.covered
    rows.threatened = frame.position.threatened
    rows.king_weight = state.parameters.king_history_weight
    rows.continuation_weight = state.parameters.continuation_weight
    return rows

# Kept apart by whether the target is attacked, and whether a drop is defended or a step escapes.
cdef inline int16_t* quiet_entry(QuietRows* rows, size_t origin, size_t target) noexcept nogil:
    cdef Bitboard motive = (rows.covered >> target & origin // DROP) | <uint64_t>rows.threatened >> origin
    cdef size_t threats = (rows.threatened >> target & 1) + 2 * (motive & 1)
    return rows.by_origin + (origin * 4 + threats) * 32 + target

cdef inline int quiet_history(QuietRows* rows, size_t origin, size_t action) noexcept nogil:
    cdef int weighted = rows.king_weight * rows.by_enemy_king[action]
    weighted += rows.continuation_weight * (rows.after_last[action] + rows.after_own[action])
    return quiet_entry(rows, origin, action & 31)[0] + (weighted >> 6)

cdef inline int history_of(State* state, Frame* frame, int move) noexcept nogil:
    cdef QuietRows rows = quiet_rows(state, frame)
    return quiet_history(&rows, origin_of(move), action_of(&frame.position, move))

cdef inline int16_t* capture_entry(State* state, Position* position, int move) noexcept nogil:
    return &state.histories.capture[action_of(position, move)][captured_piece(position, move) & 7]

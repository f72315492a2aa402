# Everything that one search thread works on. There are no globals, so engines do not interfere.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t

from usi_engine.core.network.features cimport OUTPUT_BUCKETS, View
from usi_engine.core.intrinsics cimport load_shared, monotonic_seconds
from usi_engine.core.board.types cimport MAX_MOVES, Bitboard, Position

cdef enum:
    MAX_PLY = 120
    MAX_GAME_PLIES = 8192
    MAX_WIDTH = 1024
    HUGE_PAGE = 2 << 20  # memory that is read at random is taken in whole ones
    MAX_VIEWS = 64
    ACTIONS = 640  # what arrives where: see history.pxd

    # Scores are from the view of the side to move. MATE - n wins in n plies.
    MATE = 30000
    MATE_BOUND = 29000
    INFINITE_SCORE = 30001
    NO_SCORE = 30002
    PERPETUAL_WIN = 20000  # the opponent loses if it keeps on checking in a circle
    MAX_EVALUATION = 10000


# Described, with their values, in usi_engine/search/parameters.py.
cdef struct Parameters:
    int aspiration_window
    int reverse_futility_depth, reverse_futility_margin, reverse_futility_improving
    int razor_depth, razor_margin
    int null_move_depth, null_move_base, null_move_slope, null_move_margin
    int probcut_depth, probcut_margin
    int unknown_node_depth
    int late_move_base, late_move_slope
    int futility_depth, futility_base, futility_margin
    int quiet_exchange_margin, capture_exchange_margin, check_exchange_margin
    int history_prune_margin
    int singular_depth, singular_margin, double_extension_margin
    int check_extension
    int reduction_base, reduction_slope, reduction_cut_node, reduction_pv
    int reduction_not_improving, reduction_check, reduction_near_king, reduction_capture
    int reduction_history
    int history_bonus, history_penalty, history_limit
    int check_order_bonus, continuation_weight, king_history_weight
    int correction_weight
    int quiescence_margin
    int mate_in_one
    int reserve_dominance


# The hidden layer of the last position that was summed with some view.
cdef struct CachedAccumulator:
    uint8_t pieces[32]
    uint8_t reserves[2][4]
    Bitboard occupied


cdef struct Weights:
    View* views[2]  # by side, then by its king's square
    int16_t* view_sums
    CachedAccumulator* summed
    int16_t* features
    int16_t* biases
    int16_t* outputs
    int32_t output_biases[OUTPUT_BUCKETS]
    int width
    int scale
    int vector_bits  # 0 for portable code


cdef struct Table:
    uint64_t* entries
    uint64_t buckets
    int generation


# Written by other threads while a search runs.
cdef struct Signals:
    uint64_t stop
    uint64_t deadline  # in microseconds of the monotonic clock; 0 for none


cdef struct Histories:
    int16_t quiet[2][36][4][32]  # side, origin, threats, target
    int16_t by_enemy_king[32][ACTIONS]
    int16_t continuation[ACTIONS][ACTIONS]  # an earlier action, then this one
    int16_t capture[ACTIONS][8]
    int16_t king_correction[2][32][32]
    int16_t reserve_correction[2][4096]
    int16_t action_correction[ACTIONS]


# One ply of the line being searched.
cdef struct Frame:
    Position position
    Bitboard covered  # attacked by the side to move
    int ply
    int unbroken_plies  # since the root or the last null move
    int move  # being tried from here; NO_MOVE for a null move
    int action
    int evaluation
    int excluded_move
    int killer
    int double_extensions
    int16_t* sums[2]  # the network's hidden layer, from each side's view
    bint summed[2]
    int pv_length
    int16_t pv[MAX_PLY + 2]


cdef struct RootMove:
    int move
    int score
    uint64_t nodes
    int pv_length
    int16_t pv[MAX_PLY + 2]


# The game before the root, which comes last.
cdef struct Past:
    int length
    uint64_t keys[MAX_GAME_PLIES + 1]
    uint8_t checks[MAX_GAME_PLIES + 1]
    uint8_t seen[4096]  # by a few bits of the key, to rule most repetitions out at once


cdef struct State:
    int16_t sums[(MAX_PLY + 2) * 2 * MAX_WIDTH]  # first, to be aligned
    int16_t view_sums[2 * MAX_VIEWS * MAX_WIDTH]
    CachedAccumulator summed[2 * MAX_VIEWS]
    Frame frames[MAX_PLY + 4]  # two idle frames, then the root
    Parameters parameters
    Weights weights
    Table* table
    Signals* signals
    uint64_t nodes
    uint64_t node_limit
    uint64_t next_poll
    bint stopped
    int root_depth
    int seldepth
    int logarithms[MAX_MOVES]  # times 32
    int root_count
    RootMove root_moves[MAX_MOVES]
    Past past
    Histories histories


cdef inline bint says_stop(Signals* signals) noexcept nogil:
    cdef uint64_t deadline = load_shared(&signals.deadline)
    return load_shared(&signals.stop) or 0 < deadline <= monotonic_seconds() * 1e6

cdef inline Frame* root_frame(State* state) noexcept nogil:
    return &state.frames[2]

cdef inline bint is_decided(int score) noexcept nogil:
    return score > MAX_EVALUATION or score < -MAX_EVALUATION

cdef inline int clamp(int value, int low, int high) noexcept nogil:
    return low if value < low else high if value > high else value

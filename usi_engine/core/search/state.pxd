# Everything that one search thread works on. There are no globals, so engines do not interfere.

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t

from usi_engine.core.board.types cimport MAX_MOVES, Position
from usi_engine.core.network.state cimport MAX_LINE, Accumulator, Evaluator
from usi_engine.core.search.transposition cimport Transpositions
from usi_engine.core.signals cimport Signals

cdef enum:
    MAX_PLY = MAX_LINE - 2
    MAX_GAME_PLIES = 8192
    # Larger ones are hit more often, but fall out of the processor's cache.
    EVALUATION_CACHE = 1 << 15
    RECENT_ENTRIES = 1 << 14
    ACTIONS = 640  # what arrives where: see history.pxd


# Described, with their values, in usi_engine/search/parameters.py.
cdef struct Parameters:
    int aspiration_window, aspiration_retreat
    int deepen_reduction, shallow_swing
    int reverse_futility_depth, reverse_futility_base, reverse_futility_margin
    int reverse_futility_improving, reverse_futility_doubt, reverse_futility_lead
    int reverse_futility_reserve, reverse_futility_hanging
    int razor_depth, razor_margin
    int null_move_depth, null_move_base, null_move_slope, null_move_margin
    int table_depth, table_cut_margin
    int unknown_node_depth
    int late_move_base, late_move_slope
    int futility_depth, futility_base, futility_margin
    int quiet_exchange_margin, capture_exchange_margin, check_exchange_margin
    int history_prune_margin
    int singular_depth, singular_margin, double_extension_margin, check_extension
    int reduction_base, reduction_slope, reduction_cut_node, reduction_pv
    int reduction_not_improving, reduction_check, reduction_killer, reduction_capture
    int reduction_history, reduction_was_pv, reduction_table_capture
    int reduction_surprise, reduction_rated, reduction_evasion, reduction_deficit
    int shallower_margin, deeper_margin
    int history_bonus, history_penalty, refuted_bonus, history_limit
    int check_order_bonus, continuation_weight, king_history_weight
    int correction_weight
    int quiescence_margin
    int policy_weight, futility_surprise
    int policy_limit_base, policy_limit_slope, policy_limit_improving
    int mate_in_one
    int reserve_dominance


cdef struct Histories:
    int16_t quiet[2][36][4][32]  # side, origin, threats, target
    int16_t by_enemy_king[32][ACTIONS]
    int16_t continuation[ACTIONS][ACTIONS]  # an earlier action, then this one
    int16_t capture[ACTIONS][8]
    int16_t king_correction[2][32][32]
    int16_t reserve_correction[2][4096]
    int16_t action_correction[ACTIONS]
    int16_t exchange_correction[4096]  # by the last two actions


# One ply of the line being searched.
cdef struct Frame:
    Position position
    int ply
    int unbroken_plies  # since the root or the last null move
    int move  # being tried from here; NO_MOVE for a null move
    int action
    int evaluation
    int excluded_move
    int killer
    int double_extensions
    int reduction  # of the move that led here
    int doubt  # how far the corrections moved the evaluation
    # The earliest ply whose position the score depends on, through a repetition; -1 for the game's.
    int anchor
    uint64_t earlier_boards  # a few bits of each, with the same side to move, to rule repetitions out
    Accumulator* accumulator
    int pv_length
    int16_t pv[MAX_PLY + 2]
    uint8_t padding[56]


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
    # These four come first, to be aligned. The first three fill whole cache lines.
    Frame frames[MAX_PLY + 4]  # two idle frames, then the root
    uint64_t recent[RECENT_ENTRIES]  # in pairs, as the table has them; the deeper comes first
    Histories histories
    Evaluator evaluator
    Parameters parameters
    Transpositions* transpositions
    Signals* signals
    Signals* team_signals  # set when the first thread has finished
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
    uint32_t evaluations[EVALUATION_CACHE]  # each has 16 bits of a key, over the network's score


cdef inline Frame* root_frame(State* state) noexcept nogil:
    return &state.frames[2]

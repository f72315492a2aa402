from libc.stdint cimport uint64_t

from usi_engine.core.board.types cimport Position
from usi_engine.core.selfplay.samples cimport Sample
from usi_engine.core.search.state cimport State

cdef enum:
    MAX_PLIES = 300
    MIN_OPENING_PLIES = 2
    MAX_OPENING_PLIES = 9
    # An opening this lopsided teaches little, so it is not played out.
    MAX_OPENING_SCORE = 500
    # One move in so many is random while the game is young, to reach positions off the beaten path.
    WANDER_ODDS = 24
    WANDER_PLIES = 30
    # Where games are resigned, one in so many is still played out, or endings would be forgotten.
    PLAYED_OUT_ODDS = 12
    HOPELESS_SCORE = 800
    # Of 100 games, so many branch off from an earlier one: with both kings entered, or just late.
    ENTERED_SHARE = 3
    LATE_SHARE = 50
    LATE_PLY = 20
    BRANCH_SCORE = 200
    BRANCH_TRIES = 2000
    # Short games are many, and need longer openings to differ.
    EXTRA_OPENING_PLIES = 2
    MAX_DEPTH = 60


cdef struct Plan:
    uint64_t seed
    int nodes
    int resign_score  # 0 for never


cdef int draw_below(uint64_t* seed, int limit) noexcept nogil
cdef int think(State* state, int* moves, int count, int nodes) noexcept nogil
cdef int final_result(State* state, int count) noexcept nogil
cdef int entered_kings(Position* position) noexcept nogil
cdef int choose_branch(Position* root, Plan* plan, Sample* samples, int count) noexcept nogil
cdef bint play_opening(State* state, Plan* plan, int first_ply) noexcept nogil
cdef int likely_result(uint64_t* seed, int score) noexcept nogil
cdef bint is_given_up(Position* position, Plan* plan, Sample* sample, bint began_entered) noexcept nogil
cdef int play_game(State* state, Plan* plan, int first_ply, Sample* samples) noexcept nogil
cdef int play_games(State* state, Plan* plan, int positions, Sample* samples) noexcept nogil

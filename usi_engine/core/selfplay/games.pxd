from libc.stdint cimport uint64_t

from usi_engine.core.selfplay.samples cimport Sample
from usi_engine.core.search.state cimport State

cdef enum:
    MAX_PLIES = 160
    MIN_OPENING_PLIES = 2
    MAX_OPENING_PLIES = 9
    # An opening this lopsided teaches little, so it is not played out.
    MAX_OPENING_SCORE = 500
    # One move in so many is random while the game is young, to reach positions off the beaten path.
    WANDER_ODDS = 24
    WANDER_PLIES = 30
    MAX_DEPTH = 60


cdef int draw_below(uint64_t* seed, int limit) noexcept nogil
cdef int think(State* state, int* moves, int count, int nodes) noexcept nogil
cdef int final_result(State* state, int count) noexcept nogil
cdef int play_game(State* state, uint64_t* seed, int nodes, Sample* samples) noexcept nogil
cdef int play_games(State* state, uint64_t seed, int nodes, int positions, Sample* samples) noexcept nogil

from libc.stdint cimport uint64_t

from usi_engine.core.selfplay.samples cimport Sample
from usi_engine.core.solver.types cimport *

cdef enum:
    GAME_PLIES = 120
    OPENING_PLIES = 12   # at most, at random
    SIDE_LINE_PLIES = 8  # at most
    SHORTEST_PLIES = 4   # the search sees an earlier end without asking the network
    # How far below the best a move may be scored and still be played, at random up to this.
    CAREFUL = 150
    CARELESS = 1500

cdef class Sampler:
    cdef bytes table
    cdef const unsigned char* plies
    cdef int centipawns[256]
    cdef uint64_t seed
    cdef unsigned char* taken
    cdef Sample* next
    cdef Sample* end

    cdef void _play_game(self, Position position) noexcept nogil
    cdef Position _choose(self, Position position, int sloppiness) noexcept nogil
    cdef void _record(self, Position position, int ply) noexcept nogil

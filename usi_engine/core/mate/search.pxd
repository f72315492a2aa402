from libc.stdint cimport uint64_t

from usi_engine.core.mate.proofs cimport Facts
from usi_engine.core.search.state cimport MAX_GAME_PLIES
from usi_engine.core.signals cimport Signals
from usi_engine.core.board.types cimport Position

cdef enum:
    MAX_REPLIES = 32
    NO_WALK = -1


cdef struct Problem:
    Facts facts
    Signals* signals
    uint64_t nodes
    uint64_t node_limit
    bint stopped
    # Positions of the game so far that would end it by occurring once more.
    int exhausted_count
    uint64_t exhausted[MAX_GAME_PLIES + 1]


cdef bint must_stop(Problem* problem) noexcept nogil
cdef bint ends_game(Problem* problem, Position* position) noexcept nogil
cdef int list_checks(Position* position, int* moves) noexcept nogil
cdef int list_replies(Position* position, int* moves) noexcept nogil
cdef int one_ply_more(int plies) noexcept nogil
cdef int attack(Problem* problem, Position* position, int limit) noexcept nogil
cdef int try_checks(Problem* problem, Position* position, int limit, int* best) noexcept nogil
cdef int defend(Problem* problem, Position* position, int limit) noexcept nogil
cdef int defend_last(Problem* problem, Position* position, int* replies, int count) noexcept nogil

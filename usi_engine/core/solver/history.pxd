from usi_engine.core.solver.reader cimport Reader
from usi_engine.core.solver.types cimport *

cdef enum:
    NEVER = 400  # a win that would take longer counts as spoilt

cdef class History:
    cdef Reader reader
    cdef set drawn
    cdef int safe[2]
    cdef dict at_least
    cdef dict at_most
    cdef object give_up
    cdef long long nodes

    cdef int _plies(self, Position position, int score, int limit) except -1
    cdef int _plies_of_winner(self, Position position, int limit) except -1
    cdef int _plies_of_loser(self, Position position, int limit) except -1

cdef int _winner(Position position, int score) noexcept nogil

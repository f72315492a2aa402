from usi_engine.core.mate.search cimport Problem
from usi_engine.core.board.types cimport Position
from usi_engine.core.signals cimport StopSignal
from usi_engine.core.worker cimport Worker

cdef enum:
    MAX_PENDING = 131072


cdef struct Walk:
    int number
    int count
    Position* pending


cdef class MateSolver:
    cdef Problem problem
    cdef Position root
    cdef Walk walk
    cdef int limit  # no mate is shorter
    # Held so that what the structs point to stays alive.
    cdef Worker worker
    cdef StopSignal stop_signal


cdef bint follow_defence(Problem* problem, Walk* walk, Position* position) noexcept nogil
cdef bint defence_is_closed(Problem* problem, Walk* walk, Position* root) noexcept nogil
cdef int longest_reply(Problem* problem, Position* position, int plies) noexcept nogil

from usi_engine.core.network cimport Network
from usi_engine.core.rules cimport Rules
from usi_engine.core.state cimport Signals, State
from usi_engine.core.table cimport TranspositionTable


cdef class Switch:
    cdef Signals signals


cdef class Worker:
    cdef State* state
    # Held so that what `state` points to stays alive.
    cdef Rules rules
    cdef Network network
    cdef TranspositionTable table
    cdef Switch switch


cdef size_t state_bytes() noexcept nogil
cdef void advance_root(State* state, int move) noexcept nogil

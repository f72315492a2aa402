from usi_engine.core.network.evaluation cimport Network
from usi_engine.core.board.rules cimport Rules
from usi_engine.core.search.state cimport Signals, State
from usi_engine.core.search.transposition cimport TranspositionTable


cdef class StopSignal:
    cdef Signals signals


cdef class Worker:
    cdef State* state
    # Held so that what `state` points to stays alive.
    cdef Rules rules
    cdef Network network
    cdef TranspositionTable table
    cdef StopSignal stop_signal


cdef size_t state_bytes() noexcept nogil
cdef void advance_root(State* state, int move) noexcept nogil

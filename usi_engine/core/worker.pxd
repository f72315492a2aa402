from usi_engine.core.board.rules cimport Rules
from usi_engine.core.network.weights cimport Network
from usi_engine.core.search.state cimport State
from usi_engine.core.search.transposition cimport TranspositionTable
from usi_engine.core.signals cimport StopSignal


cdef class Worker:
    cdef State* state
    # Held so that what `state` points to stays alive.
    cdef Rules rules
    cdef Network network
    cdef TranspositionTable table
    cdef StopSignal stop_signal
    cdef StopSignal team_signal

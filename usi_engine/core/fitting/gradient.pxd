from usi_engine.core.board.types cimport MAX_MOVES, Position
from usi_engine.core.fitting.loops cimport Row
from usi_engine.core.fitting.workspace cimport MAX_TERMS, Fit
from usi_engine.core.network.features cimport CELLS, View
from usi_engine.core.network.shapes cimport MAX_NEURONS
from usi_engine.core.network.weights cimport MAX_WIDTH

cdef enum:
    MAX_READERS = MAX_NEURONS + MAX_MOVES


# One side's half of the hidden layer, for one sample.
cdef struct Half:
    float units[MAX_WIDTH]
    float slopes[MAX_WIDTH]
    View* view
    int input_count
    Row inputs[MAX_TERMS]
    Row readers[MAX_READERS]  # the rows that are multiplied with the units


cdef struct Pass:
    Half halves[2]  # the mover's first
    unsigned char cells[2 * CELLS]
    int reader_count
    float errors[MAX_READERS]  # the loss's derivative by each reader's product


cdef void sum_inputs(Fit* fit, Pass* work, Position* position) noexcept nogil
cdef float read_units(Fit* fit, Pass* work, int place, int own, int other) noexcept nogil
cdef void keep_reader(Pass* work, int place, float error) noexcept nogil
cdef float fit_value(Fit* fit, Pass* work, Position* position, float target) noexcept nogil
cdef void fit_policy(Fit* fit, Pass* work, Position* position, int best) noexcept nogil
cdef void propagate(Fit* fit, Pass* work) noexcept nogil
cdef float fit_sample(Fit* fit, Position* position, int best, float target, bint learns) noexcept nogil

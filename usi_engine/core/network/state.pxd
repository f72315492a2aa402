# What one thread needs to evaluate the positions along a line.

from libc.stdint cimport int16_t, uint8_t

from usi_engine.core.board.types cimport Position
from usi_engine.core.network.features cimport CELLS, MAX_VIEWS
from usi_engine.core.network.weights cimport MAX_WIDTH, Weights

cdef enum:
    MAX_LINE = 122
    MAX_EVALUATION = 10000


# The hidden layer for one position of a line. The one before it belongs to the position before.
cdef struct Accumulator:
    uint8_t cells[2][CELLS]  # as each side sees them
    Position* position
    int16_t* sums[2]
    uint8_t* units  # the mover's, then the other side's
    bint is_known
    bint is_root
    uint8_t padding[24]  # to whole cache lines


cdef struct Evaluator:
    int16_t line_memory[MAX_LINE * 3 * MAX_WIDTH]  # first, to be aligned
    # For each view of each side, the last position that was refreshed with it.
    int16_t cached_sums[2 * MAX_VIEWS * MAX_WIDTH]
    uint8_t cached_cells[2 * MAX_VIEWS][CELLS]
    Accumulator accumulators[MAX_LINE]
    bint is_cached[2 * MAX_VIEWS]
    Weights weights

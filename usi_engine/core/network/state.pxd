# What one thread needs to evaluate the positions along a line.

from libc.stdint cimport int16_t, uint8_t

from usi_engine.core.board.types cimport Position
from usi_engine.core.network.features cimport MAX_VIEWS
from usi_engine.core.network.shapes cimport Perspective
from usi_engine.core.network.weights cimport MAX_WIDTH, Weights

cdef enum:
    MAX_LINE = 122
    MAX_EVALUATION = 10000


# The hidden layer for one position of a line. The one before it belongs to the position before.
cdef struct Accumulator:
    Perspective perspectives[2]  # by side
    Position* position
    bint is_known
    uint8_t padding[52]  # to whole cache lines


cdef struct Evaluator:
    # All but the last are aligned.
    int16_t line_memory[MAX_LINE * 3 * MAX_WIDTH]
    int16_t cache_memory[2 * MAX_VIEWS * MAX_WIDTH]
    Perspective cache[2][MAX_VIEWS]  # for each view of each side, the last position that was refreshed with it
    Accumulator before_line  # it has no views, so what starts from it is refreshed
    Accumulator accumulators[MAX_LINE]
    Weights weights

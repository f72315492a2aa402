from libc.stdint cimport int32_t

from usi_engine.core.board.types cimport MAX_MOVES
from usi_engine.core.network.state cimport Accumulator, Evaluator

cdef enum:
    MAX_PAIRS = 2 * MAX_MOVES + 8  # with room to fill the last group


cdef void activate(Evaluator* evaluator, Accumulator* accumulator) noexcept nogil
cdef int evaluate_wide(Evaluator* evaluator, Accumulator* accumulator) noexcept nogil
cdef int evaluate(Evaluator* evaluator, Accumulator* accumulator) noexcept nogil
cdef void rate_moves(
    Evaluator* evaluator, Accumulator* accumulator, int* moves, int count, int32_t* logits
) noexcept nogil

from libc.stdint cimport int32_t

from usi_engine.core.network.state cimport Accumulator, Evaluator


cdef void activate(Evaluator* evaluator, Accumulator* accumulator) noexcept nogil
cdef int evaluate_wide(Evaluator* evaluator, Accumulator* accumulator) noexcept nogil
cdef int evaluate(Evaluator* evaluator, Accumulator* accumulator) noexcept nogil
cdef void rate_moves(
    Evaluator* evaluator, Accumulator* accumulator, int* moves, int count, int32_t* logits
) noexcept nogil

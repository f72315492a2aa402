from libc.stdint cimport int16_t, uint8_t

from usi_engine.core.network.features cimport View
from usi_engine.core.network.state cimport Accumulator, Evaluator
from usi_engine.core.network.weights cimport Weights


cdef void use_weights(Evaluator* evaluator, Weights* weights) noexcept nogil
cdef void exchange_rows(
    Weights* weights, View* view, int16_t* sums, int16_t* base, uint8_t* before, uint8_t* after
) noexcept nogil
cdef void refresh(Evaluator* evaluator, Accumulator* accumulator, int side, View* view) noexcept nogil
cdef void bring_up_to_date(Evaluator* evaluator, Accumulator* accumulator, int side) noexcept nogil

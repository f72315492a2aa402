from usi_engine.core.network.features cimport View
from usi_engine.core.network.state cimport Accumulator, Evaluator
from usi_engine.core.network.shapes cimport Perspective
from usi_engine.core.network.weights cimport Weights


cdef void use_weights(Evaluator* evaluator, Weights* weights) noexcept nogil
cdef void exchange_rows(Weights* weights, Perspective* before, Perspective* after, int count) noexcept nogil
cdef void refresh(Evaluator* evaluator, Perspective* perspective, int side, View* view) noexcept nogil
cdef void bring_up_to_date(Evaluator* evaluator, Accumulator* accumulator) noexcept nogil

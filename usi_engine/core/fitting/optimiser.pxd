from usi_engine.core.fitting.loops cimport Row
from usi_engine.core.fitting.workspace cimport Fit


cdef int limit_of(Fit* fit, int row) noexcept nogil
cdef Row compose_row(Fit* fit, int row) noexcept nogil
cdef void forget_rows(Fit* fit) noexcept nogil
cdef void gather_gradients(Fit* fit) noexcept nogil
cdef void take_step(Fit* fit, float rate, float time) noexcept nogil


# A row's weights.
cdef inline Row use_row(Fit* fit, int row) noexcept nogil:
    cdef int place = fit.weights.places[row]
    return compose_row(fit, row) if place < 0 else fit.weights.values + place * fit.width

from usi_engine.core.solver.reader cimport Reader
from usi_engine.core.solver.types cimport *

cdef class Census:
    cdef Reader reader
    cdef Word* reached
    cdef Word* expanded
    cdef long long totals[256]

    cdef long long _expand(self, int block) noexcept nogil

cdef bint _agrees(const unsigned char* plies, int offset) noexcept nogil
cdef int _folded_offset(Position position) noexcept nogil

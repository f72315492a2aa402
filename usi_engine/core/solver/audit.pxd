from usi_engine.core.solver.types cimport *

cdef class Census:
    cdef bytes table
    cdef const unsigned char* plies
    cdef Word* reached
    cdef Word* expanded
    cdef long long totals[256]

    cdef long long _expand(self, int block) noexcept nogil

cdef bint _agrees(const unsigned char* plies, int offset) noexcept nogil
cdef int _folded_offset(Position position) noexcept nogil

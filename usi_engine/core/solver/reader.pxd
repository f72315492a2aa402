from usi_engine.core.solver.types cimport *

cdef enum:
    CHUNK_BITS = 12

cdef class Reader:
    cdef object view
    cdef const unsigned char* plies
    cdef bytearray trusted
    cdef object check

    cpdef int score(self, Position position) except? -9999

from usi_engine.core.solver.types cimport *

cdef enum:
    CHUNK_BITS = 12
    KEPT_CHUNKS = 8192

cdef class Reader:
    cdef dict chunks
    cdef object read_chunk

    cpdef int score(self, Position position) except? -9999
    cdef int _plies_at(self, int offset) except -1

cdef const unsigned char* whole_table(bytes table) except NULL

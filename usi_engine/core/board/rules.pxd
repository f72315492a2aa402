from usi_engine.core.board.types cimport Tables


cdef class Rules:
    cdef Tables* tables

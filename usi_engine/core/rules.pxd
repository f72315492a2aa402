from usi_engine.core.types cimport Tables


cdef class Rules:
    cdef Tables* tables

from libc.stdint cimport uint64_t

from usi_engine.core.board.types cimport Position


cdef uint64_t count_in_parts(Position* position, int depth, uint64_t* stop) except? 0

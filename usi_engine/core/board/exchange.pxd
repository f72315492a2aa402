from usi_engine.core.board.types cimport Bitboard, Position


cdef int exchange_value(int piece) noexcept nogil
cdef int material_gain(Position* position, int move) noexcept nogil
cdef bint exchange_reaches(Position* position, int move, int threshold) noexcept nogil
cdef int cheapest_of(Position* position, Bitboard squares) noexcept nogil

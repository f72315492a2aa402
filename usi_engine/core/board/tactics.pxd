from usi_engine.core.board.types cimport Bitboard, Position


cdef int mating_move(Position* position) noexcept nogil
cdef int mating_step(Position* position, int target, Bitboard exits) noexcept nogil
cdef int winning_king_move(Position* position) noexcept nogil

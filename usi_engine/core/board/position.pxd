from libc.stdint cimport uint64_t

from usi_engine.core.board.types cimport Position, Tables


cdef void clear_position(Position* position, Tables* tables) noexcept nogil
cdef void set_up(
    Position* position, Tables* tables, const unsigned char* pieces, const unsigned char* reserves,
    int side,
) noexcept nogil
cdef void put_piece(Position* position, int piece, int square) noexcept nogil
cdef void add_to_reserve(Position* position, int side, int kind, int count) noexcept nogil
cdef void set_turn(Position* position, int side) noexcept nogil
cdef void find_threats(Position* position, Tables* tables, size_t side) noexcept nogil
cdef void make_move(Position* before, unsigned int move, Position* after) noexcept nogil
cdef uint64_t key_after_quiet(Position* position, unsigned int move) noexcept nogil
cdef void pass_turn(Position* before, Position* after) noexcept nogil

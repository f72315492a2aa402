from libc.stdint cimport uint64_t

from usi_engine.core.board.types cimport Masks, Position, Tables


cdef void toggle(Masks* masks, Masks* change) noexcept nogil
cdef void clear_position(Position* position, Tables* tables) noexcept nogil
cdef void put_piece(Position* position, int piece, int square) noexcept nogil
cdef void lift_piece(Position* position, int square) noexcept nogil
cdef void add_to_reserve(Position* position, int side, int kind, int count) noexcept nogil
cdef void set_turn(Position* position, int side) noexcept nogil
cdef uint64_t key_after(Position* position, int move) noexcept nogil
cdef void make_move(Position* before, int move, Position* after) noexcept nogil
cdef void pass_turn(Position* before, Position* after) noexcept nogil

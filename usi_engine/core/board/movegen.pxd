from libc.stdint cimport uint64_t

from usi_engine.core.board.types cimport Bitboard, Position

cdef enum:
    # How a game stands for the side to move.
    UNDECIDED = 0
    WON = 1
    DRAWN = 2
    LOST = 3


cdef int race_result(Position* position) noexcept nogil
cdef Bitboard evasion_targets(Position* position) noexcept nogil
cdef Bitboard drop_targets(Position* position, int kind) noexcept nogil
cdef int add_steps(
    Position* position, Bitboard origins, Bitboard targets, int* moves, int count
) noexcept nogil
cdef int add_safe_steps(Position* position, Bitboard targets, int* moves, int count) noexcept nogil
cdef int add_drops(Position* position, Bitboard targets, int* moves, int count) noexcept nogil
cdef int legal_moves(Position* position, int* moves) noexcept nogil
cdef int count_legal_moves(Position* position) noexcept nogil
cdef bint is_safe_move(Position* position, int move) noexcept nogil
cdef uint64_t count_leaves(Position* position, int depth, uint64_t* stop) noexcept nogil

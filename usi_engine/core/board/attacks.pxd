# Who attacks what. No piece slides, so an attack never depends on what stands in between.

from usi_engine.core.board.types cimport *


cdef inline Bitboard steps_from(Position* position, int piece, int square) noexcept nogil:
    return position.tables.steps[piece][square]

cdef inline Bitboard king_zone(Position* position, int side) noexcept nogil:
    return steps_from(position, KING, position.kings[side])

cdef inline Bitboard empty_squares(Position* position) noexcept nogil:
    return position.tables.board & ~(position.masks.occupied[0] | position.masks.occupied[1])

# Where the side to move's `piece` would give check from.
cdef inline Bitboard checking_squares(Position* position, int piece) noexcept nogil:
    return position.tables.origins[piece][position.kings[position.side ^ 1]]

cdef inline bint gives_check(Position* position, int move) noexcept nogil:
    return checking_squares(position, arriving_piece(position, move)) >> target_of(move) & 1

cdef inline Bitboard sidestep(Tables* tables, Bitboard squares) noexcept nogil:
    return (squares & tables.not_left_edge) >> 1 | (squares & tables.not_right_edge) << 1

# Every square that `side`'s pieces on `origins` attack.
cdef inline Bitboard attacks_from(Position* position, int side, Bitboard origins) noexcept nogil:
    cdef Tables* tables = position.tables
    cdef Bitboard* steppers = position.masks.steppers
    cdef Bitboard straight = steppers[SIDEWAYS_AND_BACK] & origins
    cdef Bitboard ahead = (
        steppers[FORWARD] & origins | sidestep(tables, steppers[FORWARD_DIAGONAL] & origins)
    )
    cdef Bitboard behind = straight | sidestep(tables, steppers[BACKWARD_DIAGONAL] & origins)
    cdef Bitboard upward = behind if side else ahead
    cdef Bitboard downward = ahead ^ behind ^ upward
    return tables.board & (
        upward >> tables.files | downward << tables.files | sidestep(tables, straight)
    )

cdef inline Bitboard attackers_of(Position* position, int side, int square) noexcept nogil:
    cdef Bitboard* sources = position.tables.sources[side][square]
    cdef Bitboard* steppers = position.masks.steppers
    return position.masks.occupied[side] & (
        sources[0] & steppers[0] | sources[1] & steppers[1]
        | sources[2] & steppers[2] | sources[3] & steppers[3]
    )

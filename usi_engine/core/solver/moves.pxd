from usi_engine.core.solver.index cimport Frame, frame_of, layout_at, locate
from usi_engine.core.solver.types cimport *

# A score is for the side to move: 0 for a draw, WIN - plies when it wins, plies - WIN when it loses.
cdef enum:
    WIN = 1000
    IN_TABLE = 2000   # not scores: the table must say...
    UNSETTLED = 2001  # ...or the moves, as the koropokkuru stands attacked on its far rank

cdef struct Successor:
    Position position
    unsigned char piece
    unsigned char target  # the place at which the piece arrives

cdef int generate(Position position, Successor* successors) noexcept nogil
cdef int classify(Position position) noexcept nogil
cdef Position tidy(Position position) noexcept nogil
cpdef bint is_decided_within(Position position, int plies, bint wins) noexcept nogil
cdef int attacks(Position position, bint mover) noexcept nogil


cdef inline int score_of(int plies) noexcept nogil:
    """Read a byte of the table: odd plies win, even plies lose, and zero is a draw."""
    return WIN - plies if plies & 1 else plies - WIN if plies else 0


cdef inline int score_of_move(int score_after) noexcept nogil:
    return (score_after > 0) - (score_after < 0) - score_after


cdef inline int offset_of(Position position) noexcept nogil:
    """Where the table has a position, which must be one that it has."""
    cdef Frame* frame = frame_of(position)
    cdef Slot slot = locate(frame, position)
    cdef int owners = owners_of(position)
    cdef int swapped = (slot.swaps & 1) | (slot.swaps & 2) << 1 | (slot.swaps & 4) << 2
    cdef int differing = (owners ^ (owners >> 1)) & swapped
    return frame.block * BLOCK_POSITIONS + slot.word * OWNERSHIPS + (owners ^ (3 * differing))


cdef inline Position position_at(int offset) noexcept nogil:
    cdef Layout layout = layout_at(offset // BLOCK_POSITIONS, offset % BLOCK_POSITIONS // OWNERSHIPS)
    return layout | <Position>(offset % OWNERSHIPS) << OWNERS_SHIFT

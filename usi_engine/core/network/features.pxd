from libc.stdint cimport int32_t, uint8_t

from usi_engine.core.board.types cimport *


cdef extern from "network/cells.h" nogil:
    enum:
        PAWN_COUNTS
        HEAVY_COUNTS

    void write_cells(
        uint8_t* cells, const uint8_t* pieces, const uint8_t* attacks, const uint8_t* reserves, int sees_attacks
    )


cdef enum:
    CELLS = 32
    RESERVE_CELL = 30  # the first player's; the second's follows
    PIECE_STATES = 13  # empty, one of the viewer's six kinds, or one of the opponent's
    ATTACK_STATES = 9  # attacked never, once or more often, by the viewer and by the opponent
    RESERVE_STATES = PAWN_COUNTS * HEAVY_COUNTS * HEAVY_COUNTS
    OUTPUT_BUCKETS = 16
    MAX_VIEWS = 64
    # What moves, and from which of eight directions: six kinds, two promoting, then three drops.
    STEP_KINDS = 8
    MOVE_KINDS = STEP_KINDS * 8 + 3


# How one side sees the board while its king stands on one square.
cdef struct View:
    int32_t first[CELLS]  # each cell's first row
    uint8_t squares[32]
    uint8_t directions[13]  # by a step's origin less its target, plus 6
    int bucket
    int identity  # equal for views that number rows alike


cdef class Layout:
    cdef View views[2][32]
    cdef readonly int squares
    cdef readonly int square_states
    cdef readonly int buckets
    cdef readonly int bucket_size
    cdef readonly int size


# Each cell's state as the first player sees it, and then as the second does.
cdef inline void describe_cells(uint8_t* cells, Position* position, bint attacks) noexcept nogil:
    write_cells(cells, position.pieces, position.attacks, position.reserves[0], attacks)

# Which heavy pieces each side could drop changes what every weakness on the board is worth.
cdef inline int output_bucket(Position* position) noexcept nogil:
    cdef uint8_t* own = position.reserves[position.side]
    cdef uint8_t* other = position.reserves[position.side ^ 1]
    return (own[SILVER] > 0) | (own[GOLD] > 0) << 1 | (other[SILVER] > 0) << 2 | (other[GOLD] > 0) << 3

# A move's two rows in the policy: as the mover sees it, and from `second_half` on as the other does.
cdef inline void move_rows(
    int32_t* rows, View* own, View* other, Position* position, int move, int second_half
) noexcept nogil:
    cdef size_t target = target_of(move), origin = origin_of(move), step = origin - target + 6
    cdef int squares = position.tables.squares, kind, own_row, other_row
    if is_drop(move):
        own_row = other_row = (STEP_KINDS * 8 + origin - DROP - PAWN) * squares
    else:
        kind = 8 * ((position.pieces[origin] & 7) + (5 if move & PROMOTES else -1))
        own_row = (kind + own.directions[step]) * squares
        other_row = (kind + other.directions[step]) * squares
    own_row += own.squares[target]
    rows[1] = other_row + other.squares[target] + second_half
    rows[0] = own_row

from libc.stdint cimport int32_t, uint8_t

from usi_engine.core.board.types cimport *

cdef enum:
    CELLS = 32
    RESERVE_CELL = 30  # the first player's; the second's follows
    PIECE_STATES = 13  # empty, one of the viewer's six kinds, or one of the opponent's
    ATTACK_STATES = 9  # attacked never, once or more often, by the viewer and by the opponent
    PAWN_COUNTS = 7
    HEAVY_COUNTS = 5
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


cdef extern from "network/cells.h" nogil:
    void write_cells(
        uint8_t* cells, const uint8_t* pieces, const uint8_t* attacks, uint8_t most,
        uint8_t first_reserve, uint8_t second_reserve,
    )


cdef inline int reserve_state(Position* position, int side) noexcept nogil:
    cdef uint8_t* counts = position.reserves[side]
    cdef int heavy = min(counts[SILVER], HEAVY_COUNTS - 1)
    heavy += HEAVY_COUNTS * min(counts[GOLD], HEAVY_COUNTS - 1)
    return min(counts[PAWN], PAWN_COUNTS - 1) + PAWN_COUNTS * heavy

# Each cell's state as the first player sees it, and then as the second does.
cdef inline void describe_cells(uint8_t* cells, Position* position, bint attacks) noexcept nogil:
    write_cells(
        cells, position.pieces, position.attacks, 2 * attacks,
        reserve_state(position, 0), reserve_state(position, 1),
    )

# Which heavy pieces each side could drop changes what every weakness on the board is worth.
cdef inline int output_bucket(Position* position) noexcept nogil:
    cdef uint8_t* own = position.reserves[position.side]
    cdef uint8_t* other = position.reserves[position.side ^ 1]
    return (own[SILVER] > 0) | (own[GOLD] > 0) << 1 | (other[SILVER] > 0) << 2 | (other[GOLD] > 0) << 3

# A move's row in the policy, as `view` sees it.
cdef inline int move_row(View* view, Position* position, int move) noexcept nogil:
    cdef int target = target_of(move), origin = origin_of(move), kind
    if is_drop(move):
        kind = STEP_KINDS * 8 + origin - DROP - PAWN
    else:
        kind = (position.pieces[origin] & 7) + (5 if move & PROMOTES else -1)
        kind = kind * 8 + view.directions[origin - target + 6]
    return kind * position.tables.squares + view.squares[target]

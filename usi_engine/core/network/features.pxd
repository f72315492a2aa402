from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from usi_engine.core.board.types cimport *
from usi_engine.core.network.shapes cimport policy_row


cdef extern from "network/cells.h" nogil:
    enum:
        PAWN_COUNTS
        HEAVY_COUNTS

    void write_cells(
        uint8_t* firsts, uint8_t* seconds, const uint8_t* pieces, const uint8_t* attacks,
        const uint8_t* reserves, int sees_attacks,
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
    int32_t* first  # each cell's first row; views that number rows alike share these
    int16_t* move_rows  # by move: see `Policy`
    int bucket
    int identity  # of `first`, among the side's


cdef class Layout:
    cdef View views[2][32]
    cdef int32_t first_rows[2][MAX_VIEWS][CELLS]
    cdef int16_t move_rows[2][2][4096]  # by side, and whether the board is mirrored
    cdef readonly int squares
    cdef readonly int square_states
    cdef readonly int buckets
    cdef readonly int bucket_size
    cdef readonly int size


# Each cell's state as the first player sees it, and as the second does.
cdef inline void describe_cells(uint8_t* firsts, uint8_t* seconds, Position* position, bint attacks) noexcept nogil:
    write_cells(firsts, seconds, position.pieces, position.attacks, position.reserves[0], attacks)

# Which heavy pieces each side could drop changes what every weakness on the board is worth.
# From the low end: the mover's SILVER and GOLD, then the other side's.
cdef inline size_t output_bucket(Position* position) noexcept nogil:
    cdef uint64_t counts = 0
    cdef size_t turn = 32 * position.side
    memcpy(&counts, position.reserves, 8)
    counts = counts >> turn | counts << turn
    cdef uint64_t flags = (counts + <uint64_t>0x7F7F00007F7F0000) >> 7 & <uint64_t>0x0101000001010000
    return flags * <uint64_t>0x102000004080 >> 60

# A move's row in one half of the policy.
cdef inline int row_of_move(View* view, Position* position, int move) noexcept nogil:
    return policy_row(view.move_rows, position.pieces, 8 * position.tables.squares, move)

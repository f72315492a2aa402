# The board's numbers and structs.
#
# A square is `row * files + column`, from the top left; a bitboard has one bit for each.
# A piece is `side * 8 + kind`, and 0 is an empty square. Side 0 moves first, towards row 0.
# A move is `target | origin << 5 | promotes << 11`; a drop's origin is `DROP + kind`.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

ctypedef uint32_t Bitboard

cdef enum:
    # Kinds go by their 5x6 shogi names; on 3x4, SILVER is the kitsune and GOLD the tanuki.
    PAWN = 1
    SILVER = 2
    GOLD = 3
    KING = 4
    PROMOTED = 4  # added to PAWN or SILVER, so `piece & 3` is what a capture adds to the reserve

    NO_SQUARE = 31  # where a missing king stands: every table is empty there
    NO_MOVE = 0
    DROP = 32
    PROMOTES = 2048
    MAX_MOVES = 256

    # Every piece's steps are a union of these four groups.
    FORWARD = 0
    FORWARD_DIAGONAL = 1
    SIDEWAYS_AND_BACK = 2
    BACKWARD_DIAGONAL = 3


cdef struct Masks:
    Bitboard steppers[4]  # by group of steps, for both sides
    Bitboard occupied[2]
    Bitboard pawn_files[2]  # where a side's own pawns forbid it to drop another


# All that follows from one piece standing on one square. It begins as a position of that piece would.
cdef struct Placement:
    Masks masks
    uint8_t pieces[32]
    uint8_t attacks[32]
    uint64_t key
    uint64_t options  # targets without promotion in the low half, with it in the high half
    Bitboard steps
    Bitboard sources  # where such a piece attacks this square from
    uint64_t useful_options  # without the steps of a pawn that declines promotion, which gain nothing


cdef struct Tables:
    Placement placements[16][32]
    uint8_t count_bits[2][2][32]  # a side's bits of `attacks`: all, and those that mean two or more
    Bitboard sources[2][32][4]  # where a side's steppers of each group attack a square from
    uint64_t reserve_keys[2][4]
    uint64_t side_key
    Bitboard board
    Bitboard not_left_edge
    Bitboard not_right_edge
    Bitboard pawn_drops[2]
    Bitboard goal[2]  # where a king wins by a try; empty without that rule
    int files
    int squares
    int repetition_limit
    bint perpetual_check_loses
    bint check_rule
    bint drop_limits


cdef struct Position:
    Masks masks
    uint8_t pieces[32]
    uint8_t attacks[32]  # how many of a side's pieces attack each square: side 0 in the low half
    Tables* tables
    uint64_t key  # a sum, so that a reserve's key is a multiple of one piece's
    uint8_t reserves[2][4]  # by kind
    Bitboard covered  # attacked by the side to move
    Bitboard guarded  # attacked by the waiting side, not counting its king
    Bitboard threatened  # attacked by the waiting side
    int kings[2]
    int side
    bint in_check


cdef inline int target_of(int move) noexcept nogil:
    return move & 31

cdef inline int origin_of(int move) noexcept nogil:
    return (move >> 5) & 63

cdef inline bint is_drop(int move) noexcept nogil:
    return (move & (DROP << 5)) != 0

cdef inline int step_move(int origin, int target) noexcept nogil:
    return target | origin << 5

cdef inline int drop_move(int kind, int target) noexcept nogil:
    return target | (DROP + kind) << 5

cdef inline int piece_of(int side, int kind) noexcept nogil:
    return side * 8 + kind

cdef inline Bitboard bit(int square) noexcept nogil:
    return (<Bitboard>1) << square

cdef inline int moving_piece(Position* position, int move) noexcept nogil:
    if is_drop(move):
        return piece_of(position.side, origin_of(move) - DROP)
    return position.pieces[origin_of(move)]

cdef inline int arriving_piece(Position* position, int move) noexcept nogil:
    return moving_piece(position, move) + (PROMOTED if move & PROMOTES else 0)

cdef inline int captured_piece(Position* position, int move) noexcept nogil:
    return position.pieces[target_of(move)]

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
    ORIGINS = 36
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


# The part of a position that is a sum, byte by byte, of what each piece and the turn add to it.
cdef struct Share:
    Masks masks
    uint8_t attacks[32]
    uint8_t pieces[ORIGINS]
    uint8_t kings[2]
    uint8_t side
    uint8_t unused
    uint8_t reserves[2][4]
    uint8_t padding[16]  # to whole cache lines


cdef struct Tables:
    # By piece and square. At a drop's origin, a piece is one more in the reserve.
    Share shares[16][ORIGINS]
    uint64_t keys[16][ORIGINS]
    # By the mover's side and what it captures, if anything: the reserve's gain, and the turn's change.
    Share turn_shares[2][16]
    uint64_t turn_keys[2][16]
    Bitboard steps[16][32]
    Bitboard origins[16][32]  # where the piece attacks the square from
    uint64_t options[16][32]  # targets without promotion in the low half, with it in the high half
    uint64_t useful_options[16][32]  # without a pawn's steps that decline promotion, which gain nothing
    uint8_t count_bits[2][2][32]  # a side's bits of `attacks`: all, and those that mean two or more
    Bitboard sources[2][32][4]  # where a side's steppers of each group attack a square from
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


# It begins as a Share does.
cdef struct Position:
    Masks masks
    uint8_t attacks[32]  # how many of a side's pieces attack each square: side 0 in the low half
    uint8_t pieces[ORIGINS]  # at a drop's origin, what the side to move would drop
    uint8_t kings[2]
    uint8_t side
    uint8_t unused
    uint8_t reserves[2][4]  # by kind
    Bitboard covered  # attacked by the side to move
    Bitboard guarded  # attacked by the waiting side, not counting its king
    Bitboard threatened  # attacked by the waiting side
    bint in_check
    uint64_t key  # a sum too, so that a reserve's key is a multiple of one piece's
    Tables* tables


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
    return position.pieces[origin_of(move)]

cdef inline int arriving_piece(Position* position, int move) noexcept nogil:
    return moving_piece(position, move) + PROMOTED * (<unsigned int>move // PROMOTES & 1)

cdef inline int captured_piece(Position* position, int move) noexcept nogil:
    return position.pieces[target_of(move)]

cdef inline uint64_t reserve_key(Tables* tables, int side, int kind) noexcept nogil:
    return tables.keys[piece_of(side, kind)][DROP + kind]

# The 3x4 solver's compact positions, always seen by the side to move, who plays up the board.
#
# A layout gives the eight pieces their places, five bits each, and says nothing of who owns the
# six that can change sides. A position adds one bit for each (set: the side to move owns it) and
# a bit for the turn. A word has one bit for each of a layout's 64 ownerships.

ctypedef unsigned long long Layout
ctypedef unsigned long long Position
ctypedef unsigned long long Word

# Pieces. Twins are neighbours, so that ten bits of a layout make a pair.
cdef enum:
    TANUKI = 0
    KITSUNE = 2
    KODAMA = 4
    KING = 6
    ENEMY_KING = 7

# Places: a square in reading order or the reserve, plus PROMOTED for a kodama samurai.
cdef enum:
    FILES = 3
    SQUARES = 12
    RESERVE = 12
    SQUARE_BITS = 15
    PROMOTED = 16
    PLACES = 32

# Sets of squares.
cdef enum:
    FAR_RANK = 0x007
    NEAR_RANK = 0xE00
    BOARD = 0xFFF

cdef enum:
    OWNERS_SHIFT = 40
    TURN_SHIFT = 46
    OWNERSHIPS = 64
    PAIRS = 1024

# The table has a block for each way to place the koropokkuru, up to mirror images: apart,
# and neither on its far rank. The other pieces share the ten squares left and the reserves.
cdef enum:
    BLOCKS = 21
    BLOCK_LAYOUTS = 189941
    BLOCK_POSITIONS = 12156224

cdef struct Slot:
    int word   # the layout's number in the table
    int swaps  # bit k: pair k is stored the other way round


cdef inline int place_of(Layout layout, int piece) noexcept nogil:
    return (layout >> (5 * piece)) & 31


cdef inline int square_of(Layout layout, int piece) noexcept nogil:
    return (layout >> (5 * piece)) & SQUARE_BITS


cdef inline int pair_of(Layout layout, int first_piece) noexcept nogil:
    return (layout >> (5 * first_piece)) & (PAIRS - 1)


cdef inline Layout with_place(Layout layout, int piece, int place) noexcept nogil:
    return (layout & ~(<Layout>31 << (5 * piece))) | (<Layout>place << (5 * piece))


cdef inline int owners_of(Position position) noexcept nogil:
    return (position >> OWNERS_SHIFT) & (OWNERSHIPS - 1)


cdef inline int occupied_squares(Layout layout) noexcept nogil:
    cdef int piece, squares = 0
    for piece in range(ENEMY_KING + 1):
        squares |= 1 << square_of(layout, piece)
    return squares & BOARD

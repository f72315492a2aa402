from usi_engine.core.solver.types cimport *

cdef enum:
    PLAIN_CODES = 56  # ways to place a pair on ten squares and in the reserves
    CODES = 201       # the same with promotion
    FRAMES = 39       # blocks before mirror images are folded
    SWAPPED = 256

# One placing of the two koropokkuru.
cdef struct Frame:
    int block
    bint mirrored
    unsigned short code[PAIRS]  # a pair's number, plus SWAPPED

cdef struct Index:
    unsigned short reach[2][8][PLACES]  # [owned by the side to move][piece][place]
    unsigned short flipped[PAIRS]
    unsigned short mirrored[PAIRS]
    signed char frame_of[PAIRS]         # by the koropokkuru's pair; -1 outside the table
    Frame frames[FRAMES]
    unsigned short kings[BLOCKS]
    unsigned short pair[BLOCKS][CODES]
    int row[PLAIN_CODES][PLAIN_CODES]
    unsigned char column[PLAIN_CODES][PLAIN_CODES][CODES]
    unsigned char codes[BLOCK_LAYOUTS][3]

cdef Index index


cdef inline Frame* frame_of(Layout layout) noexcept nogil:
    cdef int frame = index.frame_of[pair_of(layout, KING)]
    return &index.frames[frame] if frame >= 0 else NULL


cdef inline Slot locate(const Frame* frame, Layout layout) noexcept nogil:
    """Where a layout stands within the block of its frame."""
    cdef unsigned int tanuki = frame.code[pair_of(layout, TANUKI)]
    cdef unsigned int kitsune = frame.code[pair_of(layout, KITSUNE)]
    cdef unsigned int kodama = frame.code[pair_of(layout, KODAMA)]
    cdef Slot slot
    slot.swaps = (tanuki >> 8) | (kitsune >> 8) << 1 | (kodama >> 8) << 2
    tanuki &= SWAPPED - 1
    kitsune &= SWAPPED - 1
    slot.word = index.row[tanuki][kitsune] + index.column[tanuki][kitsune][kodama & (SWAPPED - 1)]
    return slot


cdef inline Layout layout_at(int block, int word) noexcept nogil:
    return (
        <Layout>index.pair[block][index.codes[word][0]] << (5 * TANUKI)
        | <Layout>index.pair[block][index.codes[word][1]] << (5 * KITSUNE)
        | <Layout>index.pair[block][index.codes[word][2]] << (5 * KODAMA)
        | <Layout>index.kings[block] << (5 * KING)
    )


cdef inline Layout map_pairs(const unsigned short* image, Layout layout) noexcept nogil:
    return (
        <Layout>image[pair_of(layout, TANUKI)] << (5 * TANUKI)
        | <Layout>image[pair_of(layout, KITSUNE)] << (5 * KITSUNE)
        | <Layout>image[pair_of(layout, KODAMA)] << (5 * KODAMA)
        | <Layout>image[pair_of(layout, KING)] << (5 * KING)
    )


cdef inline Layout mirror(Layout layout) noexcept nogil:
    return map_pairs(index.mirrored, layout)


cdef inline Position mirror_position(Position position) noexcept nogil:
    return mirror(position) | position >> OWNERS_SHIFT << OWNERS_SHIFT


cdef inline Layout flip(Layout layout) noexcept nogil:
    """The layout as the other side sees it: ranks reversed, koropokkuru exchanged."""
    layout = map_pairs(index.flipped, layout)
    cdef int king = place_of(layout, KING), enemy_king = place_of(layout, ENEMY_KING)
    return with_place(with_place(layout, KING, enemy_king), ENEMY_KING, king)

# Words: sets of a layout's 64 ownerships. Bit n is the ownership whose owner bits spell n.

from usi_engine.core.intrinsics cimport lowest_square
from usi_engine.core.solver.types cimport *

cdef extern from *:
    """
    static const unsigned long long OWNING[8] = {
        0xAAAAAAAAAAAAAAAAULL, 0xCCCCCCCCCCCCCCCCULL, 0xF0F0F0F0F0F0F0F0ULL, 0xFF00FF00FF00FF00ULL,
        0xFFFF0000FFFF0000ULL, 0xFFFFFFFF00000000ULL, ~0ULL, 0};
    """
    # For each piece, the ownerships in which the side to move owns it.
    const Word OWNING[8]


cdef inline int lowest_bit(Word word) noexcept nogil:
    cdef int skipped = 0 if <unsigned int>word else 32
    return skipped + lowest_square(word >> skipped)


cdef inline Word swap_pair(Word word, int first_piece, bint swap) noexcept nogil:
    """Exchange the owners of two twins, without a branch."""
    cdef int distance = 1 << first_piece
    cdef Word only_first = OWNING[first_piece] & ~OWNING[first_piece + 1] & -<Word>swap
    cdef Word differing = (word ^ (word >> distance)) & only_first
    return word ^ differing ^ (differing << distance)


cdef inline Word swap_pairs(Word word, int swaps) noexcept nogil:
    word = swap_pair(word, TANUKI, swaps & 1)
    word = swap_pair(word, KITSUNE, (swaps >> 1) & 1)
    return swap_pair(word, KODAMA, swaps >> 2)


cdef inline Word change_sides(Word word) noexcept nogil:
    """The same ownerships as the other side sees them."""
    cdef int piece
    for piece in range(KING):
        word = (word & OWNING[piece]) >> (1 << piece) | (word & ~OWNING[piece]) << (1 << piece)
    return word

from usi_engine.core.solver.index cimport Frame, locate
from usi_engine.core.solver.types cimport *
from usi_engine.core.solver.words cimport swap_pairs

# The positions of one layout that were decided at one ply, as the other side sees them.
cdef struct Decided:
    Layout layout
    Word word

cdef struct Block:
    Word undecided[BLOCK_LAYOUTS]
    Word won[BLOCK_LAYOUTS]
    Decided decided[2][BLOCK_LAYOUTS]  # by the parity of the ply
    int decided_count[2]

cdef class Retrograde:
    cdef Block* blocks
    cdef unsigned char* plies

    cdef long long _settle(self, int block, int ply, Word* marks) noexcept nogil
    cdef void _mark_predecessors(self, int block, int ply, Word* marks) noexcept nogil
    cdef Word _losses(self, Layout layout, Word candidates) noexcept nogil

cdef Word _wins_at_once(Layout layout) noexcept nogil
cdef Word _attacked(Layout layout, int square, bint by_mover) noexcept nogil
cdef void _unmove_pieces(Frame* frame, Layout layout, Word word, Word* marks) noexcept nogil
cdef void _unstep(
    Frame* frame, Layout before, int square, Word word, int reserve, Word* marks
) noexcept nogil
cdef int _reserve(Layout layout) noexcept nogil
cdef Word _with_twins_swapped(Layout layout, Word word) noexcept nogil


cdef inline void mark(const Frame* frame, Layout layout, Word word, Word* marks) noexcept nogil:
    cdef Slot slot = locate(frame, layout)
    marks[slot.word] |= swap_pairs(word, slot.swaps)


cdef inline Word won_at(const Block* blocks, const Frame* frame, Layout layout) noexcept nogil:
    cdef Slot slot = locate(frame, layout)
    return swap_pairs(blocks[frame.block].won[slot.word], slot.swaps)

from usi_engine.core.solver.index cimport Frame
from usi_engine.core.solver.predecessors cimport MOST_PREDECESSORS, Positions
from usi_engine.core.solver.types cimport *

cdef enum:
    PLANES = 8
    COUNT_PLANES = 6  # enough for any position's moves
    BATCH = 512       # predecessors that are marked together
    AHEAD = 24        # how many layouts ahead the planes are prefetched
    GROUP = 8         # marks that are skipped together

# A byte for each of a layout's positions, as a word for each of its bits: while the position is
# undecided, how many of its moves are not known to lose; then the plies to the end.
cdef struct Planes:
    Word bits[PLANES]

# Predecessors, with room for those of the position that fills the batch.
cdef struct Batch:
    Positions found[BATCH + MOST_PREDECESSORS + 1]
    int numbers[BATCH + MOST_PREDECESSORS + 1]

cdef struct Block:
    Word undecided[BLOCK_LAYOUTS]
    # What a ply passes on to the next, as the other side sees it; by the parity of the ply.
    Positions passed_on[2][BLOCK_LAYOUTS]
    int passed_count[2]

cdef class Retrograde:
    cdef Block* blocks
    cdef Planes* planes

    cdef long long _decide_first_ply(self, int block) noexcept nogil
    cdef void _take_back(self, int block, int ply, Word* marks) noexcept nogil
    cdef void _count_moves(
        self, const Frame* frame, int ply, Batch* batch, int size, Word* marks
    ) noexcept nogil
    cdef long long _decide_marked(self, int block, int ply, Word* marks) noexcept nogil

cdef void _mark_wins(const Frame* frame, const Batch* batch, int size, Word* marks) noexcept nogil
cdef void _to_bytes(Planes* planes, Word decided) noexcept nogil

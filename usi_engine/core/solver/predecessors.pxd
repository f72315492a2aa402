from usi_engine.core.solver.types cimport *
from usi_engine.core.solver.words cimport OWNING

# Some of a layout's positions.
cdef struct Positions:
    Layout layout
    Word word

cdef enum:
    # Six pieces, each with a drop and up to seven steps, which took nothing or one of four things.
    MOST_PREDECESSORS = 216

cdef Positions* unmove_pieces(Layout layout, Word word, Positions* out) noexcept nogil
cdef Positions* unmove_king(Layout layout, Word word, int origin, Positions* out) noexcept nogil
cdef Word wins_at_once(Layout layout) noexcept nogil
cdef Word _attacked(Layout layout, int square, bint by_mover) noexcept nogil


cdef inline Positions* add(Positions* out, Layout layout, Word word) noexcept nogil:
    """Append, unless there are none. A branch here would be mispredicted half the time."""
    out.layout = layout
    out.word = word
    return out + (word != 0)


cdef inline Word given_back(Layout layout, Word word, int victim) noexcept nogil:
    """The ownerships before the capture of a piece, if it is in the mover's reserve."""
    return (word & OWNING[victim] & -<Word>(place_of(layout, victim) == RESERVE)) >> (1 << victim)


cdef inline Positions* unstep(Layout before, int square, Word word, Positions* out) noexcept nogil:
    """What preceded a step to the square: it was empty, or held a piece now in reserve.

    A lone twin in a reserve is always the second.
    """
    cdef Word kodama = given_back(before, word, KODAMA + 1)
    out = add(out, before, word)
    out = add(out, with_place(before, TANUKI + 1, square), given_back(before, word, TANUKI + 1))
    out = add(out, with_place(before, KITSUNE + 1, square), given_back(before, word, KITSUNE + 1))
    out = add(out, with_place(before, KODAMA + 1, square), kodama)
    return add(out, with_place(before, KODAMA + 1, square | PROMOTED), kodama)

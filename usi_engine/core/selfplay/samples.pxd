from libc.stdint cimport uint8_t

from usi_engine.core.board.types cimport Position, Tables

cdef enum:
    # The bits of a sample's flags.
    SECOND_TO_MOVE = 1
    RESULT_SHIFT = 1  # two bits: the mover's half points
    UNSETTLED = 8  # in check, or about to win material: not for the network to judge
    OPENS_GAME = 16


# A training position as it is stored; docs/training.md describes it.
cdef struct Sample:
    uint8_t pieces[15]
    uint8_t reserves[3]
    uint8_t flags
    uint8_t ply
    uint8_t score[2]
    uint8_t move[2]  # the best one, or NO_MOVE


cdef void pack_sample(Position* position, int ply, int score, int flags, Sample* sample) noexcept nogil
cdef void pack_move(int move, Sample* sample) noexcept nogil
cdef bint unpack_sample(const Sample* sample, Tables* tables, bint mirror, Position* position) noexcept nogil

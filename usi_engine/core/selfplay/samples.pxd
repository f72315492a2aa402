from libc.stdint cimport int16_t, uint8_t

from usi_engine.core.board.types cimport Position, Tables

cdef enum:
    # The bits of a sample's flags.
    SECOND_TO_MOVE = 1
    RESULT_SHIFT = 1  # two bits: the mover's half points
    UNSETTLED = 8  # in check, or about to win material: not for the network to judge
    OPENS_GAME = 16
    WANDERS = 32  # the best move was not played: a random one was, or the game was given up


# A training position as it is stored; docs/formats.md describes it.
cdef struct Sample:
    uint8_t pieces[15]
    uint8_t reserves[3]
    uint8_t flags
    uint8_t ply
    uint8_t score[2]
    uint8_t move[2]  # the best one, or NO_MOVE


cdef void pack_sample(Position* position, int ply, int score, int move, int flags, Sample* sample) noexcept nogil
cdef bint unpack_sample(const Sample* sample, Tables* tables, bint mirror, Position* position) noexcept nogil
cdef int mirror_square(int square, int files) noexcept nogil
cdef int kings_of(const Sample* sample, Tables* tables) noexcept nogil
cdef void order_by_kings(const Sample* samples, int count, Tables* tables, int* order) noexcept nogil
cdef int mirror_move(int move, int files) noexcept nogil


cdef inline int score_of(const Sample* sample) noexcept nogil:
    return <int16_t>(sample.score[0] | sample.score[1] << 8)

cdef inline int move_of(const Sample* sample) noexcept nogil:
    return (sample.move[0] | sample.move[1] << 8) & 4095

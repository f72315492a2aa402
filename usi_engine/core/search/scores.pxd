# Scores are from the view of the side to move. MATE - n wins in n plies.

from usi_engine.core.network.state cimport MAX_EVALUATION

cdef enum:
    MATE = 30000
    MATE_BOUND = 29000
    INFINITE_SCORE = 30001
    NO_SCORE = 30002
    PERPETUAL_WIN = 20000  # the opponent loses if it keeps on checking in a circle


cdef inline bint is_decided(int score) noexcept nogil:
    return score > MAX_EVALUATION or score < -MAX_EVALUATION

cdef inline int clamp(int value, int low, int high) noexcept nogil:
    return low if value < low else high if value > high else value

# cython: infer_types=True
"""What a network is to learn of each sample: the mover's expected result."""

import cython
from cython.cimports.libc.math import expf
from cython.cimports.usi_engine.core.selfplay.samples import (
    OPENS_GAME,
    RESULT_SHIFT,
    SECOND_TO_MOVE,
    WANDERS,
    Sample,
    move_of,
    score_of,
)

# Scores are Elo differences: this is 400 / ln 10.
CENTIPAWNS_PER_LOGIT = 173.7178


def targets_of(stored: bytes, lookahead: cython.float, result_weight: cython.float) -> bytes:
    """A float for each sample of `stored`, which holds whole games, in order.

    The next position's target has the share `lookahead` in a sample's, as in TD(λ): later searches
    have seen further. That needs the best move to have been played, and so to be known.
    """
    count: cython.Py_ssize_t = len(stored) // cython.sizeof(Sample)
    samples = cython.cast(cython.pointer[Sample], cython.cast(cython.p_char, stored))
    storage = bytearray(count * cython.sizeof(cython.float))
    targets = cython.cast(cython.p_float, cython.cast(cython.p_char, storage))
    scale: cython.float = CENTIPAWNS_PER_LOGIT
    later: cython.float = 0
    result: cython.float = 0
    index: cython.Py_ssize_t
    for index in range(count - 1, -1, -1):
        sample = samples + index
        expected: cython.float = 1 / (1 + expf(-score_of(sample) / scale))
        if index == count - 1 or sample[1].flags & OPENS_GAME:
            # A resigned game's stored result was drawn by lot, and its odds teach more.
            is_resigned: cython.bint = sample.flags & WANDERS
            later = result = expected if is_resigned else (sample.flags >> RESULT_SHIFT & 3) * 0.5
        elif (sample[1].flags ^ sample.flags) & SECOND_TO_MOVE:
            later, result = 1 - later, 1 - result
        if move_of(sample) and not sample.flags & WANDERS:
            expected += lookahead * (later - expected)
        later = expected
        targets[index] = expected + result_weight * (result - expected)
    return bytes(storage)

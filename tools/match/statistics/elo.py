"""The Elo difference of two engines, with an error that also holds in small samples."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Z_95 = 1.9599639845400536
ELO_PER_LOGIT = 400 / math.log(10)
# With this many samples that differ from the commonest, the normal approximation needs no help.
_ENOUGH_SAMPLES = 100
# A correction for continuity, in points.
_CONTINUITY = 0.4


class Elo(NamedTuple):
    """A difference with its 95 % error, both None where the games put no bound on it."""

    difference: float | None
    error: float | None
    los: float
    """The likelihood of superiority, from 0 to 1."""


def estimate_elo(counts: Sequence[int]) -> Elo:
    """The difference is that of the counts as they are. Its error and the LOS allow for few."""
    if not any(counts):
        return Elo(None, None, 0.5)
    seen, _ = moments([count / sum(counts) for count in counts])
    extra = padding(counts)
    padded = [counts[0] + extra / 2, *counts[1:-1], counts[-1] + extra / 2]
    total = sum(padded)
    mean, deviation = moments([count / total for count in padded])
    spread = deviation / math.sqrt(total)
    los = math.erfc((0.5 - mean) / (spread * math.sqrt(2))) / 2
    if sum(counts) in (counts[0], counts[-1]):
        return Elo(None, None, los)
    low, high = mean - Z_95 * spread, mean + Z_95 * spread
    if not extra:
        return Elo(_elo(seen), (_elo(high) - _elo(low)) / 2, los)
    # The padded interval is lopsided, and its outer end may pass a score of 0 or 1. So the error
    # reaches to its inner end, and a little further, since few samples score in coarse steps.
    step = _CONTINUITY / total
    inner = low - step if seen > 0.5 else high + step
    return Elo(_elo(seen), abs(_elo(seen) - _elo(inner)), los)


def padding(counts: Sequence[int]) -> float:
    """How many virtual samples to add, half of them won and half lost.

    They are Agresti and Coull's, and fade as the real ones show their own scatter.
    """
    return Z_95**2 * max(0, 1 - (sum(counts) - max(counts)) / _ENOUGH_SAMPLES)


def scores_of(shares: Sequence[float]) -> list[float]:
    return [index / (len(shares) - 1) for index in range(len(shares))]


def moments(shares: Sequence[float]) -> tuple[float, float]:
    """The mean score and its standard deviation."""
    both = list(zip(shares, scores_of(shares), strict=True))
    mean = sum(share * score for share, score in both)
    return mean, math.sqrt(sum(share * (score - mean) ** 2 for share, score in both))


def _elo(score: float) -> float:
    return ELO_PER_LOGIT * math.log(score / (1 - score))

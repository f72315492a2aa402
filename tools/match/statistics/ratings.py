"""One rating for each engine, fitted to all the games at once."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .elo import ELO_PER_LOGIT, Z_95, padding

Matrix = list[list[float]]
Samples = Mapping[tuple[int, int], Sequence[tuple[int, float, int]]]
"""By two engines' indices: (games in a sample, the first one's points in it, such samples)."""

# Each engine also plays this much of one even game, shared among all the others. That keeps the
# rating of an engine that wins everything finite, and ties together groups that have not met.
_PRIOR_GAMES = 0.5


class Rating(NamedTuple):
    elo: float
    """Above the average of the field."""
    error: float
    """95 %."""


def fit_ratings(engines: int, samples: Samples) -> list[Rating]:
    """The likeliest Bradley-Terry ratings, with a draw as half a win.

    The errors come from the samples' own scatter (the sandwich estimate), so they allow for draws
    and for the likeness of a pair's two games. Few samples understate it, so for an engine with
    few it is blended with the widest scatter that they could have had.
    """
    if engines < 2:
        return [Rating(0, 0)] * engines
    doubt = _doubt(engines, samples)
    prior = _PRIOR_GAMES / (engines - 1)
    everyone = [(a, b) for a in range(engines) for b in range(a + 1, engines)]
    logits = [0.0] * engines
    for _ in range(100):
        surplus = [0.0] * engines
        # The constant makes the matrix invertible, and holds the average rating at zero.
        curvature = [[1 / engines] * engines for _ in range(engines)]
        scatter = [[0.0] * engines for _ in range(engines)]
        for a, b in everyone:
            expected = 1 / (1 + math.exp(logits[b] - logits[a]))
            variance, blend = expected * (1 - expected), max(doubt[a], doubt[b])
            for games, points, count in (
                *samples.get((a, b), ()),
                (1, 0, prior / 2),
                (1, 1, prior / 2),
            ):
                residual = points - games * expected
                surplus[a] += count * residual
                surplus[b] -= count * residual
                _link(curvature, a, b, count * games * variance)
                spread = (1 - blend) * residual**2 + blend * games**2 * variance
                _link(scatter, a, b, count * spread)
        inverse = _invert(curvature)
        steps = [_dot(row, surplus) for row in inverse]
        longest = max(map(abs, steps))
        if longest < 1e-9:
            break
        logits = [logit + step / max(1, longest) for logit, step in zip(logits, steps, strict=True)]
    variances = [_dot(row, [_dot(line, row) for line in scatter]) for row in inverse]
    return [
        Rating(ELO_PER_LOGIT * logit, Z_95 * ELO_PER_LOGIT * math.sqrt(max(variance, 0)))
        for logit, variance in zip(logits, variances, strict=True)
    ]


def _doubt(engines: int, samples: Samples) -> list[float]:
    """For each engine, the share of its padded samples that is padding."""
    shares: list[dict[float, int]] = [defaultdict(int) for _ in range(engines)]
    for (a, b), found in samples.items():
        for games, points, count in found:
            shares[a][points / games] += count
            shares[b][1 - points / games] += count
    counts = [[0, *own.values()] for own in shares]
    return [padding(own) / (padding(own) + sum(own)) for own in counts]


def _link(matrix: Matrix, a: int, b: int, weight: float) -> None:
    matrix[a][a] += weight
    matrix[b][b] += weight
    matrix[a][b] -= weight
    matrix[b][a] -= weight


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(left, right, strict=True))


def _invert(matrix: Matrix) -> Matrix:
    """Gauss-Jordan elimination; a positive definite matrix needs no pivoting."""
    size = len(matrix)
    rows = [row + [float(i == j) for j in range(size)] for i, row in enumerate(matrix)]
    for i in range(size):
        pivot = rows[i] = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = [value - row[i] * unit for value, unit in zip(row, pivot, strict=True)]
    return [row[size:] for row in rows]

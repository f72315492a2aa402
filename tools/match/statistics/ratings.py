"""One rating for each engine, fitted to all the games at once."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .elo import ELO_PER_LOGIT, Z_95, padding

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
    if engines == 2:
        return _fit_two(samples)
    import numpy  # noqa: F401 (only a library that is loaded can be limited)
    from threadpoolctl import threadpool_limits

    # NumPy's threads spin while they wait, which takes the engines' cores and is slower too.
    with threadpool_limits(1):
        return _fit(engines, samples)


def _fit_two(samples: Samples) -> list[Rating]:
    """`_fit` in closed form, since loading NumPy would double the cost of a match's start."""
    played = [(1, won, _PRIOR_GAMES / 2) for won in (0.0, 1.0)]
    for (a, _), found in samples.items():
        played += [(games, games - points if a else points, n) for games, points, n in found]
    total = sum(games * n for games, _, n in played)
    mean = sum(points * n for _, points, n in played) / total
    variance, blend = mean * (1 - mean), max(_doubt(2, samples))
    scatter = sum(
        n * ((1 - blend) * (points - games * mean) ** 2 + blend * games**2 * variance)
        for games, points, n in played
    )
    elo = ELO_PER_LOGIT * math.log(mean / (1 - mean)) / 2
    error = ELO_PER_LOGIT * Z_95 * math.sqrt(scatter) / (total * variance) / 2
    return [Rating(elo, error), Rating(0 - elo, error)]


def _fit(engines: int, samples: Samples) -> list[Rating]:
    import numpy as np

    first, second = np.triu_indices(engines, 1)
    prior = _PRIOR_GAMES / (engines - 1) / 2
    played = [(*pair, *sample) for pair, found in samples.items() for sample in found if sample[2]]
    even = [np.stack(np.broadcast_arrays(first, second, 1, won, prior)) for won in (0, 1)]
    *pairs, games, points, count = np.hstack([np.reshape(played, (-1, 5)).T, *even])
    a, b = np.array(pairs, int)

    def links(weights: Any) -> Any:
        between = np.bincount(a * engines + b, weights, engines**2).reshape(engines, engines)
        between = between + between.T
        return np.diag(between.sum(0)) - between

    logits = np.zeros(engines)
    for _ in range(100):
        expected = 1 / (1 + np.exp(logits[b] - logits[a]))
        variance, residual = expected * (1 - expected), points - games * expected
        surplus = np.bincount(a, count * residual, engines) - np.bincount(
            b, count * residual, engines
        )
        # The constant makes the matrix invertible, and holds the average rating at zero.
        curvature = links(count * games * variance) + 1 / engines
        steps = np.linalg.solve(curvature, surplus)
        if (longest := abs(steps).max()) < 1e-9:
            break
        logits += steps / max(1, longest)
    doubt = np.array(_doubt(engines, samples))
    blend = np.maximum(doubt[a], doubt[b])
    scatter = links(count * ((1 - blend) * residual**2 + blend * games**2 * variance))
    inverse = np.linalg.inv(curvature)
    errors = Z_95 * np.sqrt((inverse @ scatter * inverse).sum(1).clip(0))
    return list(map(Rating, (ELO_PER_LOGIT * logits).tolist(), (ELO_PER_LOGIT * errors).tolist()))


def _doubt(engines: int, samples: Samples) -> list[float]:
    """For each engine, the share of its padded samples that is padding."""
    shares: list[dict[float, int]] = [defaultdict(int) for _ in range(engines)]
    for (a, b), found in samples.items():
        for games, points, count in found:
            shares[a][points / games] += count
            shares[b][1 - points / games] += count
    counts = [[0, *own.values()] for own in shares]
    return [padding(own) / (padding(own) + sum(own)) for own in counts]

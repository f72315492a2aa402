"""Who meets whom in each round. Engines are their indices in the entry list."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, count, repeat

Pair = tuple[int, int]
HalfPoints = Callable[[int, int, int], int | None]
"""The first player's half points, by round, first player and second player."""

FORMATS = ("round-robin", "gauntlet", "swiss")
_SEARCH_STEPS = 20_000


def pairings_by_round(format: str, engines: int, half_points: HalfPoints) -> Iterator[list[Pair]]:
    """Endless. Ask for a Swiss round only when all earlier rounds are complete."""
    if format == "swiss":
        return _swiss(engines, half_points)
    pairs = combinations(range(engines), 2)
    return repeat([pair for pair in pairs if format != "gauntlet" or pair[0] == 0])


def games_per_round(format: str, engines: int) -> int:
    return 2 * len(next(pairings_by_round(format, engines, lambda *_: None)))


def _swiss(engines: int, half_points: HalfPoints) -> Iterator[list[Pair]]:
    """Depends on nothing but the results, so a resumed tournament pairs as it did before."""
    scored, byes = [0] * engines, [0] * engines
    met: Counter[Pair] = Counter()
    for number in count(1):
        # By the average score, so that a bye neither helps nor harms.
        played = [number - 1 - rounds for rounds in byes]
        ranking = sorted(range(engines), key=lambda e: -scored[e] / played[e] if played[e] else -2)
        if engines % 2:
            resting = min(reversed(ranking), key=byes.__getitem__)
            ranking.remove(resting)
            byes[resting] += 1
        pairs = next(filter(None, (_pair_off(ranking, met, most) for most in count())))
        yield pairs
        for a, b in pairs:
            met[a, b] += 1
            for first, second in ((a, b), (b, a)):
                half = half_points(number, first, second) or 0
                scored[first] += half
                scored[second] += 2 - half


def _pair_off(ranking: list[int], met: Counter[Pair], most: int) -> list[Pair] | None:
    """Gives each engine the nearest opponent that it has met `most` times or fewer."""
    steps = count()

    def search(waiting: list[int]) -> list[Pair] | None:
        if not waiting:
            return []
        leader, *others = waiting
        for other in others:
            pair = min(leader, other), max(leader, other)
            if met[pair] <= most and next(steps) < _SEARCH_STEPS:
                rest = search([engine for engine in others if engine != other])
                if rest is not None:
                    return [pair, *rest]
        return None

    return search(ranking)

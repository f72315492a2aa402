"""How often our 95 % intervals hold the true Elo, in simulated matches and round robins.

python benchmarks/simulations/intervals.py [TRIALS]
"""

import itertools
import math
import random
import sys
from collections import Counter

from yokai_tools.match.statistics import estimate_elo, fit_ratings

GAMES = (4, 6, 10, 20, 50, 100, 200, 400, 1000)
ELOS = (0, 30, 100, 200, 400)
DRAWS = (0, 0.3, 0.8)
"""The share of drawn games between equal engines."""
BIASES = (0, 200)
"""What an opening gives one side, in Elo."""


def game_odds(elo: float, draws: float) -> list[float]:
    """The chances of a loss, a draw and a win."""
    score = 1 / (1 + 10 ** (-elo / 400))
    drawn = 2 * draws * min(score, 1 - score)
    return [1 - score - drawn / 2, drawn, score - drawn / 2]


def pair_odds(elo: float, draws: float, bias: float) -> list[float]:
    odds = [0.0] * 5
    both = (enumerate(game_odds(elo + sign * bias, draws)) for sign in (1, -1))
    for (one, p), (other, q) in itertools.product(*both):
        odds[one + other] += p * q
    return odds


def sample(odds: list[float], size: int, chance: random.Random) -> list[int]:
    drawn = Counter(chance.choices(range(len(odds)), odds, k=size))
    return [drawn[index] for index in range(len(odds))]


def match_coverage(odds: list[float], size: int, trials: int, chance: random.Random) -> float:
    """A perfect score has no interval, and so claims nothing false."""
    score = sum(index * share for index, share in enumerate(odds)) / (len(odds) - 1)
    truth = 400 * math.log10(score / (1 - score))
    found = (estimate_elo(sample(odds, size, chance)) for _ in range(trials))
    return (
        sum(e is None or error is None or abs(e - truth) <= error for e, error, _ in found) / trials
    )


def league_coverage(
    elos: list[float], draws: float, rounds: int, trials: int, chance: random.Random
) -> float:
    """`elos` average zero."""
    pairs = list(itertools.combinations(range(len(elos)), 2))
    odds = {(a, b): pair_odds(elos[a] - elos[b], draws, 0) for a, b in pairs}
    held = 0
    for _ in range(trials):
        counts = {pair: sample(odds[pair], rounds, chance) for pair in pairs}
        samples = {pair: [(2, i / 2, n) for i, n in enumerate(counts[pair])] for pair in pairs}
        ratings = fit_ratings(len(elos), samples)
        held += sum(abs(r.elo - truth) <= r.error for r, truth in zip(ratings, elos, strict=True))
    return held / trials / len(elos)


def main(trials: int) -> None:
    chance = random.Random(1)
    print("games  lowest and mean coverage: by pairs, by single games, ratings of three engines")
    for games in GAMES:
        pairs = (pair_odds(*case) for case in itertools.product(ELOS, DRAWS, BIASES))
        singles = (game_odds(*case) for case in itertools.product(ELOS, DRAWS))
        leagues = itertools.product((0, 100, 300), DRAWS)
        rows = [
            [match_coverage(odds, games // 2, trials, chance) for odds in pairs],
            [match_coverage(odds, games, trials, chance) for odds in singles],
            [league_coverage([e, 0, -e], d, games // 4, trials // 5, chance) for e, d in leagues],
        ]
        print(f"{games:5}", *(f"  {min(row):.1%} {sum(row) / len(row):.1%}" for row in rows))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)

"""The chances of a win, a draw and a loss that a score stands for.

A score gives the expected result. What is left to model is how much of that comes from draws:
most in level positions, and none in decided ones.
"""

from typing import NamedTuple

from notation import Variant

from .search import Score


class DrawModel(NamedTuple):
    """The chance of a draw is `level * balance ** decay`; balance falls from 1 to 0."""

    level: float
    decay: float

    def chances(self, centipawns: float) -> tuple[float, float, float]:
        """Win, draw and loss, which keep the expected result that the score promises."""
        expected = 1 / (1 + 10 ** (-centipawns / 400))
        balance = 4 * expected * (1 - expected)
        draw = min(self.level * balance**self.decay, 2 * min(expected, 1 - expected))
        return expected - draw / 2, draw, 1 - expected - draw / 2


# One for each game, as is its network. `python benchmarks/calibration.py` fits them to self-play.
_MODELS = {"dobutsu": DrawModel(0.89, 1.1), "gorogoro": DrawModel(0.76, 1.6)}


def win_draw_loss(score: Score, variant: Variant) -> tuple[int, int, int]:
    """The chances of the side to move, in thousandths that add up to 1000."""
    if score.centipawns is None:
        return (1000, 0, 0) if (score.mate or 0) > 0 else (0, 0, 1000)
    model = _MODELS[variant.common_name]
    win, _, loss = (round(1000 * chance) for chance in model.chances(score.centipawns))
    return win, 1000 - win - loss, loss

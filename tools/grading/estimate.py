"""What an entrant's games against the levels say of its own level."""

from bisect import bisect
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

from notation import Variant

TOP_LEVEL = 20
# As benchmarks/levels.py measures them.
_ELO_PER_LEVEL = {"gorogoro": 180, "dobutsu": 75}
# An entrant may be beyond either end.
_PLACES = [tenths / 10 for tenths in range(-20, 10 * TOP_LEVEL + 21)]
# The chance of an upset at any distance, as by a crash.
_UPSET = 0.01
_TAIL = 0.05
_NARROW_DEVIATION = 0.6
_FEWEST_GAMES, _MOST_GAMES = 12, 120


class Grade(NamedTuple):
    """The level is None until there are games. `low` to `high` holds it nine times in ten."""

    name: str
    level: int | None = None
    low: int | None = None
    high: int | None = None
    games: int = 0
    faults: int = 0
    """Games lost by a crash, an illegal move, or passing a limit."""
    finished: bool = False
    error: str = ""

    def __str__(self) -> str:
        if self.level is None:
            return "not graded"
        return f"about level {self.level} ({self.low} to {self.high})"

    def to_dict(self) -> dict[str, Any]:
        fields = self._asdict()
        span = [fields.pop("low"), fields.pop("high")]
        return fields | {"range": span if self.games else None, "error": self.error or None}


class Estimate:
    """A belief about the level, flat at first, which each game updates by Bayes's rule."""

    def __init__(self, variant: Variant) -> None:
        self._elo = _ELO_PER_LEVEL[variant.common_name]
        self._belief = [1 / len(_PLACES)] * len(_PLACES)
        self.games = self.faults = 0
        self.opponent = TOP_LEVEL // 2
        """The level to play next, once with each side. An even game tells the most."""

    def add(self, level: int, points: float, *, is_fault: bool = False) -> None:
        for index, place in enumerate(_PLACES):
            chance = _UPSET + (1 - 2 * _UPSET) / (1 + 10 ** ((level - place) * self._elo / 400))
            self._belief[index] *= chance**points * (1 - chance) ** (1 - points)
        total = sum(self._belief)
        self._belief = [weight / total for weight in self._belief]
        self.games += 1
        self.faults += is_fault
        self.opponent = level if self.games % 2 else self._quantile(0.5)

    def is_settled(self) -> bool:
        if self.games < _FEWEST_GAMES or self.games % 2:
            return False
        levels = list(zip(self._belief, map(_within_levels, _PLACES), strict=True))
        mean = sum(weight * level for weight, level in levels)
        deviation = sqrt(sum(weight * (level - mean) ** 2 for weight, level in levels))
        return deviation <= _NARROW_DEVIATION or self.games >= _MOST_GAMES

    def grade(self, name: str) -> Grade:
        if not self.games:
            return Grade(name)
        level, low, high = map(self._quantile, (0.5, _TAIL, 1 - _TAIL))
        return Grade(name, level, low, high, self.games, self.faults, self.is_settled())

    def _quantile(self, share: float) -> int:
        return round(_within_levels(_PLACES[bisect(list(accumulate(self._belief)), share)]))


def _within_levels(place: float) -> float:
    return min(max(place, 0), TOP_LEVEL)

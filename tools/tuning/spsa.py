"""Simultaneous perturbation stochastic approximation, with the gains of Stockfish's fishtest.

Each pair of games is between two engines whose values are shifted in opposite, random directions.
All values then move a little towards the winner's. Shifts and moves both shrink as the run goes on.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ..engines import MatchError
from ..values import parse_number

# Spall's exponents, and the part of the run that is added to its age, to calm the first moves.
_RATE_DECAY = 0.602
_SHIFT_DECAY = 0.101
_STABILITY = 0.1
_SHIFT_OF_RANGE = 0.1
_HIGHEST_USUAL_RATE = 0.1
_LONGEST_COURSE = 200
_LARGEST_VALUE = 1e15


class Parameter(NamedTuple):
    low: float
    high: float
    start: float
    shift: float
    """How far each engine is from the value at the end of the run: fishtest's `c_end`."""
    whole: bool = True

    def clipped(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def rounded(self, value: float, offset: float = 0.5) -> float:
        """With a random offset from 0 to 1, a whole number that is right on average."""
        value = self.clipped(value)
        return math.floor(value + offset) if self.whole else float(f"{value:.6g}")


def parse_parameter(text: str) -> tuple[str, Parameter]:
    """Reads `NAME=LOW:HIGH:START` or that with `:SHIFT`. A point makes the values fractional."""
    name, _, rest = (part.strip() for part in text.rpartition("="))
    words = rest.split(":")
    if not name or len(words) not in (3, 4):
        raise MatchError(f"cannot read the parameter {text!r}: write NAME=LOW:HIGH:START")
    low, high, start, *shift = numbers = [parse_number(word) for word in words]
    if not (low <= start <= high and low < high):
        raise MatchError(f"in {text!r}, LOW must be below HIGH, and START from one to the other")
    if (shift and shift[0] <= 0) or max(map(abs, numbers)) > _LARGEST_VALUE:
        raise MatchError(f"in {text!r}, a number is too large, or SHIFT is not above 0")
    whole = all(word.strip().lstrip("+-").isdigit() for word in words[:3])
    usual = max(_SHIFT_OF_RANGE * (high - low), 0.5 * whole)
    return name, Parameter(low, high, start, shift[0] if shift else usual, whole)


class Trial(NamedTuple):
    """Two sets of values to play each other, and each value's move for a game won by `plus`."""

    plus: dict[str, float]
    minus: dict[str, float]
    moves: dict[str, float]


@dataclass
class Tuning:
    """The state of a run."""

    parameters: Mapping[str, Parameter]
    values: dict[str, float]
    pairs: int = 0
    course: list[tuple[int, dict[str, float]]] = field(default_factory=list)
    """The values after so many pairs: the first, the latest, and evenly spread ones between."""

    def __post_init__(self) -> None:
        self.course = self.course or [(self.pairs, dict(self.values))]

    def result(self) -> dict[str, float]:
        return {name: each.rounded(self.values[name]) for name, each in self.parameters.items()}

    def trial(self, number: int, total: int, chance: Random, rate: float | None = None) -> Trial:
        """Pair `number`, from 1, of `total`. `rate` is the last move in shifts: fishtest's `r_end`.

        The usual rate lets chance alone carry a value about one shift in the whole run.
        """
        rate = rate or min(0.5 / math.sqrt(total), _HIGHEST_USUAL_RATE)
        widening = (total / number) ** _SHIFT_DECAY
        gain = rate * ((1 + _STABILITY) / (_STABILITY + number / total)) ** _RATE_DECAY
        trial = Trial({}, {}, {})
        for name, parameter in self.parameters.items():
            shift, offset = chance.choice((-1, 1)) * parameter.shift, chance.random()
            trial.plus[name] = parameter.rounded(self.values[name] + shift * widening, offset)
            trial.minus[name] = parameter.rounded(self.values[name] - shift * widening, offset)
            trial.moves[name] = gain * shift / widening
        return trial

    def learn(self, trial: Trial, lead: float) -> None:
        """`lead` is the wins less the losses of `plus`."""
        for name, move in trial.moves.items():
            self.values[name] = self.parameters[name].clipped(self.values[name] + lead * move)
        self.pairs += 1
        first = self.course[0][0]
        spacing = 1 << ((self.pairs - first) // _LONGEST_COURSE).bit_length()
        self.course = [point for point in self.course if (point[0] - first) % spacing == 0]
        self.course.append((self.pairs, {name: round(v, 6) for name, v in self.values.items()}))

"""The sequential probability ratio test, over three or five counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import MatchError
from ...values import parse_number, parse_words
from .elo import ELO_PER_LOGIT, moments, scores_of

MODELS = ("normalised", "logistic")
# Stands in for a count of zero, so that every mean and variance stays possible.
_EMPTY_COUNT = 1e-3
_WIDEST_BOUND = 200
_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Sprt:
    """Tests H0, that the first engine is `elo0` stronger, against H1, that it is `elo1` stronger.

    `alpha` is the chance of accepting H1 wrongly, and `beta` that of accepting H0 wrongly.
    """

    elo0: float = 0
    elo1: float = 5
    alpha: float = 0.05
    beta: float = 0.05
    model: str = MODELS[0]

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", self.model.lower().replace("normalized", MODELS[0]))
        if self.model not in MODELS:
            raise MatchError(f"unknown SPRT model {self.model!r}: choose {' or '.join(MODELS)}")
        if not -_WIDEST_BOUND <= self.elo0 < self.elo1 <= _WIDEST_BOUND:
            raise MatchError(f"an SPRT needs elo0 below elo1, both within ±{_WIDEST_BOUND}")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise MatchError("an SPRT needs alpha and beta between 0 and 0.5")

    @classmethod
    def parse(cls, text: str) -> "Sprt":
        """Reads `0,5` or words such as `elo0=0 elo1=5 alpha=0.05 beta=0.05 model=logistic`."""
        words = text.replace(",", " ").split()
        if len(words) >= 2 and "=" not in "".join(words[:2]):
            text = " ".join([f"elo0={words[0]}", f"elo1={words[1]}", *words[2:]])
        numbers = dict.fromkeys(("elo0", "elo1", "alpha", "beta"), parse_number)
        return cls(**parse_words(text, {**numbers, "model": str}))

    @property
    def bounds(self) -> tuple[float, float]:
        """H0 is accepted at or below the first, and H1 at or above the second."""
        alpha, beta = self.alpha, self.beta
        return math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)

    def llr(self, counts: Sequence[int]) -> float:
        """The log-likelihood ratio of the likeliest distributions under H1 and under H0."""
        if not any(counts):
            return 0
        padded = [count or _EMPTY_COUNT for count in counts]
        total = sum(padded)
        seen = [count / total for count in padded]
        fit = _fit_logistic if self.model == "logistic" else _fit_normalised
        under = zip(padded, fit(seen, self.elo0), fit(seen, self.elo1), strict=True)
        return sum(count * math.log(p1 / p0) for count, p0, p1 in under)


def _fit_logistic(seen: Sequence[float], elo: float) -> list[float]:
    mean = 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))
    return _likeliest(seen, [score - mean for score in scores_of(seen)])


def _fit_normalised(seen: Sequence[float], elo: float) -> list[float]:
    """Normalised Elo fixes (mean - 1/2) / deviation, a condition that is not linear.

    So it is linearised at the last fit until that settles (Van den Bergh's method).
    """
    games_per_count = (len(seen) - 1) / 2
    ratio = elo / (2 * ELO_PER_LOGIT) * math.sqrt(games_per_count)
    fit = [1 / len(seen)] * len(seen)
    for _ in range(20):
        mean, deviation = moments(fit)
        terms = [
            score - 0.5 - ratio * deviation * (1 + ((score - mean) / deviation) ** 2) / 2
            for score in scores_of(seen)
        ]
        if not min(terms) < 0 < max(terms):
            break
        last, fit = fit, _likeliest(seen, terms)
        if math.dist(last, fit) < 1e-9:
            break
    return fit


def _likeliest(seen: Sequence[float], terms: Sequence[float]) -> list[float]:
    """The likeliest distribution under which the terms average zero.

    It is `seen / (1 + x * terms)` for one Lagrange multiplier x, found by Newton's method inside
    a shrinking bracket.
    """
    both = list(zip(seen, terms, strict=True))
    low, high, x = -1 / max(terms), -1 / min(terms), 0.0
    for _ in range(200):
        average = slope = 0.0
        for share, term in both:
            ratio = term / (1 + x * term)
            average += share * ratio
            slope += share * ratio * ratio
        if abs(average) < _TOLERANCE or high - low < _TOLERANCE:
            break
        low, high = (x, high) if average > 0 else (low, x)
        step = x + average / slope
        if step == x:
            break
        x = step if low < step < high else (low + high) / 2
    return [share / (1 + x * term) for share, term in both]

"""What a position is worth, for engines, matches and records alike."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, total_ordering
from typing import NamedTuple

_MATE_VALUE = 1_000_000


@total_ordering
@dataclass(frozen=True, slots=True)
class Score:
    """A position's worth to the side to move, in one of two fields. The better sorts higher."""

    centipawns: int | None = None
    """On the Elo scale, if ours: the expected result is 1 / (1 + 10 ** (-centipawns / 400))."""
    mate: int | None = None
    """Plies to the end of a forced game: positive when winning, else negative or zero."""

    @classmethod
    @lru_cache(maxsize=4096, typed=True)  # A match reads the same few again and again.
    def from_centipawns(cls, centipawns: int) -> Score:
        return cls(centipawns, None)

    @classmethod
    def from_mate(cls, plies: int) -> Score:
        return cls(None, plies)

    @classmethod
    def from_mate_in_moves(cls, moves: int) -> Score:
        """From the winner's moves, as UCI and XBoard count."""
        return cls(None, 2 * moves - 1 if moves > 0 else 2 * moves)

    def value(self) -> int:
        """One number to compare, with any mate beyond the centipawns that engines give."""
        if self.mate is None:
            return self.centipawns or 0
        return (_MATE_VALUE if self.mate > 0 else -_MATE_VALUE) - self.mate

    def _rank(self) -> tuple[int, int]:
        if self.mate is None:
            return 0, self.centipawns or 0
        return 1 if self.mate > 0 else -1, -self.mate

    def __lt__(self, other: object) -> bool:
        return self._rank() < other._rank() if isinstance(other, Score) else NotImplemented

    def __str__(self) -> str:
        return f"{self.centipawns or 0:+}" if self.mate is None else f"mate {self.mate}"


class Evaluation(NamedTuple):
    """A record's `Score` for a move, as the player who made it sees it, with its depth."""

    centipawns: int | None = None
    mate: int | None = None
    """Plies to the end, this move included; negative when the player loses."""
    depth: int | None = None

    @classmethod
    def from_score(cls, score: Score, depth: int | None = None) -> Evaluation:
        return cls(score.centipawns, score.mate, depth)

    @property
    def score(self) -> Score:
        return Score(self.centipawns, self.mate)


def turned(evaluation: Evaluation) -> Evaluation:
    """The same score as the other player sees it."""
    centipawns, mate, depth = evaluation
    return Evaluation(centipawns and -centipawns, mate and -mate, depth)


def encode_score(score: Score | Evaluation | None) -> int | dict[str, int] | None:
    """As a match's record and the pages have it in JSON."""
    if score is None:
        return None
    return score.centipawns if score.mate is None else {"mate": score.mate}

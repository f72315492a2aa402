"""What a search finds."""

from __future__ import annotations

from dataclasses import dataclass
from functools import total_ordering
from typing import NamedTuple

from notation import Move


@total_ordering
@dataclass(frozen=True, slots=True)
class Score:
    """A position's worth to the side to move; exactly one of the two fields is set."""

    centipawns: int | None
    """On the Elo scale: the expected result is 1 / (1 + 10 ** (-centipawns / 400))."""
    mate: int | None
    """Plies to the end of a forced game: positive when winning, else negative or zero."""

    @classmethod
    def from_centipawns(cls, centipawns: int) -> Score:
        return cls(centipawns, None)

    @classmethod
    def from_mate(cls, plies: int) -> Score:
        return cls(None, plies)

    def _rank(self) -> tuple[int, int]:
        if self.mate is None:
            return 0, self.centipawns or 0
        return 1 if self.mate > 0 else -1, -self.mate

    def __lt__(self, other: Score) -> bool:
        return self._rank() < other._rank()

    def __str__(self) -> str:
        return f"{self.centipawns:+}" if self.mate is None else f"mate {self.mate}"


class Line(NamedTuple):
    """One line of best play, with the search's statistics when it was found."""

    score: Score
    pv: tuple[Move, ...]
    depth: int
    seldepth: int
    nodes: int
    hashfull: int

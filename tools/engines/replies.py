"""What engines answer."""

from typing import NamedTuple

from notation import Move


class Score(NamedTuple):
    """From the view of the side to move: centipawns, or signed plies to the end of the game."""

    centipawns: int | None = None
    mate: int | None = None

    @classmethod
    def from_mate_in_moves(cls, moves: int) -> "Score":
        return cls(mate=2 * moves - 1 if moves > 0 else 2 * moves)

    def value(self) -> int:
        """One number to compare, with any mate beyond every centipawn score."""
        if self.mate is None:
            return self.centipawns or 0
        return (1_000_000 if self.mate > 0 else -1_000_000) - self.mate


class Reply(NamedTuple):
    """An engine's move, which is None if it resigns or the game is over."""

    move: Move | None
    score: Score | None
    depth: int | None
    seconds: float


class Line(NamedTuple):
    """One line of an analysis. `moves` holds as much of it as is legal."""

    score: Score
    depth: int | None
    nodes: int | None
    moves: tuple[Move, ...]

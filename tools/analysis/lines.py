"""An engine's line as a review needs it, and what its score says."""

from typing import NamedTuple, Protocol

from notation import Board, Move, Score

# A mate that a player can be expected to see: three moves of the winner's.
SHORT_MATE_PLIES = 6


class AnyLine(Protocol):
    """Our engine's lines and every client's are such."""

    @property
    def score(self) -> Score: ...
    @property
    def pv(self) -> tuple[Move, ...]: ...
    @property
    def depth(self) -> int | None: ...
    @property
    def nodes(self) -> int | None: ...


class PlainLine(NamedTuple):
    score: Score
    pv: tuple[Move, ...] = ()
    depth: int | None = None
    nodes: int | None = None


def final_line(board: Board) -> PlainLine | None:
    """The empty line of a finished game. A mate of 1 stands for a win that needs no move."""
    if (outcome := board.outcome()) is None:
        return None
    score = Score(0) if outcome.winner is None else Score(mate=int(outcome.winner is board.turn))
    return PlainLine(score, (), 0, 0)


def line_before(move: Move, reply: AnyLine) -> PlainLine:
    """A move's line, from the best line of the position after it."""
    mate = reply.score.mate
    if mate is None:
        score = Score(-(reply.score.centipawns or 0))
    else:
        score = Score(mate=-mate - 1 if mate > 0 else 1 - mate)
    depth = None if reply.depth is None else reply.depth + 1
    return PlainLine(score, (move, *reply.pv), depth, reply.nodes)


def expected_result(score: Score) -> float:
    """From 0 to 1, with a draw at one half."""
    if score.centipawns is None:
        return float(wins(score))
    # Some engines give huge numbers for a won game, which would overflow.
    return 1 / (1 + 10 ** (-max(score.centipawns, -100_000) / 400))


def wins(score: Score) -> bool:
    return score.mate is not None and score.mate > 0


def loses(score: Score) -> bool:
    return score.mate is not None and score.mate <= 0


def plies_left(score: Score) -> int:
    """To the end of a forced game, or 0 if it is not forced."""
    return abs(score.mate or 0)


def is_short_mate(score: Score) -> bool:
    return score.mate is not None and plies_left(score) <= SHORT_MATE_PLIES

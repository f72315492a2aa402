"""What a referee may add to the rules of the game: a cap, a time margin and adjudication."""

from collections.abc import Sequence
from dataclasses import dataclass

from notation import Score

from ...errors import MatchError
from ...values import check_seconds, parse_integer, parse_switch, parse_words

_LONGEST_GAME = 8000


@dataclass(frozen=True)
class ResignRule:
    """A side loses after `movecount` moves running at or below minus `score` centipawns.

    If `twosided`, its opponent must have agreed for as long.
    """

    movecount: int = 3
    score: int = 800
    twosided: bool = False

    def __post_init__(self) -> None:
        if self.movecount < 1 or self.score < 1:
            raise MatchError("to resign, movecount and score must be 1 or more")

    @classmethod
    def parse(cls, text: str) -> "ResignRule":
        readers = {"movecount": parse_integer, "score": parse_integer, "twosided": parse_switch}
        return cls(**parse_words(text, readers))

    def applies(self, scores: Sequence[Score | None]) -> bool:
        """Whether the side that made the last move has lost."""
        own, other = (scores[start::-2][: self.movecount] for start in (-1, -2))
        lost = sum(score is not None and score.value() <= -self.score for score in own)
        won = sum(score is not None and score.value() >= self.score for score in other)
        return lost == self.movecount and (won == self.movecount or not self.twosided)


@dataclass(frozen=True)
class DrawRule:
    """A draw, from move `movenumber` on, after `movecount` moves each within `score` of level."""

    movenumber: int = 40
    movecount: int = 8
    score: int = 10

    def __post_init__(self) -> None:
        if self.movecount < 1 or self.score < 0 or self.movenumber < 0:
            raise MatchError("to draw, movecount must be 1 or more, and nothing may be negative")

    @classmethod
    def parse(cls, text: str) -> "DrawRule":
        readers = dict.fromkeys(("movenumber", "movecount", "score"), parse_integer)
        return cls(**parse_words(text, readers))

    def applies(self, scores: Sequence[Score | None], ply: int | None = None) -> bool:
        """`ply` is the position's own count, where the scores do not begin with the game."""
        plies, reached = 2 * self.movecount, len(scores) if ply is None else ply
        if reached < 2 * self.movenumber or len(scores) < plies:
            return False
        return all(s is not None and abs(s.value()) <= self.score for s in scores[-plies:])


@dataclass(frozen=True, kw_only=True)
class GameRules:
    """`max_plies` counts the opening's moves. `time_margin` is how far a clock may overrun."""

    max_plies: int = 512
    time_margin: float = 0.1
    resign: ResignRule | None = None
    draw: DrawRule | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.max_plies <= _LONGEST_GAME:
            raise MatchError(f"the cap on plies must be from 1 to {_LONGEST_GAME}")
        check_seconds("the time margin", self.time_margin)

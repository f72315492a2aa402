"""Tells equally good moves apart by the room that they leave the opponent to go wrong.

The opponent is imagined as a mix of players. Each sees every ending within its own horizon,
and picks blindly among the moves that look the same from there.
"""

from collections.abc import Callable

from ..core.solver.moves import WIN_SCORE, is_over
from ..core.solver.reader import Reader
from .course import Course

_HORIZONS = (2, 4, 8, 12, 18, 26)
_OPPONENT_TURNS = 2
# An opponent who has found the way through a position once will probably find it again.
_FAMILIAR = 0.25


class Traps:
    def __init__(self, reader: Reader, course: Course, give_up: Callable[[], bool]) -> None:
        self._reader, self._visits, self._drawn = reader, course.visits, course.drawn
        self._give_up = give_up
        self._known: dict[tuple[int, int], float] = {}

    def promise(self, after: int) -> float:
        """How much to hope for from a move to this position. Compare equal moves only.

        Raises `TimeoutError` once `give_up` says so.
        """
        if self._ends(after):
            return 0
        if self._reader.score(after) < 0:
            # A lost opponent can only lose sooner.
            replies = self._moves(after)
            return -sum(score for _, score in replies) / len(replies)
        return self._gain(after, _OPPONENT_TURNS)

    def _gain(self, position: int, turns: int) -> float:
        """The half points that the opponent, who is to move, is expected to give away."""
        if self._ends(position) or self._reader.score(position) == WIN_SCORE - 1:
            return 0
        if (position, turns) not in self._known:
            replies = self._moves(position)
            best = max(score for _, score in replies)
            gains = [
                (score, _sign(best) - _sign(score) or self._follow_up(after, turns - 1))
                for after, score in replies
            ]
            total = 0.0
            for horizon in _HORIZONS:
                seen = WIN_SCORE - horizon
                if best < seen:
                    tempting = [gain for score, gain in gains if score > -seen or score == best]
                    total += sum(tempting) / len(tempting)
            novelty = _FAMILIAR if self._visits[position] else 1
            self._known[position, turns] = novelty * total / len(_HORIZONS)
        return self._known[position, turns]

    def _follow_up(self, position: int, turns: int) -> float:
        """What our best moves promise after a reply that was no mistake."""
        if not turns or self._ends(position):
            return 0
        moves = self._moves(position)
        best = max(score for _, score in moves)
        return max(self._gain(after, turns) for after, score in moves if score == best)

    def _ends(self, position: int) -> bool:
        return position in self._drawn or is_over(position)

    def _moves(self, position: int) -> list[tuple[int, int]]:
        if self._give_up():
            raise TimeoutError
        moves = self._reader.moves(position)
        return [(after, 0 if after in self._drawn else score) for _, after, score in moves]


def _sign(score: int) -> int:
    return (score > 0) - (score < 0)

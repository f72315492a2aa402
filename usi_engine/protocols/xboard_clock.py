"""XBoard's time controls, which arrive piecemeal and last from move to move."""

import re

from notation import Board

from ..limits import Limit
from .go import parse_number
from .session import CommandError

# MOVES MINUTES[:SECONDS] INCREMENT. Anything that trails the time is for later protocols.
_LEVEL = re.compile(r"([0-9]{1,6}) ([0-9.]{1,12})(?::([0-9.]{1,12}))?\S* (\S+)")


class XboardClock:
    """The engine's clock. Until it is told otherwise it has XBoard's 40 moves in 5 minutes."""

    def __init__(self) -> None:
        self.depth: int | None = None
        self._moves = 40
        self._base = self._left = 300.0
        self._increment = 0.0
        self._per_move: float | None = None
        self._first_ply = 0

    def new_game(self) -> None:
        self.depth, self._left, self._first_ply = None, self._base, 0

    def set_level(self, text: str, ply: int) -> None:
        """`level`, given when `ply` moves have been played."""
        match = _LEVEL.fullmatch(" ".join(text.split()))
        if not match:
            raise CommandError("expected moves, minutes and increment")
        minutes, seconds, increment = (_amount(part or "0") for part in match.groups()[1:])
        self._moves, self._increment, self._per_move = int(match[1]), increment, None
        self._base = self._left = minutes * 60 + seconds
        self._first_ply = ply

    def set_time_per_move(self, text: str) -> None:
        self._per_move = _amount(text)

    def set_depth(self, text: str) -> None:
        self.depth = max(int(_amount(text)), 1)

    def set_clock(self, text: str) -> None:
        # A client rounds to centiseconds and may never say 0, so the last one cannot be counted on.
        self._left = max(_amount(text) - 1, 0) / 100

    def spend(self, seconds: float, board: Board) -> None:
        """Keep the clock for a client that sends no `time`, after a move from `board`."""
        refill = self._base if self._remaining_moves(board) == 1 else 0
        self._left = max(self._left - seconds, 0) + self._increment + refill

    def limit(self, board: Board) -> Limit:
        """The limit for the engine's move on `board`."""
        if self._per_move is not None:
            return Limit(byoyomi=self._per_move, depth=self.depth)
        return Limit(
            depth=self.depth,
            first_clock=self._left,
            second_clock=self._left,
            first_increment=self._increment,
            second_increment=self._increment,
            remaining_moves=self._remaining_moves(board),
        )

    def _remaining_moves(self, board: Board) -> int | None:
        played = max(len(board.move_stack) - self._first_ply, 0) // 2
        return self._moves - played % self._moves if self._moves else None


def _amount(text: str) -> float:
    """A number, of which a negative one is a clock that has run out."""
    number = parse_number(text)
    if number is None:
        raise CommandError("expected a number")
    return max(number, 0)

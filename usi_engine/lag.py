"""What moves cost beyond their thinking, as each new clock reveals."""

import time
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from notation import Board, Side

from .limits import Limit

# Lag belongs to the machine and the connection, so it is remembered from game to game.
REMEMBERED_MOVES = 256
RECENT_MOVES = 32
# Delays come in bursts: the clock must outlast this many of the worst, one after another.
RUN_MOVES = 6
# More than this is no lag: somebody has set the clock.
LONGEST_DELAY = 2.0


class Lag(NamedTuple):
    """Seconds: the recent mean, the longest, and the sum of the longest few."""

    usual: float
    worst: float
    slow_run: float


NO_LAG = Lag(0, 0, 0)


@dataclass(slots=True)
class _Turn:
    ply: int
    clock: float
    increment: float
    ceiling: float
    began: float
    # A ponder search may have ended before its clock began.
    thought: float = 0


class LagMeter:
    """Compares the clock of each move with what the side's last move should have left."""

    def __init__(self) -> None:
        self.lag = NO_LAG
        self._delays: deque[float] = deque(maxlen=REMEMBERED_MOVES)
        self._turns: dict[Side, _Turn] = {}

    def new_game(self) -> None:
        self._turns.clear()

    def read_clock(self, board: Board, limit: Limit) -> None:
        """Learn from the clock that has come for the move on `board`."""
        if not limit.has_clock():
            return
        last, clock = self._turns.pop(board.turn, None), limit.clock(board.turn)
        if last is None or last.ply + 2 != board.ply():
            return
        # A clock hides the cost if it has run out, stands still or shows only whole seconds.
        if not clock or clock == last.clock or not (clock % 1 or last.clock % 1):
            return
        delay = last.clock + last.increment - clock - last.thought
        if delay <= LONGEST_DELAY:
            self._delays.append(max(delay, 0))
            delays = list(self._delays)
            recent, longest = delays[-RECENT_MOVES:], sorted(delays)[-RUN_MOVES:]
            self.lag = Lag(sum(recent) / len(recent), longest[-1], sum(longest))

    def began(self, board: Board, limit: Limit, ceiling: float) -> None:
        """The side's clock now runs, and the search may take `ceiling` seconds."""
        side = board.turn
        clock, increment = limit.clock(side), limit.increment(side)
        self._turns[side] = _Turn(board.ply(), clock, increment, ceiling, time.perf_counter())

    def answered(self, board: Board) -> None:
        turn = self._turns.get(board.turn)
        if turn and turn.ply == board.ply():
            # Running past the ceiling is as unplanned as a delay on the way.
            turn.thought = min(time.perf_counter() - turn.began, turn.ceiling)

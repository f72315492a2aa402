"""One game as lishogi keeps it: its letters, its clocks, and an opponent that moves at once."""

import time
from random import Random
from typing import Any, NamedTuple

from notation import Board, Move, Side

BOT = "Yokai"
COLOURS = ("sente", "gote")
# A side's first move is not on its clock, but the site does not wait for ever.
FIRST_MOVE_SECONDS = 30


class Control(NamedTuple):
    """Whole seconds, with one period of byoyomi if any."""

    limit: int
    increment: int
    byoyomi: int


class Clock:
    """In byoyomi the clock shows the period, and no increment is added."""

    def __init__(self, control: Control) -> None:
        self._control = control
        self._in_byoyomi = not control.limit and bool(control.byoyomi)
        self.shown: float = control.limit or max(control.byoyomi or control.increment, 5)

    @property
    def allowance(self) -> float:
        return self.shown + (0 if self._in_byoyomi else self._control.byoyomi)

    def charge(self, seconds: float) -> None:
        self.shown -= seconds
        self._in_byoyomi = self._in_byoyomi or self.shown <= 0
        if self._in_byoyomi:
            self.shown = max(self.shown, self._control.byoyomi)
        else:
            self.shown += self._control.increment


class Game:
    """`lag` is added to the time of each of the bot's moves, with no real wait."""

    def __init__(self, number: int, control: Control, lag: float) -> None:
        self.id, self.side, self.control = f"game{number:04}", Side(number % 2), control
        self.board = Board("dobutsu")
        self.ending: str | None = None
        self.least_spare = float(FIRST_MOVE_SECONDS)
        self._clocks = Clock(control), Clock(control)
        self._lag, self._random = lag, Random(number)
        self._since = time.monotonic()

    def begin(self) -> None:
        self._since = time.monotonic()
        if self.side is Side.SECOND:
            self._opponent_moves()

    def seconds_to_flag(self) -> float:
        on_clock = len(self.board.move_stack) >= 2
        allowance = self._clocks[self.side].allowance if on_clock else FIRST_MOVE_SECONDS
        return allowance - self._lag - (time.monotonic() - self._since)

    def bot_moves(self, text: str) -> bool:
        """Whether the move is accepted. Only lishogi's own spelling is."""
        moves = {move.usi(lishogi=True): move for move in self.board.legal_moves}
        self.least_spare = min(self.least_spare, self.seconds_to_flag())
        if self.least_spare <= 0 or text not in moves:
            self.ending = "lost on time" if self.least_spare <= 0 else "refused"
            return False
        if len(self.board.move_stack) >= 2:
            self._clocks[self.side].charge(time.monotonic() - self._since + self._lag)
        self._push(moves[text])
        if not self.ending:
            self._opponent_moves()
        return True

    def challenge(self) -> dict[str, Any]:
        return {
            **self._common(),
            "challenger": {"name": "Opponent", "rating": 1500},
            "timeControl": self.control._asdict(),
        }

    def full(self) -> dict[str, Any]:
        names = {COLOURS[side]: {"name": BOT if side is self.side else "Opponent"} for side in Side}
        limit, increment, byoyomi = (1000 * seconds for seconds in self.control)
        return {
            **self._common(),
            **names,
            "type": "gameFull",
            "clock": {"initial": limit, "increment": increment, "byoyomi": byoyomi, "periods": 1},
            "initialSfen": "startpos",
            "state": self.state(),
        }

    def state(self) -> dict[str, Any]:
        return {
            "type": "gameState",
            "moves": " ".join(move.usi(lishogi=True) for move in self.board.move_stack),
            "btime": int(self._clocks[0].shown * 1000),
            "wtime": int(self._clocks[1].shown * 1000),
            "binc": self.control.increment * 1000,
            "winc": self.control.increment * 1000,
            "byo": self.control.byoyomi * 1000,
            "status": "unknownFinish" if self.ending else "started",
        }

    def _common(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "rated": False,
            "speed": "bullet",
            "variant": {"key": "dobutsu", "name": "Dobutsu"},
            "perf": {"name": "Dobutsu"},
        }

    def _opponent_moves(self) -> None:
        """At random, but not into capture, so that the bot gets pieces to drop."""
        moves = self.board.legal_moves
        self._push(self._random.choice(list(filter(self._is_safe, moves)) or moves))
        self._since = time.monotonic()

    def _is_safe(self, move: Move) -> bool:
        self.board.push(move)
        home = self.board.king(self.side.opponent)
        attacked = home is not None and self.board.attackers(self.side, home)
        self.board.pop()
        return not attacked

    def _push(self, move: Move) -> None:
        self.board.push(move)
        if outcome := self.board.outcome():
            self.ending = {self.side: "won", None: "drawn"}.get(outcome.winner, "lost")

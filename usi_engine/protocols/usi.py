"""USI, the Universal Shogi Interface."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from notation import Board, Move, Side

from ..limits import Limit
from ..options import HASH, OWN_BOOK, PONDER, Option
from .go import Go
from .jobs import Job
from .position import Game
from .session import MULTIPV, SHOW_WDL, VARIANT, Context
from .universal import UniversalSession

_INCONCLUSIVE = "checkmate timeout"


class UsiSession(UniversalSession):
    """Black moves first, mates count plies, and the increment comes before the move."""

    protocol = "usi"
    clock_letters: ClassVar = {Side.FIRST: "b", Side.SECOND: "w"}
    no_move = "resign"
    file_kind = "filename"
    push = staticmethod(Board.push_usi)
    parse = staticmethod(Board.parse_usi)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.commands["gameover"] = self.commands["stop"]

    def speller(self, game: Game) -> Callable[[Move], str]:
        return partial(Move.usi, lishogi=True) if self.uses_lishogi_letters(game) else Move.usi

    def option_name(self, option: Option) -> str | None:
        if option is SHOW_WDL:
            return None
        is_standard = option in (VARIANT, MULTIPV, HASH, PONDER, OWN_BOOK)
        return f"USI_{option.name}" if is_standard else option.name

    def clock(self, go: Go, letter: str) -> float | None:
        clock, increment = go.seconds(f"{letter}time"), go.seconds(f"{letter}inc")
        # Where a clock has both, as lishogi's may, a move in byoyomi earns no increment.
        if increment is None or go.seconds("byoyomi"):
            return clock
        return (clock or 0) + increment

    def job_for(self, go: Go, game: Game) -> Job:
        if "mate" not in go.words:
            return self.search_for(go, game, self.limit_for(go))
        # With an unreadable time, the client will not send `stop`.
        seconds = go.seconds("mate") if "mate" in go.numbers or not go.faulty else 0
        return _MatingProblem(self, game, Limit(time=seconds))

    def refusal_for(self, go: Go) -> str:
        return _INCONCLUSIVE if "mate" in go.words else super().refusal_for(go)


class _MatingProblem(Job):
    """`go mate`, which is answered by `checkmate` instead of `bestmove`."""

    def __init__(self, session: UsiSession, game: Game, limit: Limit) -> None:
        super().__init__()
        self.endless = limit.is_endless()
        self._session, self._board, self._limit = session, game.board, limit
        self._spell = session.speller(game)
        self._answer = _INCONCLUSIVE

    def run(self) -> None:
        engine = self._session.engine_for(self._board)
        result = engine.find_mate(self._board, self._limit, control=self.control)
        self._answer = f"checkmate {' '.join(map(self._spell, result.moves)) or result.status}"

    def finish(self) -> None:
        self._session.write(self._answer)

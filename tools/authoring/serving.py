"""Puts a bot behind our engine's USI, UCI and CECP, in place of the search."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from notation import Board, Score
from usi_engine import Engine, Limit, Line, PlayResult
from usi_engine.protocols.console import serve
from usi_engine.protocols.session import PIECE_LETTERS, VARIANT, Persona

from ..engines.bots import UNTIMED_SECONDS, BotClient
from ..engines.connect import open_engine
from ..errors import EngineError
from ..players.spec import EngineSpec
from ..players.time_control import TimeControl
from . import require_bot


def serve_bot(spec: EngineSpec) -> NoReturn:
    """Talks on standard input and output."""
    require_bot(spec)
    bot = open_engine(spec)
    assert isinstance(bot, BotClient)
    name = bot.name.replace('"', "'")  # CECP cannot quote a quote.
    options = (VARIANT, PIECE_LETTERS)
    serve(persona=Persona(name, "unknown", options, partial(_BotEngine, bot), searches=False))


class _BotEngine(Engine):
    """Whatever is asked, the answer is the bot's move. After a fault it resigns."""

    def __init__(self, bot: BotClient, *, on_message: Callable[[str], None]) -> None:
        super().__init__(options={"Hash": 1}, on_message=on_message)
        self._bot, self._say = bot, on_message

    def prepare(self, *, libraries: bool = True) -> None:
        pass

    def play(self, board: Board, limit: Any, **_: Any) -> PlayResult:
        self._bot.variant = board.variant  # A bot learns it with each question.
        try:
            move = self._bot.play(board, _time_of(limit, board)).move
        except EngineError as error:
            print(error, file=sys.stderr, flush=True)
            for line in str(error).splitlines():
                self._say(line)
            move = None
        return PlayResult(move, None, [Line(Score(0), (move,), 0, 0, 0, 0)] if move else [])

    def analyse(self, board: Board, limit: Any, **_: Any) -> list[Line]:
        return self.play(board, limit).lines

    def find_mate(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError("a bot solves no mating problems")


def _time_of(limit: Limit, board: Board) -> TimeControl:
    """A `Limit`'s increment comes after the move, and a `TimeControl`'s before it."""
    clock, byoyomi = limit.clock(board.turn), limit.byoyomi or 0
    if limit.time or not (clock or byoyomi):
        return TimeControl(movetime=limit.time or (0.001 if limit.is_timed() else UNTIMED_SECONDS))
    increment = 0 if byoyomi else min(limit.increment(board.turn), clock)
    moves = limit.remaining_moves or 0 if clock > increment else 0
    return TimeControl(time=clock - increment, increment=increment, byoyomi=byoyomi, moves=moves)

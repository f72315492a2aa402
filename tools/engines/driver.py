"""An engine that its caller drives one step at a time, as a protocol test must.

This is the one way in to the clients' inner steps from outside this package.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from notation import Board, Side, Variant

from ..connections.log import logged_exchange
from ..connections.pipes import Pipes
from ..errors import MatchError
from ..players.player import GameView, play_reply
from ..players.replies import Reply
from ..players.spec import EngineSpec
from ..players.time_control import Clock, TimeControl
from .bots import BotClient
from .connect import leave_book, new_client
from .quirks import Quirks
from .usi import UsiClient
from .xboard import XBoardClient

_NAME = "the engine"


class EngineDriver:
    """Nothing is restarted unasked, no known fault is worked round, and every line is kept."""

    def __init__(self, spec: EngineSpec, variant: Variant, log: Path) -> None:
        self._client = new_client(replace(spec, name=_NAME, ponder=False), variant, log)
        if isinstance(self._client, BotClient):
            raise MatchError(f"{spec.label} is a bot, with no protocol to check: see yokai bot")
        self.protocol = self._client.spec.protocol or ""
        self.variant = variant
        self._log, self._read = log, 0
        self._exchange: list[str] = []

    # The process.

    def start(self) -> None:
        """Makes sure that it runs and is set up."""
        self._client.start()
        self._client._quirks = Quirks()
        leave_book(self._client)

    def stop(self) -> None:
        self._client.abandon_game()

    @property
    def is_started(self) -> bool:
        return self._client.connection is not None

    @property
    def pipes(self) -> Pipes:
        return self._client._pipes

    # What it said of itself.

    @property
    def identity(self) -> str:
        return self._client.identity.name

    def has_option(self, name: str) -> bool:
        return self._client.has_option(name)

    def feature(self, name: str) -> str | None:
        """What an XBoard engine declared."""
        client = self._client
        return client._features.get(name) if isinstance(client, XBoardClient) else None

    # The steps of a game.

    def synchronise(self) -> None:
        self._client._synchronise()

    def begin_game(self, board: Board, limit: TimeControl) -> None:
        """Starts a new game from the board's first position."""
        self._client._set_root(GameView(board, board.turn, [Clock(limit, 0)] * 2))

    def position_command(self, board: Board) -> str:
        """The USI or UCI command for a board of the present game."""
        assert isinstance(self._client, UsiClient)
        return self._client._position_of(board.move_stack)

    def search(self, board: Board, clocks: Sequence[Clock]) -> Reply:
        game = GameView(board, board.turn, clocks)
        reply = self._client._search(game, None)
        if reply.move:
            play_reply(game.board, _NAME, reply)
        return reply

    def end_game(self, side: Side, result: str) -> None:
        self._client._end_game(side, result)

    # The lines.

    def exchange(self) -> list[str]:
        """The lines since `forget`, as they were: `< ` was sent to the engine, and `> ` heard."""
        if self._log.exists():
            with self._log.open("rb") as log:
                log.seek(self._read)
                text, end, _ = log.read().rpartition(b"\n")
            self._read += len(text + end)
            self._exchange += logged_exchange(text.decode(errors="replace"), _NAME)
        return self._exchange

    def forget(self) -> None:
        self.exchange().clear()

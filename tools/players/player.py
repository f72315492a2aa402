"""What the referee asks of an entrant, and what it lets an entrant see."""

# ruff: noqa: B027 (most of a player's steps are optional)

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Self

from notation import Board, Move, NotationError, Side, Variant

from ..connections.pipes import Pipes
from ..errors import ForfeitError
from .replies import Identity, Reply
from .time_control import Clock, TimeControl


class GameView:
    """One player's own copy of a game. Nothing that it does here reaches the referee."""

    def __init__(self, board: Board, side: Side, clocks: Sequence[Clock]) -> None:
        self.variant, self.start = board.variant, board.root().sfen()
        self.moves = list(board.move_stack)
        """All since the position `start`, the opening's included."""
        self.side, self.clocks = side, clocks
        self._board: Board | None = None
        self._played = 0

    @property
    def board(self) -> Board:
        """The present position, with its history. It costs nothing until it is asked for."""
        board = self._board = self._board or Board(self.variant, self.start)
        if self._played < len(self.moves):
            while board.move_stack != self.moves[: len(board.move_stack)]:
                board.pop()  # What the player has tried, and not taken back.
            for move in self.moves[len(board.move_stack) :]:
                board.push(move)
            self._played = len(self.moves)
        return board


class Player(ABC):
    """An entrant. It needs a `name`, a `variant` and `choose_move`; the rest has defaults.

    It loses a game by raising `ForfeitError`. One thread drives it, but any may call `abort`.
    """

    name: str
    variant: Variant
    limit: TimeControl | None = None
    """Its own, which comes before the game's."""
    identity = Identity()
    connection: Pipes | None = None
    """To its process, if it has one. A question sent there is timed from sending to answer."""
    exclusive_use: AbstractContextManager[object] = nullcontext()
    """`play_game` holds it for the whole game. With a lock here, threads can share the player."""

    def new_game(self, game: GameView) -> None:
        """Gets ready, which is not timed. The same view serves for the whole game."""

    @abstractmethod
    def choose_move(self, game: GameView) -> Reply | Move | None:
        """None resigns. A `Reply` also has a score and a depth for the record."""

    def ponder(self, game: GameView) -> None:
        """Its move has been played, and the opponent's time begins. This must return at once."""

    def end_game(self, game: GameView, result: str) -> None:
        """The result is `1-0`, `0-1` or `1/2-1/2`."""

    def abandon_game(self) -> None:
        """Comes after a fault or an interruption. No late answer may reach the next game."""

    def abort(self) -> None:
        """Ends it for good, also in the middle of a move."""

    def close(self) -> None:
        """Frees what it holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def play_reply(board: Board, name: str, reply: Reply) -> Move:
    """Plays the move, with its `+` if it must promote. Anything but a legal move forfeits."""
    if not isinstance(reply.move, Move):
        raise ForfeitError("illegal_move", f"{name}: {reply.move!r} is not a move")
    try:
        board.push(reply.move)
    except NotationError as error:
        written = f" (written {reply.text})" if reply.text not in str(error) else ""
        raise ForfeitError("illegal_move", f"{name}: {error}{written}") from None
    reply.move = board.move_stack[-1]
    return reply.move

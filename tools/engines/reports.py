"""What an engine said while it thought, read only when somebody asks."""

from collections.abc import Callable
from dataclasses import fields
from functools import cached_property
from typing import NamedTuple

from notation import Board, Move, NotationError, Score
from notation.board import board_after

from ..players.player import GameView
from ..players.replies import Line, Reply

MoveParser = Callable[[Board, str], Move]


class Report(NamedTuple):
    score: Score | None = None
    depth: int | None = None
    nodes: int | None = None
    pv: str = ""

    def line(self, board: Board, parse: MoveParser) -> Line:
        assert self.score
        return Line(self.score, self.depth, self.nodes, _legal_start(board, self.pv, parse))


def _legal_start(board: Board, text: str, parse: MoveParser) -> tuple[Move, ...]:
    """The moves of a line, up to the first word that is neither legal nor a move's number."""
    scratch = board.copy(stack=False)
    for word in text.split():
        if word.strip("0123456789."):
            try:
                scratch.push(parse(scratch, word))
            except NotationError:
                break
    return tuple(scratch.move_stack)


class UnreadReply(Reply):
    """Between two moves the engines have emptied the processor's caches, so reading a game's
    reports together at its end costs a fraction of reading each as it comes. Most lines are
    never read at all.
    """

    _known: Report | None = None

    def __init__(
        self,
        game: GameView,
        move: Move | None,
        text: str,
        seconds: float,
        read: Callable[[], Report],
        parse: MoveParser,
    ) -> None:
        self.move, self.text, self.seconds = move, text, seconds
        self._game, self._plies, self._read, self._parse = game, len(game.moves), read, parse

    def _report(self) -> Report:
        self._known = self._known or self._read()
        return self._known

    @cached_property
    def pv(self) -> tuple[Move, ...]:  # type: ignore[override]
        if self.move is None:
            return ()
        start = Board(self._game.variant, self._game.start)
        board = board_after(start, *self._game.moves[: self._plies])
        moves = _legal_start(board, self._report().pv, self._parse)
        return moves if moves[:1] == (self.move,) else (self.move,)

    score = property(lambda self: (self._known or self._report()).score)
    depth = property(lambda self: (self._known or self._report()).depth)
    nodes = property(lambda self: (self._known or self._report()).nodes)

    def __reduce__(self) -> tuple[object, ...]:
        return Reply, tuple(getattr(self, field.name) for field in fields(self))

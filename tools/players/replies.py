"""What engines answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from notation import Board, Move, NotationError, Score, Variant

MoveParser = Callable[[Board, str], Move]


class _Line(NamedTuple):
    score: Score
    depth: int | None
    nodes: int | None
    pv: tuple[Move, ...]


class Line(_Line):
    """One line of an analysis. `pv`, also called `moves`, holds as much of it as is legal."""

    multipv = 1
    """Its place among the best lines when it was reported."""
    seconds = 0.0
    """How long after the order to search it arrived."""

    def __new__(
        cls,
        score: Score,
        depth: int | None,
        nodes: int | None,
        moves: tuple[Move, ...] = (),
        *,
        pv: tuple[Move, ...] = (),
    ) -> Self:
        return super().__new__(cls, score, depth, nodes, pv or moves)

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.pv

    def _replace(self, **fields: Any) -> Self:
        renamed = {"pv" if name == "moves" else name: fields[name] for name in fields}
        return super()._replace(**renamed)


def legal_start(board: Board, text: str, parse: MoveParser) -> tuple[Move, ...]:
    """The moves of a line, up to the first word that is neither legal nor a move's number."""
    scratch = board.copy(stack=False)
    for word in text.split():
        if word.strip("0123456789."):
            try:
                scratch.push(parse(scratch, word))
            except NotationError:
                break
    return tuple(scratch.move_stack)


class UnreadLine(NamedTuple):
    """A line as text, with the game that it continues. Reading each one would slow a match."""

    variant: Variant
    root: str | None
    history: Sequence[Move]
    text: str
    parse: MoveParser

    def moves(self) -> tuple[Move, ...]:
        board = Board(self.variant, self.root)
        for move in self.history:
            board.push(move)
        return legal_start(board, self.text, self.parse)


class _Reply(NamedTuple):
    move: Move | None
    score: Score | None
    depth: int | None
    seconds: float


class Reply(_Reply):
    """An engine's move, which is None if it resigns or the game is over."""

    nodes: int | None = None
    _line: UnreadLine | None = None

    @cached_property
    def pv(self) -> tuple[Move, ...]:
        """The line that the engine expects, starting with `move`."""
        if self.move is None:
            return ()
        moves = self._line.moves() if self._line else ()
        return moves if moves[:1] == (self.move,) else (self.move,)


class Answer(ABC):
    """A move, with the rest of its `Reply` left unread until somebody asks.

    Between two moves the engines have emptied the processor's caches, so reading a game's
    replies together at its end costs a fraction of reading each as it comes.
    """

    move: Move | None
    seconds: float

    @property
    @abstractmethod
    def reply(self) -> Reply: ...

    def opinion(self) -> tuple[Score | None, int | None]:
        """The score and the depth, which are all that a record needs."""
        return self.reply.score, self.reply.depth

    def __reduce__(self) -> tuple[object, ...]:
        return ReadAnswer, (self.reply,)


class ReadAnswer(Answer):
    def __init__(self, reply: Reply) -> None:
        self.move, self.seconds, self._reply = reply.move, reply.seconds, reply

    @property
    def reply(self) -> Reply:
        return self._reply


class Identity(NamedTuple):
    """What an engine says of itself in its handshake. What it leaves out is empty."""

    name: str = ""
    author: str = ""
    version: str = ""

"""A recorded game: headers, a start position, a tree of annotated moves, and a result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final

from .board import Board
from .errors import MalformedError, quoted
from .moves import Move
from .score import Evaluation, Score
from .spelling import parse_move
from .variants import DEFAULT_VARIANT, Variant

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")


class Node:
    """A move in a game's tree. Make one with `add_variation` or `add_line`."""

    _NOTES = ("comment", "starting_comment", "nags", "seconds", "_evaluation")
    __slots__ = ("move", "parent", "variations", *_NOTES)

    def __init__(self, parent: Node | None, move: Move | None) -> None:
        self.parent = parent
        self.move: Final = move
        """Always legal, and None only at the root, which is the `Game`."""
        self.variations: list[Node] = []
        """The moves that follow; the first continues this line."""
        self.comment = ""
        self.starting_comment = ""
        """What stands before the first move of a side line."""
        self.nags: tuple[int, ...] = ()
        """PGN's numeric annotations: 1 is `!`, 2 is `?`."""
        self.seconds: float | None = None
        """The time spent on the move."""
        self._evaluation: Evaluation | None = None
        if parent is not None:
            parent.variations.append(self)

    @property
    def evaluation(self) -> Evaluation | None:
        """An engine's opinion of the move. A `Score` may be assigned too."""
        return self._evaluation

    @evaluation.setter
    def evaluation(self, value: Evaluation | Score | None) -> None:
        self._evaluation = Evaluation(*value) if isinstance(value, Score) else value

    def board(self) -> Board:
        """A new board with every move up to and including this one played."""
        node, moves = self, []
        while node.parent is not None and node.move is not None:
            moves.append(node.move)
            node = node.parent
        board = node.board()
        for move in reversed(moves):
            board.push(move)
        return board

    def add_variation(self, move: Move | str, *, comment: str = "") -> Node:
        """Add a legal move after this one, given in any notation. The first is the main line."""
        node = self.add_line([move])
        node.comment = comment
        return node

    def add_line(self, moves: Iterable[Move | str]) -> Node:
        """Add moves that follow each other, all or none, and return the last."""
        board = self.board()
        start = len(board.move_stack)
        for move in moves:
            board.push(parse_move(board, move) if isinstance(move, str) else move)
        node = self
        for move in board.move_stack[start:]:
            node = Node(node, move)
        return node

    def next(self) -> Node | None:
        return self.variations[0] if self.variations else None

    def mainline(self) -> Iterator[Node]:
        """The nodes after this one, along the first variation of each."""
        node = self
        while node.variations:
            node = node.variations[0]
            yield node

    def mainline_moves(self) -> list[Move]:
        return [node.move for node in self.mainline() if node.move]

    def end(self) -> Node:
        """The last node of the line."""
        return [self, *self.mainline()][-1]

    def _repr_svg_(self) -> str:
        return self.board()._repr_svg_()

    def __repr__(self) -> str:
        return f"<Node {self.move}>"


class Game(Node):
    """The root of the tree. Its own comment stands before the first move.

    Headers have PGN's names, in which `White` is the first player.
    """

    __slots__ = ("_start", "headers", "warnings")

    def __init__(
        self,
        variant: str | Variant = DEFAULT_VARIANT,
        sfen: str | None = None,
        *,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(None, None)
        self._start = Board(variant, sfen)
        self.headers = dict(headers or {})
        self.warnings: list[str] = []
        """What the reader found odd, each with its file and line."""

    @staticmethod
    def from_board(board: Board, *, headers: Mapping[str, str] | None = None) -> Game:
        """The board's moves as the main line, with its result unless the headers give one."""
        game = Game(board.variant, board.root().sfen(), headers=headers)
        node: Node = game
        for move in board.move_stack:
            node = Node(node, move)
        game.result = game.headers.get("Result", board.result())
        return game

    @property
    def variant(self) -> Variant:
        return self._start.variant

    @property
    def result(self) -> str:
        """`1-0` when the first player won, `0-1`, `1/2-1/2`, or `*`. It is the `Result` header."""
        return self.headers.get("Result", "*")

    @result.setter
    def result(self, result: str) -> None:
        if result not in RESULTS:
            raise MalformedError(f"unknown result {quoted(result)}: use {', '.join(RESULTS)}")
        self.headers["Result"] = result
        if result == "*":
            del self.headers["Result"]

    def board(self) -> Board:
        """A new board at the start position."""
        return self._start.root()

    def _repr_svg_(self) -> str:
        return self.end().board()._repr_svg_()

    def _flat(self) -> list[tuple[Any, ...]]:
        """Each node with its parent's index, since a long game is too deep for recursion."""
        nodes: list[tuple[Node, int]] = [(self, -1)]
        for index, (node, _) in enumerate(nodes):
            nodes += ((child, index) for child in node.variations)
        return [
            (parent, node.move, *(getattr(node, name) for name in self._NOTES))
            for node, parent in nodes
        ]

    def __eq__(self, other: object) -> bool:
        """Games are equal when start, headers and the whole tree are; warnings do not count."""
        if not isinstance(other, Game):
            return NotImplemented
        same_start = self._start == other._start
        return same_start and self.headers == other.headers and self._flat() == other._flat()

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.headers, self.warnings, self._flat()
        return Game, (self.variant, self._start.sfen()), state

    def __setstate__(self, state: tuple[dict[str, str], list[str], list[tuple[Any, ...]]]) -> None:
        self.headers, self.warnings, flat = state
        nodes: list[Node] = []
        for parent, move, *notes in flat:
            nodes.append(Node(nodes[parent], move) if nodes else self)
            for name, value in zip(self._NOTES, notes, strict=True):
                setattr(nodes[-1], name, value)

    def __str__(self) -> str:
        """The game as PGN."""
        from .records import format_game

        return format_game(self, "pgn")

    def __repr__(self) -> str:
        return f"<Game {self.variant}, {len(self.mainline_moves())} plies, {self.result}>"

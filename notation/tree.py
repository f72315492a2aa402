"""What a record holds: headers, a start position, a tree of annotated moves, and a result."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final, Self

from .board import Board
from .errors import MalformedError, quoted
from .moves import Move
from .score import Evaluation, Score
from .spelling import parse_move
from .variants import DEFAULT_VARIANT, Variant

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
_BOOK = re.compile(r"[Bb]ook(?: move)?(?:,|\n|$| (?:White|Black|Draw) )")


class Node:
    """A move in a game's tree. Make one with `add_variation` or `add_line`."""

    _NOTES = ("comment", "starting_comment", "nags", "seconds", "_evaluation")
    __slots__ = ("_cursor", "_depth", "move", "parent", "variations", *_NOTES)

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
        self._depth: int = 0 if parent is None else parent._depth + 1
        self._cursor: _Cursor = _Cursor(self) if parent is None else parent._cursor
        if parent is not None:
            parent.variations.append(self)

    @property
    def evaluation(self) -> Evaluation | None:
        """An engine's opinion of the move. A `Score` may be assigned too."""
        return self._evaluation

    @evaluation.setter
    def evaluation(self, value: Evaluation | Score | None) -> None:
        self._evaluation = Evaluation.from_score(value) if isinstance(value, Score) else value

    @property
    def is_book(self) -> bool:
        """Whether the comment marks an imposed move: `book`, or `book, White loses on time`."""
        return bool(_BOOK.match(self.comment))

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
        board, node = self._cursor.take(self), self
        checked = []
        for move in moves:
            board.push(parse_move(board, move) if isinstance(move, str) else move)
            checked.append(board.peek())
        for move in checked:
            node = Node(node, move)
        self._cursor.leave(node, board)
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

    def __reduce__(self) -> tuple[Any, ...]:
        """As the whole game and the way down from it, since a long game is too deep to recurse."""
        node, choices = self, []
        while node.parent is not None:
            choices.append(node.parent.variations.index(node))
            node = node.parent
        return _descend, (node, choices[::-1])

    def __copy__(self) -> Self:
        return copy.deepcopy(self)


def flattened(root: Node) -> list[tuple[Node, int]]:
    """Each node with its parent's index, since a long game is too deep for recursion."""
    nodes = [(root, -1)]
    for index, (node, _) in enumerate(nodes):
        nodes += ((child, index) for child in node.variations)
    return nodes


def _descend(node: Node, choices: list[int]) -> Node:
    for choice in choices:
        node = node.variations[choice]
    return node


class _Cursor:
    """A tree's one board, left where a move was last added, so that the next costs little."""

    __slots__ = ("_board", "_node")

    def __init__(self, root: Node) -> None:
        self._node = root
        self._board: Board | None = None

    def take(self, target: Node) -> Board:
        """The board at a node. If it is not left again, as after an error, a new one is made."""
        node, board, self._board = self._node, self._board, None
        if board is None:
            return target.board()
        moves = []
        while node is not target:
            if node._depth >= target._depth and node.parent:
                board.pop()
                node = node.parent
            else:
                assert target.parent and target.move
                moves.append(target.move)
                target = target.parent
        for move in reversed(moves):
            board._play(move)
        return board

    def leave(self, node: Node, board: Board) -> None:
        self._node, self._board = node, board


class GameTree(Node):
    """The part of `Game` that the formats' writers are built on."""

    __slots__ = ("_start", "doubts", "headers", "warnings")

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
        self.doubts: list[str] = []
        """Those warnings that put the result or the players in doubt. Do not count such a game."""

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
        return [
            (parent, node.move, *(getattr(node, name) for name in self._NOTES))
            for node, parent in flattened(self)
        ]

    def __eq__(self, other: object) -> bool:
        """Games are equal when start, headers and the whole tree are; warnings do not count."""
        if not isinstance(other, GameTree):
            return NotImplemented
        same_start = self._start == other._start
        return same_start and self.headers == other.headers and self._flat() == other._flat()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.headers, self.warnings, flat, self.doubts = state
        nodes: list[Node] = []
        for parent, move, *notes in flat:
            nodes.append(Node(nodes[parent], move) if nodes else self)
            for name, value in zip(self._NOTES, notes, strict=True):
                setattr(nodes[-1], name, value)

    def __repr__(self) -> str:
        return f"<Game {self.variant}, {len(self.mainline_moves())} plies, {self.result}>"

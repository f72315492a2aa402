"""The game that users get: a tree of moves that also knows its written forms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .board import Board
from .moves import Move
from .records import epd, format_game
from .spelling import parse_move
from .tree import GameTree, Node

__all__ = ["Game", "Node"]


class Game(GameTree):
    """The root of the tree. Its own comment stands before the first move.

    Headers have PGN's names, in which `White` is the first player.
    """

    __slots__ = ()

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
    def operations(self) -> dict[str, tuple[str, ...]]:
        """The headers as EPD's operations, each with its operands. Change them in `headers`."""
        return epd.operations(self)

    def operation_moves(self, opcode: str) -> list[Move]:
        """The moves that `bm` or `am` lists for the last position; none if it is absent."""
        board = self.end().board()
        return [parse_move(board, text) for text in self.operations.get(opcode, ())]

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.headers, self.warnings, self._flat(), self.doubts
        return Game, (self.variant, self._start.sfen()), state

    def __str__(self) -> str:
        """The game as PGN."""
        return format_game(self, "pgn")

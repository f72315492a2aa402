"""Exact values of 3x4 positions and their moves."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple, Self

from notation import Board, Move

from ..core.solver.moves import WIN_SCORE
from ..core.solver.reader import Reader
from .places import table_path
from .positions import has_every_piece, has_solved_rules, move_of, position_of
from .storage import TableFile

Result = Literal["win", "draw", "loss"]


class Value(NamedTuple):
    """What best play on both sides brings the side to move."""

    result: Result
    plies: int | None
    """To the end, counting the capture or the try. None for a draw."""


class Probe(NamedTuple):
    """The value of a position, and of each of its moves."""

    result: Result
    plies: int | None
    moves: Mapping[Move, Value]
    """Best first. A move's value is for the side that plays it, and its plies include it."""

    @property
    def best_moves(self) -> list[Move]:
        """The quickest wins, else the draws, else the slowest losses."""
        return [move for move, value in self.moves.items() if value == (self.result, self.plies)]


class Table:
    """The solved 3x4 game. Get one from `Table.open`; threads may share it."""

    def __init__(self, file: TableFile) -> None:
        self._file = file
        self._reader = Reader(file.read_chunk)

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """Open the table in a file or folder; by default, the one that `yokai solve` builds.

        Raises `TableMissingError` if there is none, and `TableError` if it cannot be used.
        """
        return cls(TableFile(table_path(path)))

    @property
    def path(self) -> Path:
        return self._file.path

    def covers(self, board: Board) -> bool:
        """Whether `probe` knows the position: a 3x4 one that has all eight pieces or is over."""
        return has_solved_rules(board.variant) and (has_every_piece(board) or not board.legal_moves)

    def probe(self, board: Board) -> Probe:
        """Look up the position as it stands, whatever was played before it.

        Raises `ValueError` unless the table covers it, and `TableError` on meeting damage.
        """
        if not self.covers(board):
            raise ValueError(
                f"the table has only 3x4 positions with all eight pieces: {board.sfen()}"
            )
        if not board.legal_moves:
            outcome = board.outcome()
            if outcome is None or outcome.winner is None:
                return Probe("draw", None, {})
            return Probe("win" if outcome.winner is board.turn else "loss", 0, {})
        position = position_of(board)
        ranked = sorted(self._reader.moves(position), key=lambda move: -move[2])
        moves = {move_of(position, board.turn, move): _value(score) for move, _, score in ranked}
        return Probe(*_value(ranked[0][2]), moves)


def _value(score: int) -> Value:
    if not score:
        return Value("draw", None)
    return Value("win" if score > 0 else "loss", WIN_SCORE - abs(score))

"""The squares of a board, their names, and where each piece can step from them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from .pieces import Piece


class Grid:
    """Squares are numbered in SFEN's reading order: `row * files + column`."""

    def __init__(self, files: int, ranks: int) -> None:
        self.files = files
        self.ranks = ranks
        self.squares = range(files * ranks)
        self.rows = tuple(slice(start, start + files) for start in self.squares[::files])
        """From the top: each rank's part of anything that is listed by square."""
        places = [divmod(square, files) for square in self.squares]
        self.usi_names = tuple(f"{files - column}{'abcdef'[row]}" for row, column in places)
        self.uci_names = tuple(f"{'abcde'[column]}{ranks - row}" for row, column in places)
        self.ranks_ahead = (
            tuple(row for row, _ in places),
            tuple(ranks - 1 - row for row, _ in places),
        )
        """By side and square: how many ranks lie ahead, so 0 on that side's far rank."""
        self.mirrored = tuple(row * files + files - 1 - column for row, column in places)
        """By square: its twin, with left and right exchanged."""

    def steps_of(self, piece: Piece) -> tuple[tuple[int, ...], ...]:
        """By square: where the piece can step on an empty board."""
        sign = -1 if piece.side else 1
        return tuple(
            tuple(
                (row + sign * down) * self.files + column + sign * right
                for right, down in piece.type.steps
                if 0 <= row + sign * down < self.ranks and 0 <= column + sign * right < self.files
            )
            for row, column in (divmod(square, self.files) for square in self.squares)
        )

    def join(self, cells: Sequence[str]) -> str:
        """A board as SFEN writes it, from each square's text. An empty square's is `1`."""
        text = "/".join("".join(cells[row]) for row in self.rows)
        for run in range(self.files, 1, -1):
            text = text.replace("1" * run, str(run))
        return text

    def __repr__(self) -> str:
        return f"{self.files}x{self.ranks}"

    def __reduce__(self) -> tuple[object, ...]:
        return grid_of_size, (self.files, self.ranks)


@cache
def grid_of_size(files: int, ranks: int) -> Grid:
    """One grid a size, so that variants on the same board have equal moves."""
    return Grid(files, ranks)

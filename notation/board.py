"""The board that users get, in python-chess's words: the rules, with spelling and pictures.

The engine needs neither of those and must start quickly, so they load on first use.
"""

from __future__ import annotations

from collections.abc import Iterable

from .base_board import BaseBoard, read_start
from .diagram import draw_diagram, status_line
from .moves import Move
from .pieces import Side
from .sfen import write_sfen
from .variants import Variant


class Board(BaseBoard):
    """A position and the moves that led to it. Every move is checked.

    `sfen` is an SFEN or a FEN in any dialect; without it the game starts as usual.
    """

    # Algebraic notation

    def san(self, move: Move) -> str:
        """The move in PGN's algebraic notation. `format_move` has the other notations."""
        from .spelling import format_move

        return format_move(self, move, "san")

    def variation_san(self, moves: Iterable[Move]) -> str:
        """Legal moves from here, numbered as in PGN: `1. Cxb3 Exb3` or `1...Exb3 2. C@b2`."""
        board, words = self.copy(stack=False), list[str]()
        for move in moves:
            if board.turn is Side.FIRST:
                number = f"{board.fullmove_number}. "
            else:
                number = "" if words else f"{board.fullmove_number}..."
            words.append(number + board.san(board._checked(move, Move.usi)))
            board.push(move)
        return " ".join(words)

    def parse_san(self, text: str) -> Move:
        """The legal move that the text names. `parse_move` reads the other notations."""
        from .spelling import parse_move

        return parse_move(self, text, "san")

    def push_san(self, text: str) -> Move:
        return self._play(self.parse_san(text))

    # Copies and pictures

    def root(self) -> Board:
        """A new board at the position that this one started from."""
        return Board(self.variant, self._start_text)

    def copy(self, *, stack: bool = True) -> Board:
        """An independent board; without `stack`, one that starts here and has no history."""
        if stack:
            return _replay(self.variant, self._start_text, self.move_stack)
        return Board(self.variant, self.sfen())

    def mirror(self) -> Board:
        """A new board with left and right exchanged, in its history too."""
        start, ply = read_start(self._start_text, self.variant)
        moves = [move.mirror() for move in self.move_stack]
        return _replay(self.variant, write_sfen(start.mirror(), ply, False), moves)

    def __reduce__(self) -> tuple[object, ...]:
        return _replay, (self.variant, self._start_text, self.move_stack)

    def __eq__(self, other: object) -> bool:
        """Boards are equal when variant, position and move number are; history is ignored."""
        if not isinstance(other, Board):
            return NotImplemented
        return (self.variant, self.sfen()) == (other.variant, other.sfen())

    def diagram(self, *, flipped: bool = False) -> str:
        """The position in plain text, with a legend. `flipped` is the second player's view."""
        return draw_diagram(self._position, status_line(self.turn, self.outcome()), flipped)

    def __str__(self) -> str:
        return self.diagram()

    def _repr_svg_(self) -> str:
        from .svg import board_svg

        return board_svg(self)

    def __repr__(self) -> str:
        return f"Board({self.variant.name!r}, {self.sfen()!r})"


def board_after(board: Board, *moves: Move) -> Board:
    """A copy on which the moves have been played."""
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def board_from_usi(variant: str | Variant, sfen: str | None, moves: Iterable[str]) -> Board:
    board = Board(variant, sfen)
    for move in moves:
        board.push_usi(move)
    return board


def _replay(variant: Variant, start: str, moves: list[Move]) -> Board:
    board = Board(variant, start)
    for move in moves:
        board._play(move)
    return board

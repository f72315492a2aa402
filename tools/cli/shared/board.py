"""A board for the terminal: coloured tiles with their move dots, or plain text in a pipe."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions
from rich.text import Text

from notation import Board, Piece, Side
from notation.diagram import legend, status_line
from notation.svg import highlight

_TILE_WIDTH = 9
_SQUARES = ("on #d7af87", "on #af875f")
_HIGHLIGHTS = {"last move": "on #87af5f", "check": "on #d75f5f"}
# By side, in two shades, so that tiles above each other do not run together.
_TILES = (
    ("#000000 on #ffffff", "#000000 on #ffffaf"),
    ("#ffffff on #0087af", "#ffffff on #005f87"),
)


@dataclass
class BoardPicture:
    """Something for `Console.print`. `flipped` is the second player's view."""

    board: Board
    flipped: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        too_narrow = options.max_width < self.board.variant.files * _TILE_WIDTH + 2
        if console.color_system is None or console.no_color or too_narrow:
            yield Text(self.board.diagram(flipped=self.flipped))
        else:
            yield from self._lines("*" if options.ascii_only else "•")

    def _lines(self, dot: str) -> Iterator[Text]:
        board, variant = self.board, self.board.variant
        squares = variant.grid.squares[:: -1 if self.flipped else 1]
        names = variant.grid.usi_names
        bottom = Side.SECOND if self.flipped else Side.FIRST
        yield self._reserve(bottom.opponent)
        yield Text("".join(f"{names[at][0]:^{_TILE_WIDTH}}" for at in squares[: variant.files]))
        for row in (squares[part] for part in variant.grid.rows):
            for down in (-1, 0, 1):
                rank = "" if down else f" {names[row[0]][1]}"
                yield Text.assemble(*(self._strip(square, down, dot) for square in row), rank)
        yield self._reserve(bottom)
        yield Text(status_line(board.turn, board.outcome()), "bold")
        yield Text(legend(variant), "dim")

    def _strip(self, square: int, down: int, dot: str) -> Text:
        """One of a square's three lines."""
        piece, ground = self.board.piece_at(square), self._ground(square)
        if piece is None:
            return Text(" " * _TILE_WIDTH, ground)
        sign = -1 if bool(piece.side) != self.flipped else 1
        left, middle, right = (
            dot if (sign * across, sign * down) in piece.type.steps else " "
            for across in (-1, 0, 1)
        )
        middle = middle if down else piece.symbol()
        tile = f" {left}{middle:>2} {right} "
        style = _TILES[piece.side][square % 2] + ("" if down else " bold")
        return Text.assemble((" ", ground), (tile, style), (" ", ground))

    def _ground(self, square: int) -> str:
        mark = highlight(self.board, square)
        return _HIGHLIGHTS[mark] if mark else _SQUARES[square % 2]

    def _reserve(self, side: Side) -> Text:
        line = Text(f"{side.label.capitalize()}'s reserve:")
        held = [(kind, count) for kind, count in self.board.reserve(side).items() if count]
        for kind, count in held:
            line.append(" ").append(f" {Piece(kind, side).symbol()} ", _TILES[side][1])
            line.append(f" {kind.name}" + (f" x{count}" if count > 1 else ""))
        return line if held else line.append(" -")

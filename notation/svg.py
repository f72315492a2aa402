"""Boards and pieces as SVG. The drawings have no ids or styles, so any number can share a page."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape

from .base_board import BaseBoard
from .pieces import SIDES, Piece, Side

__all__ = ["SQUARE_SIZE", "board_svg", "piece_drawing", "sheet_svg"]

SQUARE_SIZE = 100
_MARGIN = 30
_RESERVE_HEIGHT = 80
_CAPTION_HEIGHT = 30
_SHEET_COLUMNS = 4
_INK, _PROMOTED_INK = "#2b2622", "#b3261e"
_PAPER, _WOOD, _ZONE = "#fbf7ee", "#ecd9ae", "#dcc48d"
_HIGHLIGHTS = {"last move": "#b9d98a", "check": "#f0968a"}
_TILE_COLOURS = ("#fffdf6", "#c9d8ee")
_TEXT = 'font-family="sans-serif" text-anchor="middle"'
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def piece_drawing(piece: Piece, *, flipped: bool = False) -> str:
    """A `<g>` element that fills the square from (0, 0) to (100, 100).

    The tile points at the opponent and has a dot for each step; its lettering stays upright.
    `flipped` draws it as the second player sees it.
    """
    kind = piece.type
    ink = _INK if kind.unpromoted is kind else _PROMOTED_INK
    dots = "".join(
        f'<circle cx="{50 + 33 * right}" cy="{52 + 33 * down - 3 * ((right, down) == (0, -1))}" '
        f'r="4" fill="{_PROMOTED_INK}"/>'
        for right, down in kind.steps
    )
    turned = ' transform="rotate(180 50 50)"' if bool(piece.side) != flipped else ""
    words = kind.name.split()
    top = 55 - 5 * len(words)
    name = "".join(
        f'<text x="50" y="{top + 13 + 10 * line}" font-size="{9 if len(word) > 8 else 11}">'
        f"{word}</text>"
        for line, word in enumerate(words)
    )
    return (
        f"<g><title>{kind.name}, {piece.side.label}</title><g{turned}>"
        f'<path d="M50 3L93 12V94H7V12Z" fill="{_TILE_COLOURS[piece.side]}" stroke="{_INK}" '
        f'stroke-width="2" stroke-linejoin="round"/>{dots}</g><g {_TEXT} fill="{ink}">'
        f'<text x="50" y="{top + 2}" font-size="28" font-weight="bold">{kind.letter}</text>'
        f"{name}</g></g>"
    )


def board_svg(board: BaseBoard, *, flipped: bool = False, size: int | None = None) -> str:
    """The position with its reserves, the last move and any check. `size` is its pixel width."""
    return _document(_drawing(board, flipped), *_extent(board), size, board.sfen())


def sheet_svg(boards: Sequence[tuple[str, BaseBoard]]) -> str:
    """One picture of several boards, each under its caption."""
    width = max((_extent(board)[0] for _, board in boards), default=0)
    height = max((_extent(board)[1] for _, board in boards), default=0) + _CAPTION_HEIGHT
    parts = []
    for index, (caption, board) in enumerate(boards):
        row, column = divmod(index, _SHEET_COLUMNS)
        heading = _text(_extent(board)[0] // 2, -8, caption)
        corner = column * width, row * height + _CAPTION_HEIGHT
        parts.append(_placed(heading + _drawing(board, False), *corner))
    columns, rows = min(len(boards), _SHEET_COLUMNS), -(-len(boards) // _SHEET_COLUMNS)
    return _document("\n".join(parts), columns * width, rows * height, None, "Positions")


def _extent(board: BaseBoard) -> tuple[int, int]:
    width = board.variant.files * SQUARE_SIZE + 2 * _MARGIN
    return width, board.variant.ranks * SQUARE_SIZE + _MARGIN + 2 * _RESERVE_HEIGHT


def _document(body: str, width: int, height: int, size: int | None, title: str) -> str:
    scale = 0.7 if size is None else size / width
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{round(width * scale)}" height="{round(height * scale)}" role="img">'
        f'<title>{title}</title><rect width="{width}" height="{height}" fill="{_PAPER}"/>\n'
        f"{body}\n</svg>\n"
    )


def _placed(content: str, x: int, y: int, scale: float = 1) -> str:
    return f'<g transform="translate({x} {y}) scale({scale})">{content}</g>'


def _text(x: int, y: int, text: str) -> str:
    content = escape(_NOT_IN_XML.sub(" ", text))
    return f'<text x="{x}" y="{y}" {_TEXT} font-size="18" fill="{_INK}">{content}</text>'


def _drawing(board: BaseBoard, flipped: bool) -> str:
    variant = board.variant
    top = _RESERVE_HEIGHT + _MARGIN
    parts = []
    for square in variant.grid.squares:
        place = variant.grid.squares[-1 - square] if flipped else square
        row, column = divmod(place, variant.files)
        x, y = _MARGIN + column * SQUARE_SIZE, top + row * SQUARE_SIZE
        parts.append(
            f'<rect x="{x}" y="{y}" width="{SQUARE_SIZE}" height="{SQUARE_SIZE}" '
            f'fill="{_colour(board, square)}" stroke="{_INK}"/>'
        )
        if piece := board.piece_at(square):
            parts.append(_placed(piece_drawing(piece, flipped=flipped), x, y))
        name = variant.grid.usi_names[square]
        if row == 0:
            parts.append(_text(x + SQUARE_SIZE // 2, y - 8, name[0]))
        if column == variant.files - 1:
            parts.append(_text(x + SQUARE_SIZE + _MARGIN // 2, y + 56, name[1]))
    parts.append(_reserve(board, SIDES[not flipped], flipped, 0))
    parts.append(_reserve(board, SIDES[flipped], flipped, top + variant.ranks * SQUARE_SIZE))
    return "\n".join(parts)


def highlight(board: BaseBoard, square: int) -> str | None:
    """Why a picture of the board should mark the square, if it should."""
    if board.piece_at(square) == (board.variant.koropokkuru, board.turn) and board.is_check():
        return "check"
    if board.move_stack and square in (board.peek().from_square, board.peek().to_square):
        return "last move"
    return None


def _colour(board: BaseBoard, square: int) -> str:
    variant = board.variant
    if mark := highlight(board, square):
        return _HIGHLIGHTS[mark]
    to_edge = min(ahead[square] for ahead in variant.grid.ranks_ahead)
    return _ZONE if to_edge < variant.promotion_ranks else _WOOD


def _reserve(board: BaseBoard, side: Side, flipped: bool, y: int) -> str:
    parts = []
    if side is board.turn:
        parts.append(f'<circle cx="15" cy="40" r="7" fill="{_INK}"><title>to move</title></circle>')
    held = [(kind, count) for kind, count in board.reserve(side).items() if count]
    for index, (kind, count) in enumerate(held):
        x = _MARGIN + index * SQUARE_SIZE
        parts.append(_placed(piece_drawing(Piece(kind, side), flipped=flipped), x, 5, 0.7))
        if count > 1:
            parts.append(_text(x + 83, 46, f"×{count}"))
    return _placed("".join(parts), 0, y)

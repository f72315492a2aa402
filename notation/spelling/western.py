"""Shogi's western notation: `P-33`, `Sx32=`, `G45-35`, `P*23`.

Hodges's lettered ranks (`P-3c`) and Hosking's short form (`P33`, `P'23`) are read too.
"""

import re

from ..base_board import BaseBoard
from ..moves import Move
from ..variants import Variant
from .pattern import (
    Pattern,
    declines_promotion,
    malformed,
    numbers_of,
    resolve,
    square_at,
    type_moved,
    type_of_letter,
)

SHAPE = re.compile(
    r"(?P<letter>\+?[A-Za-z])(?:(?P<drop>[*'’])|\(?(?P<origin>[1-9][1-9a-i])?\)?(?P<link>[-x]?))"
    r"(?P<target>[1-9][1-9a-i])(?P<suffix>[+=]?)"
)


def write(board: BaseBoard, move: Move) -> str:
    def name(square: int) -> str:
        return "{}{}".format(*numbers_of(square, board.variant))

    piece_type = type_moved(board._position, move)
    if move.from_square is None:
        return f"{piece_type.letter}*{name(move.to_square)}"
    rivals = board._position.movers(piece_type, move.to_square, besides=move.from_square)
    origin = name(move.from_square) if rivals else ""
    link = "x" if board.is_capture(move) else "-"
    declines = declines_promotion(board._position, move, piece_type)
    suffix = "+" if move.promotion else "=" if declines else ""
    return f"{piece_type.letter}{origin}{link}{name(move.to_square)}{suffix}"


def read(board: BaseBoard, text: str) -> Move:
    match = SHAPE.fullmatch(text)
    if not match:
        raise malformed(text, "expected a move such as P-33, Sx32= or P*23")
    variant = board.variant
    pattern = Pattern(
        (type_of_letter(match["letter"], variant, text),),
        read_square(match["target"], variant, text),
        (read_square(match["origin"], variant, text),) if match["origin"] else None,
        drop=bool(match["drop"]),
        promotion=match["suffix"] == "+",
        capture=match["link"] == "x",
    )
    return resolve(board, pattern, text)


def read_square(name: str, variant: Variant, text: str) -> int:
    """A square written as `32` or `3b`."""
    rank = int(name[1]) if name[1].isdigit() else 1 + "abcdefghi".index(name[1])
    return square_at(int(name[0]), rank, variant, text)

"""What the notations that name a piece have in common: finding the one move that a text means."""

from collections.abc import Container
from typing import NamedTuple

from ..base_board import BaseBoard
from ..errors import AmbiguousMoveError, IllegalMoveError, MalformedError, quoted
from ..moves import Move
from ..pieces import PieceType
from ..position import Position
from ..variants import SMALL, Variant


class Pattern(NamedTuple):
    """All that a text says about a move."""

    piece_types: tuple[PieceType, ...]
    target: int
    origins: Container[int] | None = None
    """Where the piece may come from; None for anywhere on the board."""
    drop: bool = False
    promotion: bool = False
    capture: bool = False
    """Whether the text claims a capture. One that it leaves out is forgiven."""


def resolve(board: BaseBoard, pattern: Pattern, text: str) -> Move:
    """The one legal move that fits."""
    piece_types, target, origins, drop, promotion, capture = pattern
    grid = board.variant.grid

    def spell(_: Move) -> str:
        return quoted(text)

    if capture and board.piece_at(target) is None:
        raise IllegalMoveError(f"illegal move {quoted(text)}: there is nothing to capture")
    if drop:
        return board._checked(Move(None, target, promotion, piece_types[0], grid), spell)
    found = movers(board, piece_types, target)
    if origins is not None:
        found = [origin for origin in found if origin in origins]
    if len(found) == 1:
        return board._checked(Move(found[0], target, promotion, None, grid), spell)
    if found:
        choices = " or ".join(Move(origin, target, promotion, None, grid).usi() for origin in found)
        raise AmbiguousMoveError(f"ambiguous move {quoted(text)}: it could be {choices}")
    name = piece_types[0].name if len(piece_types) < len(board.variant.piece_types) else "piece"
    raise IllegalMoveError(
        f"illegal move {quoted(text)}: the {board.turn.label} has no {name} "
        f"that can step there{'' if origins is None else ' from the place given'}"
    )


def movers(board: BaseBoard, piece_types: tuple[PieceType, ...], target: int) -> list[int]:
    """Where the side to move has such a piece that can step to `target`."""
    found = []
    for piece_type in piece_types:
        found += board._position.movers(piece_type, target)
    return found


def type_moved(position: Position, move: Move) -> PieceType:
    """The type of the piece that a legal move steps or drops."""
    if move.drop is not None:
        return move.drop
    assert move.from_square is not None
    piece = position.cells[move.from_square]
    assert piece
    return piece.type


def declines_promotion(position: Position, move: Move, piece_type: PieceType) -> bool:
    if move.promotion or move.from_square is None or not piece_type.promoted:
        return False
    piece = position.cells[move.from_square]
    assert piece
    return True in position.promotion_choices(piece, move.from_square, move.to_square)


def type_of_letter(letter: str, variant: Variant, text: str) -> PieceType:
    piece_type = variant.types_by_letter.get(letter.upper())
    if piece_type is None:
        raise malformed(text, f"the {variant.grid} game has no piece {quoted(letter)}")
    return piece_type


def square_at(file: int, rank: int, variant: Variant, text: str) -> int:
    """The square with shogi's two numbers, which count from the top right."""
    if not (1 <= file <= variant.files and 1 <= rank <= variant.ranks):
        raise malformed(text, f"the {variant.grid} board has no such square")
    return rank * variant.files - file


def numbers_of(square: int, variant: Variant) -> tuple[int, int]:
    """The inverse of `square_at`."""
    row, column = divmod(square, variant.files)
    return variant.files - column, row + 1


def lettered_square(name: str, variant: Variant, text: str) -> int:
    """A square as the 3x4 game's players name it: A1 is at the top left."""
    if variant.grid is not SMALL.grid:
        raise malformed(text, f"only the {SMALL.grid} board has the squares A1 to C4")
    column = ord(name[0].upper()) - ord("A")
    return square_at(variant.files - column, int(name[1]), variant, text)


def lettered_name(square: int) -> str:
    """The inverse of `lettered_square`."""
    row, column = divmod(square, SMALL.files)
    return f"{'ABC'[column]}{row + 1}"


def malformed(text: str, cause: str) -> MalformedError:
    return MalformedError(f"malformed move {quoted(text)}: {cause}")

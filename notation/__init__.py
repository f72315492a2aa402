"""The rules of Yōkaï no Mori, and every written form of a game."""

from .board import Board
from .errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    ImpossiblePositionError,
    MalformedError,
    NotationError,
)
from .moves import Move
from .pieces import Piece, PieceType, Side
from .position import Outcome
from .sfen import has_lishogi_letters, variant_for_position
from .variants import VARIANTS, Variant, get_variant

__all__ = [
    "VARIANTS",
    "AmbiguousMoveError",
    "Board",
    "IllegalMoveError",
    "ImpossiblePositionError",
    "MalformedError",
    "Move",
    "NotationError",
    "Outcome",
    "Piece",
    "PieceType",
    "Side",
    "Variant",
    "get_variant",
    "has_lishogi_letters",
    "variant_for_position",
]

"""The rules of Yōkaï no Mori, and every written form of a game."""

from importlib import import_module
from typing import TYPE_CHECKING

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
from .score import Evaluation, Score
from .sfen import has_lishogi_letters, variant_for_position
from .variants import VARIANTS, Variant, get_variant

# The engine needs only the rules and must start quickly, so the rest loads on first use.
if TYPE_CHECKING:
    from .game import Game, Node
    from .reading import parse_games, read_games
    from .records import (
        READABLE_FORMATS,
        WRITABLE_FORMATS,
        format_game,
        write_games,
    )
    from .spelling import MOVE_NOTATIONS, format_move, parse_move
else:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in (".spelling", ".records", ".game", ".reading"):
                if found := getattr(import_module(module, __name__), name, None):
                    return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "MOVE_NOTATIONS",
    "READABLE_FORMATS",
    "VARIANTS",
    "WRITABLE_FORMATS",
    "AmbiguousMoveError",
    "Board",
    "Evaluation",
    "Game",
    "IllegalMoveError",
    "ImpossiblePositionError",
    "MalformedError",
    "Move",
    "Node",
    "NotationError",
    "Outcome",
    "Piece",
    "PieceType",
    "Score",
    "Side",
    "Variant",
    "format_game",
    "format_move",
    "get_variant",
    "has_lishogi_letters",
    "parse_games",
    "parse_move",
    "read_games",
    "variant_for_position",
    "write_games",
]

"""PGN's algebraic notation, which has two dialects.

XBoard marks a promotion with `+` and a declined one with `=`. pychess marks a promotion with `=G`
and a check with `+`, and calls a promoted piece by the letter of the piece that it moves like.
"""

import re
from functools import lru_cache

from ..base_board import BaseBoard
from ..errors import IllegalMoveError, NotationError, quoted
from ..moves import Move
from ..position import Position
from ..variants import Variant
from .pattern import (
    Pattern,
    declines_promotion,
    malformed,
    resolve,
    type_moved,
    type_of_letter,
)

SHAPE = re.compile(
    r"(?P<letter>\+[A-Za-z]|[A-Zf-w]|[a-e](?=[@*]))?"
    r"(?:(?P<drop>[@*])|(?P<origin>[a-e]?[1-9]?)(?P<link>[-x:]?))"
    r"(?P<target>[a-i][1-9])(?P<suffix>=[A-Z]?)?(?P<plus>\+)?#?"
)


def write(board: BaseBoard, move: Move) -> str:
    """XBoard's dialect, but the kodama keeps its letter, which every reader accepts."""
    position = board._position.copy()
    text = without_mate(position, move)
    position.play(move)
    return text + mate_mark(position)


def mate_mark(position: Position) -> str:
    outcome = position.outcome()
    return "#" if outcome and outcome.reason == "checkmate" else ""


def without_mate(position: Position, move: Move) -> str:
    origin, target, promotion, drop, grid = move
    names = grid.uci_names
    if drop:
        return f"{drop.letter}@{names[target]}"
    assert origin is not None
    piece_type, source = type_moved(position, move), ""
    if rivals := position.movers(piece_type, target, besides=origin):
        source = _telling_part(names[origin], [names[rival] for rival in rivals])
    declines = piece_type.promoted and declines_promotion(position, move, piece_type)
    suffix = "+" if promotion else "=" if declines else ""
    link = "x" if position.cells[target] else ""
    return f"{piece_type.letter}{source}{link}{names[target]}{suffix}"


def _telling_part(square: str, others: list[str]) -> str:
    """Its file if none of the others is on that, or else its rank likewise, or else both."""
    for index in (0, 1):
        if all(other[index] != square[index] for other in others):
            return square[index]
    return square


def read(board: BaseBoard, text: str) -> Move:
    """Either dialect; where both fit, XBoard's."""
    try:
        return read_xboard(board, text)
    except NotationError as error:
        try:
            return read_pychess(board, text)
        except NotationError:
            if "=" in text.rstrip("=#"):
                raise
            raise error from None


def read_xboard(board: BaseBoard, text: str) -> Move:
    return resolve(board, _pattern(text, board.variant, False), text)


def read_pychess(board: BaseBoard, text: str) -> Move:
    move = resolve(board, _pattern(text, board.variant, True), text)
    if text.endswith("+") and not board.gives_check(move):
        raise IllegalMoveError(f"illegal move {quoted(text)}: it is marked as a check")
    return move


@lru_cache(maxsize=8192)
def _pattern(text: str, variant: Variant, pychess: bool) -> Pattern:
    match = SHAPE.fullmatch(text)
    if not match or (not pychess and len(match["suffix"] or "") > 1):
        raise malformed(text, "expected a move such as Gc2, Sxb5+ or P@b4")
    names, origin = variant.grid.uci_names, match["origin"] or ""
    if match["target"] not in names:
        raise malformed(text, f"the {variant.grid} board has no square {match['target']}")
    if match["letter"]:
        named = type_of_letter(match["letter"], variant, text)
        promoted = (kind for kind in variant.piece_types if kind.unpromoted is not kind)
        alike = [kind for kind in promoted if kind.steps == named.steps and kind is not named]
        piece_types = (named, *alike) if pychess and named.unpromoted is named else (named,)
    else:
        piece_types = variant.piece_types if len(origin) == 2 else (variant.kodama,)
    origins = {square for square, name in enumerate(names) if origin in name} if origin else None
    return Pattern(
        piece_types,
        names.index(match["target"]),
        origins,
        drop=bool(match["drop"]),
        promotion=len(match["suffix"] or "") > 1 if pychess else bool(match["plus"]),
        capture=match["link"] in ("x", ":"),
    )

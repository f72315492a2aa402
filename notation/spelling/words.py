"""Moves in plain English or French with the yōkai names, for players of the boxed game."""

import re
import unicodedata
from typing import NamedTuple

from ..base_board import BaseBoard
from ..moves import Move
from ..pieces import PieceType
from .pattern import Pattern, declines_promotion, malformed, movers, resolve, type_moved
from .western import read_square


class Language(NamedTuple):
    step: str
    drop: str
    capture: str
    promotion: str
    declined: str
    samurai: str

    def name(self, piece_type: PieceType) -> str:
        return piece_type.name.replace("samurai", self.samurai)

    def write(self, board: BaseBoard, move: Move) -> str:
        names, piece_type = board.variant.grid.usi_names, type_moved(board._position, move)
        name, target = self.name(piece_type), names[move.to_square]
        if move.from_square is None:
            return self.drop.format(name, target)
        clauses = [self.step.format(name, names[move.from_square], target)]
        if victim := board.piece_at(move.to_square):
            clauses.append(self.capture.format(self.name(victim.type)).replace("le oni", "l'oni"))
        if move.promotion and piece_type.promoted:
            clauses.append(self.promotion.format(self.name(piece_type.promoted)))
        elif declines_promotion(board._position, move, piece_type):
            clauses.append(self.declined)
        return ", ".join(clauses)


ENGLISH = Language(
    "{} from {} to {}",
    "{} dropped on {}",
    "captures the {}",
    "promotes to {}",
    "does not promote",
    "samurai",
)
FRENCH = Language(
    "{} de {} en {}",
    "{} parachuté en {}",
    "capture le {}",
    "est promu en {}",
    "sans promotion",
    "samouraï",
)

NAME = re.compile(
    r"\b(kodama samurai|super oni|kodama|oni|kirin|kitsune|tanuki|koropokkuru)\b", re.I
)
_SQUARE = re.compile(r"\b[1-9][a-i]\b")
_DROP = re.compile(r"\b(drop|parachut)")
_CAPTURE = re.compile(r"\b(captur|takes?\b|prend)")
_PROMOTION = re.compile(r"\b(promo|promu|becomes|devient)|\+")
_DENIAL = re.compile(r"\b(not?|without|sans|pas|non)\b|n['’]t\b")


def read(board: BaseBoard, text: str) -> Move:
    """Either language, loosely: a yōkai's name and a square are enough if one move fits."""
    variant = board.variant
    letters = unicodedata.normalize("NFKD", text.lower())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = " ".join(plain.replace("samourai", "samurai").replace("-", " ").split())
    name, squares = NAME.search(plain), _SQUARE.findall(plain)
    if not name or not 1 <= len(squares) <= 2:
        raise malformed(text, "expected a move such as 'kodama from 2c to 2b'")
    piece_type = next((kind for kind in variant.piece_types if kind.name == name[0]), None)
    if piece_type is None:
        raise malformed(text, f"the {variant.grid} game has no {name[0]}")
    *origins, target = (read_square(square, variant, text) for square in squares)
    drop = bool(_DROP.search(plain))
    if not origins and not movers(board, (piece_type,), target):
        drop = drop or bool(board.reserve(board.turn).get(piece_type))
    promotion = bool(_PROMOTION.search(plain)) and not _DENIAL.search(plain)
    capture = bool(_CAPTURE.search(plain))
    return resolve(
        board, Pattern((piece_type,), target, origins or None, drop, promotion, capture), text
    )

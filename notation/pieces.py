"""The two sides, and the pieces of both games."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple


class Side(IntEnum):
    """The first player sits at the bottom of a diagram and has the capital letters."""

    FIRST = 0
    SECOND = 1

    @property
    def opponent(self) -> Side:
        return SIDES[1 - self]

    @property
    def label(self) -> str:
        """The side in words, such as "first player"."""
        return f"{self.name.lower()} player"


SIDES = (Side.FIRST, Side.SECOND)


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class PieceType:
    """A kind of piece. Each exists once, so compare with `is` or `==`."""

    letter: str
    name: str
    """Its name in the boxed game."""
    shogi_name: str
    """Its usual English name among shogi players."""
    steps: tuple[tuple[int, int], ...]
    """(column, row) offsets for the first player, to whom forward is (0, -1)."""
    promoted: PieceType | None = None

    @property
    def unpromoted(self) -> PieceType:
        """What the piece becomes when it is captured."""
        return _UNPROMOTED.get(self, self)

    def __repr__(self) -> str:
        return f"<PieceType {self.letter} {self.name}>"

    def __reduce__(self) -> str:
        # Copies and pickles must keep identity, so they name the constant below.
        return self.shogi_name.upper().replace(" ", "_")


class Piece(NamedTuple):
    """A piece and its owner."""

    type: PieceType
    side: Side

    def symbol(self) -> str:
        """The piece as SFEN writes it: a capital for the first player."""
        return self.type.letter.lower() if self.side else self.type.letter


_FORWARD = ((0, -1),)
_STRAIGHT = ((0, -1), (-1, 0), (1, 0), (0, 1))
_DIAGONAL = ((-1, -1), (1, -1), (-1, 1), (1, 1))
_ALL_BUT_BACK_DIAGONALS = _STRAIGHT + _DIAGONAL[:2]

HEN = PieceType("+C", "kodama samurai", "hen", _ALL_BUT_BACK_DIAGONALS)
CHICK = PieceType("C", "kodama", "chick", _FORWARD, HEN)
ELEPHANT = PieceType("E", "kitsune", "elephant", _DIAGONAL)
GIRAFFE = PieceType("G", "tanuki", "giraffe", _STRAIGHT)
LION = PieceType("L", "koropokkuru", "lion", _STRAIGHT + _DIAGONAL)

TOKIN = PieceType("+P", "kodama samurai", "tokin", _ALL_BUT_BACK_DIAGONALS)
PAWN = PieceType("P", "kodama", "pawn", _FORWARD, TOKIN)
PROMOTED_SILVER = PieceType("+S", "super oni", "promoted silver", _ALL_BUT_BACK_DIAGONALS)
SILVER = PieceType("S", "oni", "silver", _FORWARD + _DIAGONAL, PROMOTED_SILVER)
GOLD = PieceType("G", "kirin", "gold", _ALL_BUT_BACK_DIAGONALS)
KING = PieceType("K", "koropokkuru", "king", _STRAIGHT + _DIAGONAL)

_UNPROMOTED = {HEN: CHICK, TOKIN: PAWN, PROMOTED_SILVER: SILVER}

LISHOGI_LETTERS = {LION: "K", GIRAFFE: "R", ELEPHANT: "B", CHICK: "P", HEN: "+P"}
_FAIRY_STOCKFISH_LETTERS = {HEN: "H"}


def betza(piece_type: PieceType) -> str:
    """Its steps in Betza's notation, as XBoard reads them."""
    straight = sum(0 in step for step in piece_type.steps)
    diagonal = len(piece_type.steps) - straight
    return {0: "", 1: "fW", 4: "W"}[straight] + {0: "", 2: "fF", 4: "F"}[diagonal]


def letter_of(piece_type: PieceType, lishogi: bool) -> str:
    """The type's own letter, or lishogi's, which differs on 3x4 only."""
    return LISHOGI_LETTERS.get(piece_type, piece_type.letter) if lishogi else piece_type.letter


def letters_read_as(piece_type: PieceType) -> set[str]:
    """Every capital letter that some program writes for the type."""
    others = (LISHOGI_LETTERS, _FAIRY_STOCKFISH_LETTERS)
    return {piece_type.letter, *(table[piece_type] for table in others if piece_type in table)}

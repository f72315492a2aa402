"""Teaching XBoard a variant that it does not know: its board, pieces and legal moves."""

from typing import NamedTuple

from notation import Board, Move, PieceType, Variant
from notation.pieces import betza


class Slot(NamedTuple):
    """One of XBoard's piece types: its place in the table of letters, and its image's name."""

    place: int
    image: str


# Each with its promoted form.
_PAWN = (Slot(0, "Pawn"), Slot(11, "GoldPawn"))
_BISHOP = (Slot(2, "Bishop"), Slot(13, "CrownedBishop"))
_SILVER = (Slot(5, "Advisor"), Slot(16, "GoldSilver"))
_GOLD = (Slot(9, "Gold"),)
_KING = (Slot(17, "King"),)
# XBoard takes every piece up to this place for one that can promote.
_LAST_PROMOTER = 6


def setup_lines(variant: Variant) -> list[str]:
    """The answer to `variant`: a `setup` line, and one `piece` line for each piece."""
    table = _piece_table(variant)
    size = f"{variant.files}x{variant.ranks}+{len(variant.reserve_types)}"
    rows = [f"setup ({table}{table.lower()}) {size}_shogi {Board(variant).fen()}"]
    for kind in variant.piece_types:
        drops = f"@{variant.ranks}" if kind in variant.reserve_types else ""
        steps = "K" if kind is variant.koropokkuru else betza(kind)
        rows.append(f"piece {kind.letter}& {steps}{drops}")
    return rows


def piece_slots(variant: Variant) -> dict[PieceType, Slot]:
    """The piece of XBoard's that each of ours stands in for."""
    # XBoard enforces the three limits on pawn drops, so a kodama without them is no pawn.
    kodama = _PAWN if variant.drop_limits else _BISHOP
    slots = {}
    for kind, pair in zip(variant.piece_types, (kodama, _SILVER, _GOLD, _KING), strict=False):
        slots[kind] = pair[0]
        if kind.promoted:
            slots[kind.promoted] = pair[1]
    return slots


def _piece_table(variant: Variant) -> str:
    # A promoted piece is listed as a bare plus sign.
    letters = {slot.place: kind.letter[0] for kind, slot in piece_slots(variant).items()}
    return "".join(letters.get(place, ".") for place in range(max(letters) + 1))


def highlight(board: Board, moves: list[Move]) -> str:
    """A `highlight` line that lets the mouse make only `moves`, all by one piece."""
    variant = board.variant
    marks = ["1"] * (variant.files * variant.ranks)
    for move in moves:
        if settled_promotion(board, move):
            marks[move.to_square] = "B"
        else:
            marks[move.to_square] = "R" if board.is_capture(move) else "Y"
    return f"highlight {variant.grid.join(marks)}"


def settled_promotion(board: Board, move: Move) -> str | None:
    """`+` or `=` for a move on which XBoard would offer a choice that the rules do not."""
    variant, origin = board.variant, move.from_square
    piece = None if origin is None else board.piece_at(origin)
    if origin is None or piece is None or piece_slots(variant)[piece.type].place > _LAST_PROMOTER:
        return None
    to_go = variant.grid.ranks_ahead[board.turn]
    if min(to_go[origin], to_go[move.to_square]) >= variant.promotion_ranks:
        return None
    if board.is_legal(move._replace(promotion=not move.promotion)):
        return None
    return "+" if move.promotion else "="

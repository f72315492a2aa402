"""Which set-up positions can be played from."""

from collections import Counter

from .errors import ImpossiblePositionError
from .pieces import SIDES, Piece, PieceType, Side
from .position import Position
from .variants import Variant


def set_up(
    variant: Variant, cells: list[Piece | None], in_reserve: Counter[Piece], turn: Side
) -> Position:
    """Build a position, or refuse it and name the cause."""
    for piece in in_reserve:
        if piece.type not in variant.reserve_types:
            raise ImpossiblePositionError(f"a {piece.type.name} cannot be in a reserve")
    reserves = [
        {kind: in_reserve[Piece(kind, side)] for kind in variant.reserve_types} for side in SIDES
    ]
    position = Position(variant, cells, reserves, turn)
    _check_box(variant, Counter(filter(None, cells)) + in_reserve)
    if position.homes == [None, None]:
        raise ImpossiblePositionError("neither side has a koropokkuru")
    if variant.drop_limits:
        _check_kodama(position)
    if variant.check_rule and position.checkers(turn.opponent):
        raise ImpossiblePositionError(
            f"the {turn.opponent.label} has just moved, but stands in check"
        )
    return position


def _check_box(variant: Variant, pieces: Counter[Piece]) -> None:
    used: Counter[PieceType] = Counter()
    for piece, count in pieces.items():
        if piece.type is variant.koropokkuru and count > 1:
            raise ImpossiblePositionError(f"the {piece.side.label} has more than one koropokkuru")
        used[piece.type.unpromoted] += count
    for kind, count in used.items():
        if count > variant.box[kind]:
            raise ImpossiblePositionError(
                f"too many {kind.name} ({kind.letter}): {count}, "
                f"but the box holds {variant.box[kind]}"
            )


def _check_kodama(position: Position) -> None:
    grid = position.variant.grid
    seen = set()
    for square, piece in enumerate(position.cells):
        if piece and piece.type is position.variant.kodama:
            owner, name = piece.side.label, grid.usi_names[square]
            if grid.ranks_ahead[piece.side][square] == 0:
                raise ImpossiblePositionError(
                    f"the {owner} has a kodama on its last rank, at {name}"
                )
            if (owner, name[0]) in seen:
                raise ImpossiblePositionError(f"the {owner} has two kodama on file {name[0]}")
            seen.add((owner, name[0]))

"""Random set-ups in which the side to move attacks the koropokkuru."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from random import Random

from notation import Board, ImpossiblePositionError, Piece, Side, Variant

# The chances that a piece of the box is the attacker's on the board, the defender's on the board,
# or in the attacker's reserve. The rest is left out.
_PLACES = {"attacker": 0.28, "defender": 0.22, "reserve": 0.2, "box": 0.3}
_PROMOTED_SHARE = 0.2
_SCATTER = 2


def random_problems(variant: Variant, random: Random) -> Iterator[Board]:
    """Legal positions without end; many have no mate."""
    while True:
        with suppress(ImpossiblePositionError):
            board = Board(variant, _random_sfen(variant, random))
            if not board.is_game_over():
                yield board


def _random_sfen(variant: Variant, random: Random) -> str:
    attacker = random.choice(list(Side))
    pieces = []
    reserve = ""
    for piece_type in variant.reserve_types:
        count = variant.box[piece_type]
        for place in random.choices(list(_PLACES), list(_PLACES.values()), k=count):
            if place == "reserve":
                reserve += Piece(piece_type, attacker).symbol()
            elif place != "box":
                promoted = piece_type.promoted if random.random() < _PROMOTED_SHARE else None
                owner = attacker if place == "attacker" else attacker.opponent
                pieces.append(Piece(promoted or piece_type, owner))
    random.shuffle(pieces)
    pieces.insert(0, Piece(variant.koropokkuru, attacker.opponent))
    if not variant.check_rule or random.random() < 0.5:
        pieces.append(Piece(variant.koropokkuru, attacker))
    cells = ["1"] * len(variant.grid.squares)
    for piece, square in zip(pieces, _squares_around_one(variant, random), strict=False):
        cells[square] = piece.symbol()
    rows = (cells[start : start + variant.files] for start in range(0, len(cells), variant.files))
    return f"{'/'.join(map(_join, rows))} {'bw'[attacker]} {reserve or '-'} 1"


def _squares_around_one(variant: Variant, random: Random) -> list[int]:
    """A random square, then the others: mostly, those about two steps from it come first."""
    centre = random.choice(variant.grid.squares)

    def remoteness(square: int) -> float:
        distance = math.dist(divmod(square, variant.files), divmod(centre, variant.files))
        return distance and abs(distance - 2) + random.uniform(0.1, _SCATTER)

    return sorted(variant.grid.squares, key=remoteness)


def _join(row: list[str]) -> str:
    return "".join(
        str(len(list(run))) if cell == "1" else "".join(run) for cell, run in groupby(row)
    )

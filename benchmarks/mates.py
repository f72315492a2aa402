"""Time the mate search on random set-ups in which the side to move attacks the koropokkuru."""

import math
import statistics
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from random import Random

import click

from notation import Board, ImpossiblePositionError, Piece, Side, Variant
from notation.variants import DEFAULT_VARIANT
from usi_engine import Control
from usi_engine.mate import find_mate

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


@click.command()
@click.option("--plies", type=click.IntRange(1, 31), default=15, show_default=True)
@click.option("--count", type=click.IntRange(1), default=50, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(plies: int, count: int, seed: int) -> None:
    """Generate 5x6 problems whose shortest mate has PLIES plies, and time each one's solution.

    No candidate is dropped for being slow. The exit status is 1 if one takes a second or more.
    """
    if plies % 2 == 0:
        raise click.BadParameter("a mate has an odd number of plies", param_hint="--plies")
    timings: list[float] = []
    for board in random_problems(DEFAULT_VARIANT, Random(seed)):
        started = time.perf_counter()
        moves = find_mate(board, Control(), max_plies=plies).moves
        if len(moves) == plies:
            timings.append(time.perf_counter() - started)
            click.echo(f"{1000 * timings[-1]:8.2f} ms  {board.sfen()}")
            if len(timings) == count:
                break
    median, slowest = 1000 * statistics.median(timings), 1000 * max(timings)
    click.echo(f"{count} mates in {plies}: median {median:.2f} ms, slowest {slowest:.2f} ms")
    raise SystemExit(max(timings) >= 1)


if __name__ == "__main__":
    main()

"""Random playouts from Python on `FastBoard` and on `Board`: in turns, for equal times."""

import time
from random import Random
from statistics import median

import click

from notation import Board
from usi_engine import FastBoard


def plies_a_second(start: Board | FastBoard, seconds: float, seed: int) -> float:
    choose, plies = Random(seed).choice, 0
    started = time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        board = start.copy()
        while not board.is_game_over():
            board.push(choose(board.legal_moves))
        plies += len(board.move_stack)
    return plies / elapsed


@click.command(help=__doc__)
@click.option("--seconds", default=0.25, show_default=True, help="For each board in each round.")
@click.option("--rounds", default=5, show_default=True)
def main(seconds: float, rounds: int) -> None:
    for variant in ("dobutsu", "gorogoro"):
        boards = Board(variant), FastBoard(Board(variant))
        speeds = [[plies_a_second(each, seconds, n) for each in boards] for n in range(rounds)]
        slow, fast = map(median, zip(*speeds, strict=True))
        ratios = sorted(quick / plain for plain, quick in speeds)
        click.echo(
            f"{variant}: Board {slow:,.0f} plies a second, FastBoard {fast:,.0f} "
            f"({median(ratios):.1f} times, {ratios[0]:.1f} to {ratios[-1]:.1f})"
        )


if __name__ == "__main__":
    main()

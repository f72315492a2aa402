"""Random playouts from Python on `FastBoard` and on `Board`: the same games, in turns."""

import time
from random import Random

import click

from notation import Board
from usi_engine import FastBoard


def plies_a_second(start: Board | FastBoard, games: int, seed: int) -> float:
    choose, plies = Random(seed).choice, 0
    started = time.process_time()
    for _ in range(games):
        board = start.copy()
        while not board.is_game_over():
            board.push(choose(board.legal_moves))
        plies += len(board.move_stack)
    return plies / (time.process_time() - started)


@click.command(help=__doc__)
@click.option("--games", default=200, show_default=True, help="In each round.")
@click.option("--rounds", default=5, show_default=True)
def main(games: int, rounds: int) -> None:
    for variant in ("dobutsu", "gorogoro"):
        boards = Board(variant), FastBoard(Board(variant))
        speeds = [[plies_a_second(each, games, seed) for each in boards] for seed in range(rounds)]
        slow, fast = map(max, zip(*speeds, strict=True))
        click.echo(
            f"{variant}: Board {slow:,.0f} plies a second, FastBoard {fast:,.0f} "
            f"({fast / slow:.1f} times)"
        )


if __name__ == "__main__":
    main()

"""Time the mate search: `python -m yokai_tools.mates`."""

import statistics
import time
from random import Random

import click

from notation import get_variant
from notation.variants import DEFAULT_VARIANT
from usi_engine import Control
from usi_engine.mate import find_mate

from .problems import random_problems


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
    for board in random_problems(get_variant(DEFAULT_VARIANT), Random(seed)):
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

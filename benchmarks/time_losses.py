"""Short games under byoyomi with heavy settings, against an opponent that moves at once.

    python benchmarks/time_losses.py --option USI_Hash=4096
    python benchmarks/time_losses.py --option Threads=32 --one-core

A move is timed from `usinewgame` or `position`, with no margin, and `isready` comes only before
`usinewgame`, as USI has it. It exits with 1 if a move was late.
"""

import os
import subprocess
import sys
import time
from random import Random
from statistics import median

import click

from notation import Board


@click.command()
@click.option("--games", default=100, show_default=True)
@click.option("--moves", default=6, show_default=True, help="The engine's, in each game.")
@click.option("--byoyomi", default=300, show_default=True, help="In milliseconds.")
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE")
@click.option("--one-core", is_flag=True, help="Keep the engine to one core (Linux).")
@click.option("--engine", "program", default="yokai-engine", show_default=True)
def main(
    games: int, moves: int, byoyomi: int, options: tuple[str, ...], one_core: bool, program: str
) -> None:
    """Print how many games had a late move, and how long the moves took."""
    pipe, random, times, lost = subprocess.PIPE, Random(1), list[float](), 0
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, encoding="utf-8") as engine:
        if one_core and sys.platform == "linux":
            os.sched_setaffinity(engine.pid, {min(os.sched_getaffinity(0))})

        def ask(commands: str, answer: str) -> list[str]:
            assert engine.stdin and engine.stdout
            print(commands, file=engine.stdin, flush=True)
            return next(line for line in engine.stdout if line.startswith(answer)).split()

        for option in ("USI_Variant=gorogoro", "USI_OwnBook=false", *options):
            ask(f"setoption name {option.replace('=', ' value ', 1)}\nisready", "readyok")
        for game in range(games):
            ask("isready", "readyok")
            board, opening, late = Board("gorogoro"), "usinewgame\n", False
            while len(board.move_stack) < 2 * moves and not board.is_game_over():
                if board.turn != game % 2:
                    board.push(random.choice(board.legal_moves))
                    continue
                position = f"position startpos moves {' '.join(map(str, board.move_stack))}"
                go = f"go btime 0 wtime 0 byoyomi {byoyomi}"
                started = time.perf_counter()
                move = ask(f"{opening}{position}\n{go}", "bestmove")[1]
                times.append(1000 * (time.perf_counter() - started))
                board.push_usi(move)
                opening, late = "", late or times[-1] > byoyomi
            lost += late
    click.echo(
        f"{games} games, {lost} lost on time; {len(times)} moves took {median(times):.0f} ms "
        f"at the median and {max(times):.0f} ms at most"
    )
    sys.exit(bool(lost))


if __name__ == "__main__":
    main()

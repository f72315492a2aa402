"""What a move costs besides its search: `position` and `go` to depth 1, through real pipes.

    python benchmarks/move_cost.py yokai-engine path/to/another/yokai-engine

The engines take turns at every move. The time to `readyok` is measured too.
"""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from random import Random
from statistics import median

import click

from notation import Board

SET_UP = "usi\nsetoption name USI_Variant value gorogoro\nisready"
GO = "go btime 9000 wtime 9000 binc 10 winc 10 depth 1"


class Pipes:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout

    def ask(self, commands: str, answer: bytes) -> float:
        """The seconds until a line begins with `answer`."""
        started = time.perf_counter()
        self._input.write(f"{commands}\n".encode())
        self._input.flush()
        if not any(line.startswith(answer) for line in self._output):
            raise click.ClickException("the engine has ended")
        return time.perf_counter() - started


@contextmanager
def started(program: str) -> Iterator[Pipes]:
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Pipes(process)


def long_game(plies: int, random: Random) -> list[str]:
    board = Board("gorogoro")
    while len(board.move_stack) < plies:
        board.push(random.choice(board.legal_moves))
        if board.is_game_over():
            board = Board("gorogoro")
    return [move.usi() for move in board.move_stack]


@click.command()
@click.argument("programs", nargs=-1, required=True)
@click.option("--games", default=20, show_default=True)
@click.option("--plies", default=160, show_default=True)
def main(programs: tuple[str, ...], games: int, plies: int) -> None:
    """Print each engine's median times, and their ratios to the last engine's."""
    random = Random(1)
    moves: list[list[float]] = [[] for _ in programs]
    starts: list[list[float]] = [[] for _ in programs]
    with ExitStack() as stack:
        engines = [stack.enter_context(started(program)) for program in programs]
        for _ in range(games):
            game = long_game(plies, random)
            for index, engine in enumerate(engines):
                with started(programs[index]) as fresh:
                    starts[index].append(fresh.ask(SET_UP, b"readyok"))
                engine.ask(f"usinewgame\n{SET_UP}", b"readyok")
            for ply in range(2, plies, 2):
                position = f"position startpos moves {' '.join(game[:ply])}"
                for engine, times in zip(engines, moves, strict=True):
                    times.append(engine.ask(f"{position}\n{GO}", b"bestmove"))
    for program, move, start in zip(programs, map(median, moves), map(median, starts), strict=True):
        click.echo(
            f"{program}: a move {move * 1e6:.0f} µs ({move / median(moves[-1]):.2f}), "
            f"readyok {start * 1000:.0f} ms ({start / median(starts[-1]):.2f})"
        )


if __name__ == "__main__":
    main()

"""What a move costs with an empty clock: UCI's `position` and `go`, through real pipes.

    python benchmarks/move_cost.py --variant dobutsu yokai-engine path/to/another/engine

The engines take turns at every move. The time to `readyok` is measured too.
"""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from random import Random
from statistics import mean, median, quantiles

import click

from notation import VARIANTS, Board
from usi_engine import FastBoard

# Some engines take a clock of 0 for no limit.
GO = "go wtime 1 btime 1"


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


def long_game(variant: str, plies: int, random: Random) -> list[str]:
    """Random moves, of which none leaves a win in one."""
    board = FastBoard(Board(variant))

    def go_on(left: int) -> bool:
        for move in random.sample(board.legal_moves, len(board.legal_moves)):
            board.push(move)
            if not can_end(board) and (left == 1 or go_on(left - 1)):
                return True
            board.pop()
        return False

    go_on(plies)
    return [move.uci() for move in board.move_stack]


def can_end(board: FastBoard) -> bool:
    ends = board.is_game_over()
    for move in board.legal_moves:
        board.push(move)
        ends |= board.is_game_over()
        board.pop()
    return ends


@click.command()
@click.argument("programs", nargs=-1, required=True)
@click.option("--variant", default="gorogoro", show_default=True, type=click.Choice(VARIANTS))
@click.option("--games", default=20, show_default=True)
@click.option("--plies", default=160, type=click.IntRange(10, 800), show_default=True)
def main(programs: tuple[str, ...], variant: str, games: int, plies: int) -> None:
    """Print each engine's times, and their ratios to the last engine's."""
    random, set_up = Random(1), f"uci\nsetoption name UCI_Variant value {variant}\nisready"
    moves: list[list[float]] = [[] for _ in programs]
    starts: list[list[float]] = [[] for _ in programs]
    with ExitStack() as stack:
        engines = [stack.enter_context(started(program)) for program in programs]
        for _ in range(games):
            game = long_game(variant, plies, random)
            for index, engine in enumerate(engines):
                with started(programs[index]) as fresh:
                    starts[index].append(fresh.ask(set_up, b"readyok"))
                engine.ask(f"ucinewgame\n{set_up}", b"readyok")
            for ply in range(2, plies, 2):
                position = f"position startpos moves {' '.join(game[:ply])}"
                for engine, times in zip(engines, moves, strict=True):
                    times.append(engine.ask(f"{position}\n{GO}", b"bestmove"))
    for program, move, start in zip(programs, moves, map(median, starts), strict=True):
        click.echo(
            f"{program}: a move {mean(move) * 1e6:.0f} µs ({mean(move) / mean(moves[-1]):.2f}), "
            f"median {median(move) * 1e6:.0f}, "
            f"99th percentile {quantiles(move, n=100)[-1] * 1e6:.0f}; "
            f"readyok {start * 1000:.0f} ms ({start / median(starts[-1]):.2f})"
        )


if __name__ == "__main__":
    main()

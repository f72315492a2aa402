"""What a crowd on the live page costs a match, in alternating runs with none, one and many.

The crowd is a process on this computer. Every tenth of its spectators has stopped reading.
"""

import asyncio
import contextlib
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection
from typing import NamedTuple
from urllib.parse import urlsplit

import click

from yokai_tools.live import watching
from yokai_tools.match import GameRecord, Results, TimeControl, Tournament, run_tournament


class Run(NamedTuple):
    microseconds: float
    """The runner's CPU time for each move."""
    moves: int
    time_losses: int


async def spectate(address: str, spectators: int, pipe: Connection) -> None:
    """Says when all have joined. Once the server has gone, says the fewest moves that any saw."""
    place = urlsplit(address)
    lines = [await asyncio.open_connection(place.hostname, place.port) for _ in range(spectators)]
    for reader, writer in lines:
        writer.write(f"GET /events HTTP/1.1\r\nHost: {place.netloc}\r\n\r\n".encode())
        await reader.readuntil(b"event: time")
    pipe.send(None)

    async def count_events(reader: asyncio.StreamReader) -> int:
        events = 0
        while received := await reader.read(1 << 16):
            events += received.count(b"event: game")
        return events

    awake = (reader for number, (reader, _) in enumerate(lines, 1) if number % 10)
    pipe.send(min(await asyncio.gather(*map(count_events, awake))))


def gather_crowd(address: str, spectators: int, pipe: Connection) -> None:
    asyncio.run(spectate(address, spectators, pipe))


@contextlib.contextmanager
def crowd(folder: str, spectators: int) -> Iterator[None]:
    ours, theirs = multiprocessing.Pipe()
    with watching(folder, port=0) as address:
        multiprocessing.Process(
            target=gather_crowd, args=(address, spectators, theirs), daemon=True
        ).start()
        ours.recv()
        yield
    click.echo(f"  each spectator who read was sent at least {ours.recv()} positions")


def play(tournament: Tournament, spectators: int) -> Run:
    marks, games = [], []

    def on_game(game: GameRecord, results: Results) -> None:
        games.append(game)
        marks.append(time.process_time())

    with (
        tempfile.TemporaryDirectory() as folder,
        crowd(folder, spectators) if spectators else contextlib.nullcontext(),
    ):
        run_tournament(tournament, folder, on_game=on_game)
    # From the first game's end, so that starting the engines and making openings are left out.
    moves = sum(len(game.moves) - game.opening_plies for game in games[1:])
    time_losses = sum(game.reason == "time" for game in games)
    return Run(1e6 * (marks[-1] - marks[0]) / moves, moves, time_losses)


@click.command(help=__doc__)
@click.option("--spectators", type=click.IntRange(2, 500), default=100, show_default=True)
@click.option("--rounds", default=4, show_default=True, help="Pairs of games in each run.")
@click.option("--runs", default=5, show_default=True, help="Runs of each kind.")
def main(spectators: int, rounds: int, runs: int) -> None:
    # By nodes, so that every run plays the same games.
    tournament = Tournament(limit=TimeControl(nodes=2000), rounds=rounds)
    costs: dict[int, list[float]] = {0: [], 1: [], spectators: []}
    for _ in range(runs):
        for size, own in costs.items():
            run = play(tournament, size)
            own.append(run.microseconds)
            click.echo(f"{size} spectators: {run.microseconds:.0f} µs a move, {run.moves} moves")
    for size, own in costs.items():
        rise = statistics.median(own) / statistics.median(costs[0]) - 1
        click.echo(f"median with {size}: {statistics.median(own):.0f} µs, {100 * rise:+.1f} %")
    clocked = Tournament(limit=TimeControl(time=1, increment=0.01), rounds=rounds)
    losses = play(clocked, spectators).time_losses
    click.echo(f"at 1+0.01 with {spectators} spectators: {losses} losses on time in {2 * rounds}")


if __name__ == "__main__":
    main()

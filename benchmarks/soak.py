"""Many fast games over every variant and protocol, watching for faults and growth in memory.

3x4 is played with the table, which must be there, and as on a fresh install. It needs `ps`, sums up
also when interrupted, and exits with 1 if any game ended in a fault.
"""

import math
import os
import signal
import subprocess
import tempfile
from collections import Counter

import click

from notation.variants import VARIANTS
from usi_engine.perfect import Table, TableError
from yokai_tools.match import GameRecord, Results, Tournament, run_tournament
from yokai_tools.players.time_control import parse_limit

PROTOCOLS = ("usi", "uci", "xboard")
GAMES_PER_ROUND = 6
FAULTS = ("crash", "illegal_move", "time", "resign")
# Memory is first read after this share of a match, as Python's free lists take some games to fill.
WARM_UP = 0.5


def megabytes() -> dict[int, float]:
    """The resident memory of this process and of its engines, by process id."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss=,args="], text=True)
    rows = (line.split(maxsplit=3) for line in listing.splitlines())
    return {
        int(pid): int(kilobytes) / 1024
        for pid, parent, kilobytes, command in rows
        if int(pid) == os.getpid() or (int(parent) == os.getpid() and "usi_engine" in command)
    }


def watch(label: str, tournament: Tournament, concurrency: int, endings: Counter[str]) -> None:
    """Plays it, counts how its games end, and prints a line about it."""
    readings: list[dict[int, float]] = []
    total = tournament.total_games

    def on_game(game: GameRecord, results: Results) -> None:
        endings[game.reason] += 1
        if game.reason in FAULTS:
            click.echo(f"  {label}, round {game.round}, {game.reason}: {game.detail}")
        if results.games in (int(total * WARM_UP), total):
            readings.append(megabytes())

    with tempfile.TemporaryDirectory() as folder:
        run_tournament(
            tournament, folder, on_game=on_game, concurrency=concurrency, keep_going=True
        )
    early, late = readings
    runner = f"{early.pop(os.getpid()):.1f} to {late.pop(os.getpid()):.1f} MB"
    growth = max(late[pid] - early[pid] for pid in early.keys() & late.keys())
    click.echo(
        f"{label}: {total} games; "
        f"runner {runner}; engines at most {max(late.values()):.1f} MB, grown by {growth:.2f}"
    )


@click.command(help=__doc__)
@click.option("--games", default=10_000, show_default=True, type=click.IntRange(min=100))
@click.option("--tc", default="0.05+0.002", show_default=True)
def main(games: int, tc: str) -> None:
    limit = parse_limit({"tc": tc})
    assert limit
    endings: Counter[str] = Counter()
    try:
        Table.open()
    except TableError as error:
        raise click.ClickException(str(error)) from error
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cases = [(name, False) for name in VARIANTS]
    cases += [(name, True) for name, variant in VARIANTS.items() if variant.try_rule]
    try:
        # A game with pondering keeps two cores busy.
        for ponder, share, concurrency in ((False, 0.95, 2), (True, 0.05, 1)):
            rounds = math.ceil(games * share / len(cases) / GAMES_PER_ROUND)
            for variant, table in cases:
                option = "" if table else " option.Table_Path=no-such-table"
                engines = [f"name={protocol} proto={protocol}{option}" for protocol in PROTOCOLS]
                match = Tournament(
                    engines, variant=variant, limit=limit, rounds=rounds, ponder=ponder
                )
                label = variant + " with the table" * table + ", pondering" * ponder
                watch(label, match, concurrency, endings)
    finally:
        faults = sum(endings[reason] for reason in FAULTS)
        click.echo(f"{endings.total()} games, {faults} faults: {dict(endings.most_common())}")
    raise SystemExit(1 if faults else 0)


if __name__ == "__main__":
    main()

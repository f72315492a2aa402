"""`yokai solve`: build the table that makes the engine perfect on 3x4."""

import os
import time
from pathlib import Path

import click

from usi_engine.perfect import TableError, default_table_path, solve
from usi_engine.search.helpers import usable_cores

from ..shared.terminal import progress_bar


@click.command("solve")
@click.option(
    "--threads", type=click.IntRange(1, 1024), help="Threads to use.  [default: one for each CPU]"
)
@click.option("--verify", is_flag=True, help="Check every position against its successors.")
@click.option("--count", is_flag=True, help="Count the positions that play can reach.")
@click.option(
    "--strategy",
    type=click.Path(dir_okay=False),
    help="Write the strategy that the engine ships to this file.",
)
def command(threads: int | None, verify: bool, count: bool, strategy: str | None) -> None:
    """Solve the 3x4 game, so that the engine plays it perfectly.

    The table takes 244 MiB in your data folder, or in YOKAI_HOME if that is set.
    --verify, --count and --strategy use the table that is there, and solve only if there is none.
    """
    threads = threads or usable_cores()
    path = default_table_path()
    try:
        if not ((verify or count or strategy) and os.path.exists(path)):
            started = time.monotonic()
            with progress_bar("Solving") as progress:
                solve.solve(path, threads, progress)
            click.echo(f"Solved in {time.monotonic() - started:.1f} s: {path}")
        if verify:
            with progress_bar("Verifying") as progress:
                solve.verify(path, threads, progress)
            click.echo(f"Every position agrees with its successors: {path}")
        if count:
            with progress_bar("Counting") as progress:
                won, drawn, lost, longest = solve.count_reachable(path, progress)
            click.echo(
                f"{won + drawn + lost:,} positions: {won:,} won, {drawn:,} drawn, {lost:,} lost. "
                f"The longest win takes {longest} plies."
            )
        if strategy:
            click.echo(f"{solve.write_strategy(path, Path(strategy)):,} positions: {strategy}")
    except TableError as error:
        raise click.ClickException(str(error)) from error

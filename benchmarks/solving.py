"""The 3x4 solver's CPU time and memory against another installation's, in alternating runs."""

import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click

OURS = [sys.executable, "-c", "from yokai_tools.cli import main; main()"]


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    digest: str


def solve(yokai: list[str], threads: int) -> Run:
    """Linux and macOS only, which report what a child process has used."""
    with tempfile.TemporaryDirectory() as home:
        command = [*yokai, "solve", "--threads", str(threads)]
        environment = {**os.environ, "YOKAI_HOME": home}
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise click.ClickException(f"{yokai[0]} did not solve the game")
        with Path(home, "solved-3x4.table").open("rb") as table:
            digest = hashlib.file_digest(table, "sha256").hexdigest()
    per_mebibyte = 1 << (20 if sys.platform == "darwin" else 10)
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_mebibyte, digest)


@click.command(help=__doc__)
@click.argument("other_yokai", type=click.Path(exists=True, dir_okay=False))
@click.option("--pairs", type=click.IntRange(1), default=3, show_default=True)
@click.option("--threads", type=click.IntRange(1), default=1, show_default=True)
def main(other_yokai: str, pairs: int, threads: int) -> None:
    ratios = []
    for _ in range(pairs):
        ours, other = solve(OURS, threads), solve([other_yokai], threads)
        if ours.digest != other.digest:
            raise click.ClickException("the two tables differ")
        ratios.append(ours.seconds / other.seconds)
        click.echo(
            f"ours {ours.seconds:.1f} s, {ours.mebibytes:.0f} MiB; "
            f"other {other.seconds:.1f} s, {other.mebibytes:.0f} MiB"
        )
    click.echo(f"The same table, in {statistics.median(ratios):.2f} of the other's CPU time")


if __name__ == "__main__":
    main()

"""`yokai openings`: writes varied openings for `yokai match --openings`."""

import contextlib
import sys
from itertools import islice

import click
from rich.console import Console
from rich.progress import track

from notation.files import atomic_writer

from ...match import TimeControl
from ...match.plan import openings
from ..shared.records import out_option, start_position
from ..shared.variant import variant_option


@click.command()
@variant_option
@click.option(
    "--count",
    type=click.IntRange(1, 10_000_000),
    default=100,
    show_default=True,
    metavar="N",
    help="How many to write.",
)
@click.option(
    "--plies",
    type=int,
    metavar="N",
    help="Random moves in each; more where these run out.  [default: 4]",
)
@click.option("--start", metavar="POSITION", help="Where they start: a position, moves or a file.")
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the series.")
@click.option("--judge", metavar="ENGINE", help="As for `yokai match`.  [default: ours]")
@click.option("--nodes", type=int, metavar="N", help="The judge's nodes.")
@click.option("--depth", type=int, metavar="N", help="The judge's depth.")
@click.option(
    "--margin",
    type=click.IntRange(0),
    metavar="CP",
    help="The largest score that counts as level.  [default with --judge or --start: 150]",
)
@out_option
def command(
    variant: str,
    count: int,
    plies: int | None,
    start: str | None,
    seed: int,
    judge: str | None,
    nodes: int | None,
    depth: int | None,
    margin: int | None,
    out: str,
) -> None:
    """Write distinct openings, one USI position a line.

    By default our engine picks, at 20000 nodes, those that best tell two engines apart. With
    --judge, --margin or --start they are level ones, at 2000 nodes.
    """
    console = Console(stderr=True)
    quiet = not console.is_terminal or (out == "-" and sys.stdout.isatty())
    output = contextlib.nullcontext(sys.stdout) if out == "-" else atomic_writer(out)
    usual = nodes is None and depth is None
    boards = openings.generate_openings(
        variant,
        seed=seed,
        start=start_position(start, variant),
        plies=openings.DEFAULT_PLIES if plies is None else plies,
        judge=judge,
        limit=None if usual else TimeControl(nodes=nodes, depth=depth),
        margin=openings.DEFAULT_MARGIN if margin is None else margin,
        telling=judge is None and margin is None and start is None,
    )
    with contextlib.closing(boards), output as stream:
        wanted = islice(boards, count)
        for board in track(wanted, "Judging", count, console=console, disable=quiet):
            stream.write(openings.format_opening(board) + "\n")

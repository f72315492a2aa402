"""`yokai bench`: measure the engine, alone or beside another."""

import dataclasses
import json
import sys

import click
from rich.console import Console

from notation import get_variant

from ...bench.comparison import measure
from ...bench.report import figures_table
from ...players.spec import EngineSpec
from ..shared.variant import variant_option


@click.command("bench")
@click.option("--peer", metavar="COMMAND", help="A UCI engine to measure beside ours.")
@variant_option
@click.option("--rounds", type=click.IntRange(1, 1000), default=3, show_default=True)
@click.option(
    "--movetime",
    metavar="MS",
    type=click.IntRange(1, 600_000),
    default=250,
    show_default=True,
    help="The length of each search.",
)
@click.option("--perft-depth", type=click.IntRange(1, 12), help="[default: 6 on 5x6, 8 on 3x4]")
@click.option("--json", "as_json", is_flag=True, help="Print every round's figures as JSON.")
def command(
    peer: str | None,
    variant: str,
    rounds: int,
    movetime: int,
    perft_depth: int | None,
    as_json: bool,
) -> None:
    """Measure speed, start-up, latency and memory.

    The engines take turns within each round, and the table gives medians over the rounds.
    For a node count that guards refactors, run `yokai-engine bench`.
    """
    engines = [EngineSpec(), *([] if peer is None else [EngineSpec.parse(peer)])]
    # An animated bar would compete with the engines for the processor.
    bar = click.progressbar(length=rounds, file=sys.stderr, hidden=not sys.stderr.isatty())
    with bar:
        results = measure(
            engines,
            get_variant(variant),
            rounds=rounds,
            seconds=movetime / 1000,
            perft_depth=perft_depth,
            on_round=lambda: bar.update(1),
        )

    if as_json:
        rows = [dataclasses.asdict(figures) for figures in results]
        click.echo(json.dumps({"version": 1, "variant": variant, "engines": rows}, indent=2))
    else:
        Console().print(figures_table(results))
    counts = [f"{figures.perft_leaves:,}" for figures in results]
    if len(set(counts)) > 1:
        click.echo(f"Their rules differ: perft gave {' and '.join(counts)} leaves.", err=True)

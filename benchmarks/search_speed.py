"""Nodes a second on 5x6, as a ratio to the first engine's. Engines are written as for a match.

    python benchmarks/search_speed.py OLD/bin/yokai-engine option.EvalFile=OLD.nnue yokai-engine

The engines take turns at each position, and each round starts them afresh.
"""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from statistics import median

import click

from notation import Board, get_variant
from usi_engine.bench import POSITIONS
from yokai_tools.bench.subject import Subject
from yokai_tools.players.spec import EngineSpec

VARIANT = get_variant("gorogoro")


def speeds(engines: Sequence[str], seconds: float) -> list[float]:
    with ExitStack() as stack:
        subjects = [
            stack.enter_context(closing(Subject(EngineSpec.parse(engine), VARIANT)))
            for engine in engines
        ]
        searches = [
            [subject.search(Board(VARIANT, sfen), seconds) for subject in subjects]
            for sfen in POSITIONS[VARIANT.common_name]
        ]
    return [
        sum(nodes for nodes, _ in column) / sum(elapsed for _, elapsed in column)
        for column in zip(*searches, strict=True)
    ]


@click.command()
@click.argument("engines", nargs=-1, required=True)
@click.option("--rounds", default=9, show_default=True)
@click.option("--seconds", default=0.25, show_default=True, help="For each search.")
def main(engines: tuple[str, ...], rounds: int, seconds: float) -> None:
    results = [speeds(engines, seconds) for _ in range(rounds)]
    for index, engine in enumerate(engines):
        millions = median(result[index] for result in results) / 1e6
        ratios = [result[index] / result[0] for result in results]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        click.echo(f"{millions:.2f} million, ratio {median(ratios):.3f} ({spread}): {engine}")


if __name__ == "__main__":
    main()

"""Fit the draw model behind `UCI_ShowWDL` to self-play. It needs the `train` extra.

python benchmarks/draws.py VARIANT FOLDER...
"""

from collections import Counter
from collections.abc import Mapping
from itertools import product
from math import log
from pathlib import Path

import click

from notation import VARIANTS, get_variant
from usi_engine.wdl import DrawModel

_SCORE_COLUMNS = slice(20, 22)
_BAND = 25
_LARGEST_SCORE = 1500
_LEAST_CHANCE = 1e-4


def fit(counts: Mapping[tuple[int, bool], int]) -> DrawModel:
    """The likeliest model, given how many positions had each score and were drawn or not."""

    def likelihood(model: DrawModel) -> float:
        total = 0.0
        for (centipawns, drawn), count in counts.items():
            _, draw, _ = model.chances(centipawns)
            total += count * log(max(draw if drawn else 1 - draw, _LEAST_CHANCE))
        return total

    grid = product(range(1, 100), range(1, 60))
    return max((DrawModel(level / 100, decay / 10) for level, decay in grid), key=likelihood)


@click.command()
@click.argument("variant", type=click.Choice(list(VARIANTS)))
@click.argument("places", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(variant: str, places: tuple[Path, ...]) -> None:
    """Print the model for usi_engine/wdl.py, and how it fits."""
    from yokai_tools.training.dataset import Dataset, results_of
    from yokai_tools.training.shards import TrainingError, find_shards

    counts = Counter[tuple[int, bool]]()
    try:
        dataset = Dataset(find_shards(places), get_variant(variant), lookahead=0, result_weight=0)
        for shard in dataset.shards:
            examples, _ = dataset.read(shard)
            scores = examples["sample"][:, _SCORE_COLUMNS].copy().view("<i2")[:, 0].astype(int)
            bands = (abs(scores).clip(max=_LARGEST_SCORE) / _BAND).round().astype(int) * _BAND
            counts.update(zip(bands.tolist(), (results_of(examples) == 0.5).tolist(), strict=True))
    except TrainingError as error:
        raise click.ClickException(str(error)) from error
    model = fit(counts)
    click.echo(f"{model} from {counts.total():,} positions")
    for score in (0, 50, 100, 200, 400, 800):
        if total := counts[score, True] + counts[score, False]:
            seen, expected = counts[score, True] / total, model.chances(score)[1]
            click.echo(f"at {score:3} centipawns: {seen:.1%} drawn, {expected:.1%} by the model")


if __name__ == "__main__":
    main()

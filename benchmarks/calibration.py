"""What the engine's scores mean in play, from a match that it played against itself.

python benchmarks/calibration.py MATCH_FOLDER

It prints the factor that makes the scores true, for `yokai train export --gain`, and the draw model
for usi_engine/wdl.py that goes with it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from math import log
from pathlib import Path

import click

from usi_engine.wdl import DrawModel
from yokai_tools.match import load_results

WON, DRAWN, LOST = range(3)
_BAND = 10
_LARGEST_SCORE = 1500
_LEAST_CHANCE = 1e-3
_NO_DRAWS = DrawModel(0, 1)

Counts = Mapping[tuple[int, int], float]


def outcomes(folder: Path) -> Iterator[tuple[int, int]]:
    """Each score, as its leader sees it, and how the game ended for that side."""
    for game in load_results(folder).records():
        ending = {"1-0": WON, "0-1": LOST}.get(game.result, DRAWN)
        for ply, score in enumerate(game.scores, game.board().root().turn):
            if score and score.centipawns is not None:
                second_leads = (score.centipawns < 0) != ply % 2
                lead = min(round(abs(score.centipawns) / _BAND) * _BAND, _LARGEST_SCORE)
                yield lead, 2 - ending if second_leads else ending


def fit_gain(counts: Counts) -> float:
    def error(gain: float) -> float:
        return sum(
            count * (_NO_DRAWS.chances(lead * gain)[WON] - (1 - ending / 2)) ** 2
            for (lead, ending), count in counts.items()
        )

    return min((percent / 100 for percent in range(25, 401)), key=error)


def fit_draws(counts: Counts, gain: float) -> DrawModel:
    def likelihood(model: DrawModel) -> float:
        return sum(
            count * log(max(model.chances(lead * gain)[ending], _LEAST_CHANCE))
            for (lead, ending), count in counts.items()
        )

    grid = product(range(2, 100, 2), range(1, 40))
    return max((DrawModel(level / 100, decay / 10) for level, decay in grid), key=likelihood)


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def main(folder: Path) -> None:
    counts = Counter(outcomes(folder))
    gain = fit_gain(counts)
    model = fit_draws(counts, gain)
    click.echo(f"gain {gain:.0%} and {model}, from {counts.total():,} positions")
    for low, high in ((0, 25), (25, 75), (75, 150), (150, 300), (300, 600)):
        band = {key: count for key, count in counts.items() if low <= key[0] < high}
        if total := sum(band.values()):
            scored = sum(count * (1 - ending / 2) for (_, ending), count in band.items()) / total
            said = sum(n * _NO_DRAWS.chances(lead * gain)[WON] for (lead, _), n in band.items())
            click.echo(f"leads of {low} to {high} scored {scored:.0%}, for {said / total:.0%}")


if __name__ == "__main__":
    main()

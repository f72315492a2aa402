"""The Elo between skill levels that are two apart, from games in one process.

    python benchmarks/levels.py yokai5x6 --games 100

The last column is the ladder for usi_engine/skill.py that would make these steps even.
"""

from bisect import bisect
from itertools import accumulate
from math import log10, sqrt

import click

from notation import VARIANTS, Board
from usi_engine import Engine, Limit, skill

LEVELS = range(0, skill.FULL_STRENGTH + 1, 2)
LONGEST_GAME = 200


def points_of_second(engines: list[Engine], limit: Limit, swap: int) -> float:
    board = Board(engines[0].variant)
    for engine in engines:
        engine.new_game()
    while not (outcome := board.outcome()) and len(board.move_stack) < LONGEST_GAME:
        move = engines[board.turn ^ swap].play(board, limit).move
        assert move
        board.push(move)
    return 0.5 if not outcome or outcome.winner is None else outcome.winner ^ swap


def even_ladder(ladder: tuple[float, ...], gaps: list[float]) -> list[float]:
    ratings = [0.0, *accumulate(max(gap, 1) for gap in gaps)]
    places = []
    for index in range(len(gaps)):
        wanted = ratings[-1] * index / len(gaps)
        below = bisect(ratings, wanted) - 1
        part = (wanted - ratings[below]) / (ratings[below + 1] - ratings[below])
        places.append(ladder[below] + part * (ladder[below + 1] - ladder[below]))
    return [*places, ladder[-1]]


@click.command()
@click.argument("variant", type=click.Choice(list(VARIANTS)))
@click.option("--games", default=100, show_default=True, help="For each step.")
@click.option("--nodes", default=20_000, show_default=True)
def main(variant: str, games: int, nodes: int) -> None:
    settings = {"Use_Table": False, "Hash": 1}
    engines = [Engine(variant, settings | {"Skill_Level": n, "Seed": n + 1}) for n in LEVELS]
    gaps, errors = [], []
    for index in range(len(engines) - 1):
        pair = engines[index : index + 2]
        points = sum(points_of_second(pair, Limit(nodes=nodes), game % 2) for game in range(games))
        share = (points + 0.5) / (games + 1)
        gaps.append(400 * log10(share / (1 - share)))
        errors.append(340 / sqrt(games * share * (1 - share)))
    ladder = even_ladder(skill.LADDERS[engines[0].variant.common_name], gaps)
    for level, gap, error, place in zip(LEVELS[1:], gaps, errors, ladder[1:], strict=True):
        click.echo(f"{level - 2:2} to {level:2}: {gap:+4.0f} ± {error:3.0f}  {place:.2f}")


if __name__ == "__main__":
    main()

"""Write level 5x6 positions in which both kings stand in their far two ranks, for `--openings`.

OLD/bin/python benchmarks/entered_kings.py > entered.txt

Each is from a game of its own, which the engine of that Python plays against itself and judges.
"""

from random import Random

import click

from notation import Board, Side
from usi_engine import Engine, Limit

PLAYING, JUDGING = Limit(nodes=600), Limit(nodes=30_000)
LEVEL, HOPELESS = 60, 300
OPENING_PLIES, LAST_PLY = 4, 120


def have_entered(board: Board) -> bool:
    files = board.variant.files
    first, second = (board.king(side) or 0 for side in Side)
    return first < 2 * files and second >= (board.variant.ranks - 2) * files


def is_within(engine: Engine, board: Board, limit: Limit, margin: int) -> bool:
    centipawns = engine.analyse(board, limit)[0].score.centipawns
    return centipawns is not None and abs(centipawns) <= margin


def level_ending(engine: Engine, random: Random) -> Board | None:
    board = Board("gorogoro")
    for _ in range(OPENING_PLIES):
        board.push(random.choice(list(board.legal_moves)))
    while len(board.move_stack) < LAST_PLY and not board.outcome():
        line = engine.analyse(board, PLAYING)[0]
        if line.score.centipawns is None or abs(line.score.centipawns) > HOPELESS:
            break
        if have_entered(board) and abs(line.score.centipawns) <= LEVEL:
            return board if is_within(engine, board, JUDGING, LEVEL) else None
        board.push(line.pv[0])
    return None


@click.command()
@click.option("--count", default=150, show_default=True)
def main(count: int) -> None:
    engine, random = Engine("gorogoro"), Random(1)
    found = set[str]()
    while len(found) < count:
        if (board := level_ending(engine, random)) and board.sfen() not in found:
            found.add(board.sfen())
            click.echo(board.sfen())


if __name__ == "__main__":
    main()

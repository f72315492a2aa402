"""Make the test suites that `yokai suite` ships. Every answer is proved, and none is a search's."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import click

from notation import Board, Game, Move, write_games
from usi_engine import Engine, Limit
from usi_engine.perfect import Table

MATE_PLIES = (9, 11, 13, 15, 17, 19)
# The shortest win of each group, in plies; None stands for the only move that draws.
WIN_PLIES = (11, 21, 31, 51, None)
_RANDOM_PLIES = 8
_CLEARLY_AHEAD = 400
_FEWEST_CHOICES = 5


@click.group()
def main() -> None:
    """Write a suite as EPD, with COUNT positions in each of its groups."""


@main.command()
@click.argument("out")
@click.option("--count", default=10, show_default=True)
@click.option("--seed", default=1, show_default=True)
def mates(out: str, count: int, seed: int) -> None:
    """5x6 mates by checks, from games between weak searches: at most one from each game."""
    engine, chance = Engine("gorogoro"), Random(seed)
    left, found = Counter(dict.fromkeys(MATE_PLIES, count)), []
    while left.total():
        for board in _promising_positions(engine, chance):
            moves = engine.find_mate(board, Limit(time=0.03, mate=max(+left))).moves
            if left[len(moves)]:
                left[len(moves)] -= 1
                line = " ".join(move.uci() for move in moves)
                found.append((len(moves), board, {"dm": str((len(moves) + 1) // 2), "pv": line}))
                break
    _write(out, "mate", found)


@main.command("only-moves")
@click.argument("out")
@click.option("--count", default=20, show_default=True)
@click.option("--seed", default=1, show_default=True)
def only_moves(out: str, count: int, seed: int) -> None:
    """3x4 positions in which the table knows one move, and no other, that wins or that draws."""
    table, chance = Table.open(), Random(seed)
    left, found, seen = Counter(dict.fromkeys(WIN_PLIES, count)), [], set()
    while left.total():
        board = Board("dobutsu")
        for _ in range(chance.randrange(8, 60)):
            if calm := _calm_moves(table, board):
                board.push(chance.choice(calm))
        result, plies, moves = table.probe(board)
        keeping = [move for move, value in moves.items() if value.result == result]
        groups = [least for least in WIN_PLIES if least and plies and least <= plies]
        if result == "loss" or len(keeping) > 1 or (plies and not groups):
            continue
        group = max(groups, default=None)
        key = min(image.sfen().rpartition(" ")[0] for image in (board, board.mirror()))
        if left[group] and key not in seen and len(_calm_moves(table, board)) >= _FEWEST_CHOICES:
            left[group] -= 1
            seen.add(key)
            remark = f"wins in {plies} plies" if plies else "draws"
            found.append((plies or 1000, board, {"bm": keeping[0].uci(), "c0": remark}))
    _write(out, "only", found)


def _promising_positions(engine: Engine, chance: Random) -> Iterator[Board]:
    """Each comes without its history, as a suite has it."""
    board = Board(engine.variant)
    while not board.outcome():
        if len(board.move_stack) < _RANDOM_PLIES:
            board.push(chance.choice(board.legal_moves))
            continue
        best = engine.analyse(board, Limit(nodes=150))[0]
        if best.score.value() > _CLEARLY_AHEAD:
            yield board.copy(stack=False)
        board.push(best.pv[0])


def _calm_moves(table: Table, board: Board) -> list[Move]:
    """Those after which neither side wins within a few plies."""
    moves = table.probe(board).moves
    return [move for move, value in moves.items() if value.plies is None or value.plies > 6]


def _write(out: str, prefix: str, found: list[tuple[int, Board, dict[str, str]]]) -> None:
    games = (
        Game(board.variant, board.sfen(), headers={**operations, "id": f"{prefix}-{number:03}"})
        for number, (_, board, operations) in enumerate(sorted(found, key=lambda row: row[0]), 1)
    )
    write_games(out, games)


if __name__ == "__main__":
    main()

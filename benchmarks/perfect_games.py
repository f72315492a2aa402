"""Our engine plays second from the 3x4 start against varied opponents. It needs the table."""

import random
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import click

from notation import Board, Move
from usi_engine.perfect import Table
from yokai_tools.match import EngineClient, TimeControl, open_engine

Player = Callable[[Board], Move | None]


def table_player(table: Table, chance: random.Random, slips: float, board: Board) -> Move:
    return chance.choice(
        board.legal_moves if chance.random() < slips else table.probe(board).best_moves
    )


def engine_player(engine: EngineClient, chance: random.Random, board: Board) -> Move | None:
    """Its node count varies, so that its games do."""
    move: Move | None = engine.play(board, TimeControl(nodes=chance.randint(100, 10_000))).move
    return move


def play(opponent: Player, ours: EngineClient, limit: TimeControl) -> Board:
    board = Board("dobutsu")
    while not board.is_game_over():
        move = ours.play(board, limit).move if board.turn else opponent(board)
        # An engine that resigns is made to play on.
        board.push(move or board.legal_moves[0])
    return board


@click.command(help=__doc__)
@click.option("--opponent", "specs", multiple=True, help="One more engine, as for `yokai match`.")
@click.option("--fresh", is_flag=True, help="Our engine has no table, as on a fresh install.")
@click.option("--byoyomi", default=1000, show_default=True, help="Ours, in milliseconds.")
@click.option("--games", default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(specs: tuple[str, ...], fresh: bool, byoyomi: int, games: int, seed: int) -> None:
    table, chance = Table.open(), random.Random(seed)
    opponents: dict[str, Player] = {
        f"the table, with {slips:.0%} random moves": partial(table_player, table, chance, slips)
        for slips in (0, 0.05, 0.25, 1)
    }
    with ExitStack() as stack:
        ours = stack.enter_context(
            open_engine("option.Table_Path=no-such-table" if fresh else None, "dobutsu")
        )
        for spec in ("option.Use_Table=false", *specs):
            engine = stack.enter_context(open_engine(spec, "dobutsu"))
            opponents[spec] = partial(engine_player, engine, chance)
        names = [list(opponents)[game % len(opponents)] for game in range(games)]
        boards = [
            play(opponents[name], ours, TimeControl(byoyomi=byoyomi / 1000)) for name in names
        ]
    wins = Counter(
        name for name, board in zip(names, boards, strict=True) if board.result() == "0-1"
    )
    for name in opponents:
        click.echo(f"{wins[name]} of {names.count(name)} against {name}")
    distinct = len({tuple(board.move_stack) for board in boards})
    longest = max(len(board.move_stack) for board in boards)
    click.echo(
        f"Won {wins.total()} of {games}; {distinct} distinct; the longest took {longest} plies"
    )


if __name__ == "__main__":
    main()

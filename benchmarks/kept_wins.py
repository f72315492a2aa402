"""How often an engine keeps a long 3x4 win without the table. Needs `yokai solve` as the judge."""

import random
from collections.abc import Iterator

import click

from notation import Board
from usi_engine.perfect import Table
from yokai_tools.match import TimeControl, open_engine

SHORTEST_WIN = 31
GAME_PLIES = 100


def long_wins(table: Table, chance: random.Random) -> Iterator[str]:
    """Distinct positions won in `SHORTEST_WIN` plies or more, one from each game.

    The players choose a best move, but now and then any move that does not lose at once.
    """
    seen = set()
    while True:
        board, found = Board("dobutsu"), []
        slips = chance.uniform(0.1, 0.5)
        while len(board.move_stack) < GAME_PLIES and not board.is_game_over():
            probe = table.probe(board)
            position = board.sfen().rsplit(" ", 1)[0]
            if (
                probe.result == "win"
                and (probe.plies or 0) >= SHORTEST_WIN
                and position not in seen
            ):
                found.append(position)
            playable = [move for move, value in probe.moves.items() if value != ("loss", 2)]
            moves = playable if playable and chance.random() < slips else probe.best_moves
            board.push(chance.choice(sorted(moves, key=str)))
        if found:
            seen.add(position := chance.choice(found))
            yield f"{position} 1"


@click.command(help=__doc__)
@click.option("--engine", default="option.Use_Table=false", help="As for `yokai match`.")
@click.option("--positions", default=1000, show_default=True)
@click.option("--seconds", default=0.1, show_default=True, help="Time for each move.")
@click.option("--seed", default=1, show_default=True)
def main(engine: str, positions: int, seconds: float, seed: int) -> None:
    table, kept = Table.open(), 0
    sfens = long_wins(table, random.Random(seed))
    with open_engine(engine, "dobutsu") as player:
        for _ in range(positions):
            board = Board("dobutsu", next(sfens))
            move, probe = player.play(board, TimeControl(movetime=seconds)).move, table.probe(board)
            if move is not None and probe.moves[move].result == "win":
                kept += 1
            else:
                click.echo(f"{board.sfen()}: won in {probe.plies}, but {move} lets it go")
        click.echo(f"{player.name} kept {kept} of {positions} wins: {kept / positions:.1%}")


if __name__ == "__main__":
    main()

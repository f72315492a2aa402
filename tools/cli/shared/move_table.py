"""Games as a table with a row for each move."""

from collections.abc import Iterable, Iterator

from notation import Evaluation, Game

from ...spreadsheet import Cell, csv_lines

_COLUMNS = ("game", "ply", "position", "move", "score", "depth", "seconds", "result")


def move_table(games: Iterable[tuple[int, Game]]) -> Iterator[str]:
    """The lines of a CSV file, for the main lines of games that come with their numbers."""
    return csv_lines(_COLUMNS, (row for number, game in games for row in _rows(number, game)))


def _rows(number: int, game: Game) -> Iterator[tuple[Cell, ...]]:
    board = game.board()
    for ply, node in enumerate(game.mainline(), 1):
        assert node.move
        centipawns, mate, depth = node.evaluation or Evaluation()
        score = centipawns if mate is None else f"mate {mate}"
        yield number, ply, board.sfen(), node.move.usi(), score, depth, node.seconds, game.result
        board.push(node.move)

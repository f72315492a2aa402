"""A recorded game, reviewed by a command's analyst."""

from itertools import takewhile
from typing import NamedTuple

from notation import Board, Game, Move
from usi_engine import Limit

from .analyst import Progress
from .guest import AnyAnalyst
from .judgement import MoveReview
from .lines import AnyLine
from .review import review_backwards


class LimitedAnalyst(NamedTuple):
    """An analyst as the `Adviser` of a review."""

    analyst: AnyAnalyst
    limit: Limit

    def best_line(self, board: Board) -> AnyLine:
        return self.analyst.lines(board, self.limit)[0]

    def line_of(self, board: Board, move: Move, depth: int | None) -> AnyLine | None:
        return self.analyst.line_of(board, move, self.limit, depth)

    def is_exact(self, board: Board) -> bool:
        return self.analyst.is_exact(board)


def review_game(
    analyst: AnyAnalyst, game: Game, limit: Limit, progress: Progress
) -> list[MoveReview]:
    board, reviews = game.end().board(), []
    for review in review_backwards(LimitedAnalyst(analyst, limit), board, _imposed(game)):
        reviews.append(review)
        progress(len(reviews) / len(board.move_stack))
    return reviews[::-1]


def _imposed(game: Game) -> set[int]:
    """Moves marked `book`. Some runners show an opening only by timing every move after it."""
    nodes = list(game.mainline())
    marked = {index for index, node in enumerate(nodes) if node.is_book}
    opening = len(list(takewhile(lambda node: node.seconds is None, nodes)))
    timed = [node.seconds is not None for node in nodes[opening:]]
    return marked | set(range(opening if len(timed) > 1 and all(timed) else 0))

"""A recorded game, reviewed by a command's analyst."""

from typing import NamedTuple

from notation import Board, Game, Move
from usi_engine import Limit

from .analyst import Analyst, Progress
from .guest import GuestAnalyst
from .judgement import MoveReview
from .lines import AnyLine
from .review import review_backwards


class LimitedAnalyst(NamedTuple):
    """An analyst as the `Adviser` of a review."""

    analyst: Analyst | GuestAnalyst
    limit: Limit

    def best_line(self, board: Board) -> AnyLine:
        return self.analyst.lines(board, self.limit)[0]

    def line_of(self, board: Board, move: Move, depth: int | None) -> AnyLine | None:
        return self.analyst.line_of(board, move, self.limit, depth)

    def is_exact(self, board: Board) -> bool:
        return self.analyst.is_exact(board)


def review_game(
    analyst: Analyst | GuestAnalyst, game: Game, limit: Limit, progress: Progress
) -> list[MoveReview]:
    board, reviews = game.end().board(), []
    for review in review_backwards(LimitedAnalyst(analyst, limit), board):
        reviews.append(review)
        progress(len(reviews) / len(board.move_stack))
    return reviews[::-1]

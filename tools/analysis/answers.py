"""What `yokai analyse` finds for one game or position, and each form that it gives that in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from notation import Board, Game, Node
from usi_engine import Limit

from ..viewer import Fault
from . import annotation, data, problems, wording
from .analyst import Analyst, Progress
from .games import review_game
from .guest import AnyAnalyst
from .judgement import MoveReview, summarise
from .lines import AnyLine
from .sentences import sentence


class Lines(NamedTuple):
    game: Game
    board: Board
    lines: Sequence[AnyLine]
    exact: bool

    @classmethod
    def find(
        cls,
        analyst: AnyAnalyst,
        game: Game,
        board: Board,
        limit: Limit,
        count: int,
        progress: Progress,
    ) -> Self:
        lines = analyst.lines(board, limit, count, progress=progress)
        return cls(game, board, lines, analyst.is_exact(board))

    def text(self, notation: str) -> Iterator[str]:
        return wording.position_text(self.board, self.lines, self.exact, notation)

    def json(self) -> str:
        return data.position_json(self.game, self.board, self.lines, self.exact)

    def annotate(self, *, in_place: bool) -> dict[Node, Fault]:
        """A game that was decided without a move is no position to play on from."""
        if self.game.result == "*":
            annotation.add_lines(self.game, self.lines)
        return {}


class Mate(NamedTuple):
    game: Game
    board: Board
    answer: problems.Answer

    @classmethod
    def find(
        cls,
        analyst: AnyAnalyst,
        game: Game,
        board: Board,
        limit: Limit,
        every: bool,
        progress: Progress,
    ) -> Self:
        assert isinstance(analyst, Analyst)
        return cls(game, board, problems.solve(analyst, board, limit, progress, every=every))

    def text(self, notation: str) -> Iterator[str]:
        return wording.mate_text(self.board, self.answer, notation)

    def json(self) -> str:
        return data.mate_json(self.game, self.board, self.answer)

    def annotate(self, *, in_place: bool) -> dict[Node, Fault]:
        return {}


class Review(NamedTuple):
    game: Game
    reviews: Sequence[MoveReview]
    board: None = None
    """There is no one position to draw."""

    @classmethod
    def find(cls, analyst: AnyAnalyst, game: Game, limit: Limit, progress: Progress) -> Self:
        return cls(game, review_game(analyst, game, limit, progress))

    def text(self, notation: str) -> Iterator[str]:
        return wording.review_text(self.game, self.reviews, notation)

    def json(self) -> str:
        return data.review_json(self.game, self.reviews)

    def annotate(self, *, in_place: bool) -> dict[Node, Fault]:
        """Writes the review into the game, and gives what its page needs besides."""
        annotation.annotate(self.game, self.reviews, in_place=in_place)
        turning_points = [summary.turning_point for summary in summarise(self.reviews)]
        return {
            node: Fault(
                review.judgement.nag,
                review.best.pv[0],
                sentence(review.reason),
                () if review.reason.is_missed else review.reason.line[1:],
                review in turning_points,
            )
            for node, review in zip(self.game.mainline(), self.reviews, strict=True)
            if review.judgement and review.reason
        }


Answer = Lines | Mate | Review

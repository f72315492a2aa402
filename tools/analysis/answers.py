"""What `yokai analyse` finds for one game or position, and each form that it gives that in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from notation import Board, Game, Node

from ..viewer import Fault
from . import annotation, data, problems, wording
from .judgement import MoveReview, summarise
from .lines import AnyLine
from .sentences import sentence


class Lines(NamedTuple):
    game: Game
    board: Board
    lines: Sequence[AnyLine]
    exact: bool

    def text(self, notation: str) -> Iterator[str]:
        return wording.position_text(self.board, self.lines, self.exact, notation)

    def json(self) -> str:
        return data.position_json(self.game, self.board, self.lines, self.exact)

    def annotate(self, *, in_place: bool) -> dict[Node, Fault]:
        """A game that ended without a move, or is yet to be played, must not gain moves."""
        game = self.game
        is_pairing = "White" in game.headers and self.board.sfen() == game.variant.start_sfen
        if game.result == "*" and "Termination" not in game.headers and not is_pairing:
            annotation.add_lines(game, self.lines)
        return {}


class Mate(NamedTuple):
    game: Game
    board: Board
    answer: problems.Answer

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

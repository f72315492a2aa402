"""Each move of a game beside the best one, and a name for the difference."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from notation import Board, Evaluation, Game, Move, Side, format_move
from usi_engine import Limit, Line, Score

from .analyst import Analyst, Progress


class Judgement(NamedTuple):
    name: str
    loss: float
    """The least part of a point that the move throws away."""
    mark: str
    nag: int


JUDGEMENTS = (
    Judgement("blunder", 0.2, "??", 4),
    Judgement("mistake", 0.1, "?", 2),
    Judgement("inaccuracy", 0.05, "?!", 6),
)
# PGN's annotations that pass judgement on a move, from ! to ?!.
_MOVE_NAGS = range(1, 7)
_VARIATION_PLIES = 8


class MoveReview(NamedTuple):
    """Both lines start from `board`, and are scored for its side to move."""

    board: Board
    played: Line
    best: Line
    exact: bool

    @property
    def move(self) -> Move:
        return self.played.pv[0]

    @property
    def side(self) -> Side:
        return self.board.turn

    @property
    def loss(self) -> float:
        return expected_result(self.best.score) - expected_result(self.played.score)

    @property
    def judgement(self) -> Judgement | None:
        return next((kind for kind in JUDGEMENTS if self.loss >= kind.loss), None)


def expected_result(score: Score) -> float:
    if score.centipawns is None:
        return float((score.mate or 0) > 0)
    return 1 / (1 + 10 ** (-score.centipawns / 400))


def review_game(analyst: Analyst, game: Game, limit: Limit, progress: Progress) -> list[MoveReview]:
    """Works from the last move back, so that each search knows what came of the game."""
    board = game.end().board()
    total = len(board.move_stack)
    reviews = []
    while board.move_stack:
        move = board.pop()
        best = played = analyst.lines(board, limit)[0]
        if best.pv[0] != move:
            # Scores compare best at one depth.
            played = analyst.lines(board, replace(limit, depth=best.depth or 1), only=move)[0]
            best = played if played.score >= best.score else best
        reviews.append(MoveReview(board.copy(stack=False), played, best, analyst.is_exact(board)))
        progress(len(reviews) / total)
    return reviews[::-1]


def annotate(game: Game, reviews: Sequence[MoveReview]) -> None:
    """Scores are replaced; the record's own comments, marks and side lines stay."""
    for node, review in zip(game.mainline(), reviews, strict=True):
        score = review.played.score
        node.evaluation = Evaluation(score.centipawns, score.mate, review.played.depth)
        if not (judgement := review.judgement):
            continue
        if not any(nag in _MOVE_NAGS for nag in node.nags):
            node.nags = (judgement.nag, *node.nags)
        better = review.best.pv[:_VARIATION_PLIES]
        name = format_move(review.board, better[0], "english")
        remark = f"{judgement.name.capitalize()}. Best: {name}."
        if remark not in node.comment:
            node.comment = f"{node.comment}\n{remark}".lstrip("\n")
        assert node.parent
        if all(other.move != better[0] for other in node.parent.variations):
            node.parent.add_line(better)

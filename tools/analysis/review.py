"""Each move of a game beside the best one, and a name for the difference."""

from collections.abc import Sequence
from typing import NamedTuple

from notation import Board, Game, Move, Score, Side
from usi_engine import Limit

from ..engines import Line
from .analyst import Analyst, AnyLine, Progress
from .guest import GuestAnalyst


class Judgement(NamedTuple):
    name: str
    plural: str
    loss: float
    """The least part of a point that the move throws away."""
    mark: str
    nag: int


JUDGEMENTS = _BLUNDER, _MISTAKE, _INACCURACY = (
    Judgement("blunder", "blunders", 0.2, "??", 4),
    Judgement("mistake", "mistakes", 0.1, "?", 2),
    Judgement("inaccuracy", "inaccuracies", 0.05, "?!", 6),
)
# A mate that a player can be expected to see: three moves of the winner's.
_SHORT_MATE_PLIES = 6


class MoveReview(NamedTuple):
    """Both lines start from `board`, and are scored for its side to move."""

    board: Board
    played: AnyLine
    best: AnyLine
    exact: bool

    @property
    def move(self) -> Move:
        return self.played.pv[0]

    @property
    def ply(self) -> int:
        return self.board.ply() + 1

    @property
    def side(self) -> Side:
        return self.board.turn

    @property
    def loss(self) -> float:
        return expected_result(self.best.score) - expected_result(self.played.score)

    @property
    def missed_mate(self) -> bool:
        """A slower way counts only beside a short mate, as does any of the table's wins."""
        best, played = self.best.score, self.played.score
        if not _wins(best) or played >= best:
            return False
        return _is_short(best) or not (self.exact or _wins(played))

    @property
    def allowed_mate(self) -> bool:
        best, played = self.best.score, self.played.score
        if not _loses(played) or played >= best or (_loses(best) and _is_short(best)):
            return False
        return _is_short(played) or not (self.exact or _loses(best))

    @property
    def judgement(self) -> Judgement | None:
        """A mate that is missed or allowed is a fault, however little the score moves."""
        loss = self.loss
        for fault, line in ((self.missed_mate, self.best), (self.allowed_mate, self.played)):
            if fault:
                grave = self.loss > 0 and _is_short(line.score)
                loss = max(loss, (_MISTAKE if grave else _INACCURACY).loss)
        return next((kind for kind in JUDGEMENTS if loss >= kind.loss), None)


class Summary(NamedTuple):
    """How one side played."""

    side: Side
    faults: list[MoveReview]

    def count_of(self, judgement: Judgement) -> int:
        return sum(fault.judgement is judgement for fault in self.faults)

    @property
    def turning_point(self) -> MoveReview | None:
        """The fault that cost most; of equal ones the last, which was never made good."""
        return max(reversed(self.faults), key=lambda fault: fault.loss, default=None)


def summarise(reviews: Sequence[MoveReview]) -> list[Summary]:
    faults = [review for review in reviews if review.judgement]
    return [Summary(side, [fault for fault in faults if fault.side is side]) for side in Side]


def expected_result(score: Score) -> float:
    if score.centipawns is None:
        return float(_wins(score))
    # Some engines give huge numbers for a won game, which would overflow.
    return 1 / (1 + 10 ** (-max(score.centipawns, -100_000) / 400))


def review_game(
    analyst: Analyst | GuestAnalyst, game: Game, limit: Limit, progress: Progress
) -> list[MoveReview]:
    """Works from the last move back, so that each search knows what came of the game."""
    board = game.end().board()
    total = len(board.move_stack)
    reviews = []
    reply = _final_line(board)
    while board.move_stack:
        move = board.pop()
        best = analyst.lines(board, limit)[0]
        played = best if best.pv[0] == move else analyst.line_of(board, move, limit, best.depth)
        if played is None and reply is None:
            board.push(move)
            reply = analyst.lines(board, limit)[0]
            board.pop()
        # The search that followed looked a ply further, and may have seen a mate.
        if reply and (not played or (played.score.mate is None and reply.score.mate is not None)):
            played = _line_before(move, reply)
        assert played
        if best.pv[0] == move or played.score >= best.score:
            best = played
        reviews.append(MoveReview(board.copy(stack=False), played, best, analyst.is_exact(board)))
        progress(len(reviews) / total)
        reply = best
    return reviews[::-1]


def _final_line(board: Board) -> AnyLine | None:
    """The empty line of a finished game. A mate of 1 stands for a win that needs no move."""
    if (outcome := board.outcome()) is None:
        return None
    score = Score(0) if outcome.winner is None else Score(mate=int(outcome.winner is board.turn))
    return Line(score, 0, 0)


def _line_before(move: Move, reply: AnyLine) -> Line:
    centipawns, mate = reply.score
    if mate is None:
        score = Score(-(centipawns or 0))
    else:
        score = Score(mate=-mate - 1 if mate > 0 else 1 - mate)
    depth = None if reply.depth is None else reply.depth + 1
    return Line(score, depth, reply.nodes, (move, *reply.pv))


def _wins(score: Score) -> bool:
    return score.mate is not None and score.mate > 0


def _loses(score: Score) -> bool:
    return score.mate is not None and score.mate <= 0


def _is_short(score: Score) -> bool:
    return abs(score.mate or 0) <= _SHORT_MATE_PLIES

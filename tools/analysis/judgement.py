"""A move beside the best one, a name for the difference, and a game's turning point."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from notation import Board, Move, Side
from notation.board import board_after

from .lines import AnyLine, expected_result, is_short_mate, loses, plies_left, wins
from .reasons import Reason, find_reason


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
# Where the table says that the result stands, a fault is measured in plies: so many of them,
# which are also such a share of the longer line. A loser's slip needs no share, or a long defence
# could be given up a little at a time with no fault.
_SLIP_PLIES, _SLIP_SHARE = 4, 0.2
_COLLAPSE_PLIES, _COLLAPSE_SHARE = 10, 0.5


class MoveReview(NamedTuple):
    """Both lines start from `board`, and are scored for its side to move."""

    board: Board
    played: AnyLine
    best: AnyLine
    exact: bool = False
    imposed: bool = False
    """The move came from an opening book, so there is no other to compare it with."""
    reason: Reason | None = None
    """Every fault has one."""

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
    def plies_lost(self) -> int:
        """How much sooner a lost game ends for this move, or how much later a won one."""
        if self.loss or self.played.score.mate is None or self.best.score.mate is None:
            return 0
        return abs(plies_left(self.best.score) - plies_left(self.played.score))

    @property
    def missed_mate(self) -> bool:
        best, played = self.best.score, self.played.score
        return wins(best) and played < best and (is_short_mate(best) or self._long_mate_counts)

    @property
    def allowed_mate(self) -> bool:
        best, played = self.best.score, self.played.score
        if not loses(played) or played >= best or (loses(best) and is_short_mate(best)):
            return False
        return is_short_mate(played) or self._long_mate_counts

    @property
    def _long_mate_counts(self) -> bool:
        """In a decided game, a longer search may well find a mate in the other line too."""
        return not self.exact and self.loss >= _INACCURACY.loss

    @property
    def judgement(self) -> Judgement | None:
        if self.allowed_mate and self._exposes_koropokkuru():
            return _BLUNDER
        by_loss = next((kind for kind in JUDGEMENTS if self.loss >= kind.loss), None)
        by_mate = _INACCURACY if self.missed_mate or self.allowed_mate else None
        return by_loss or self._judgement_by_length() or by_mate

    def _judgement_by_length(self) -> Judgement | None:
        """People make mistakes, so the longer a lost game lasts, the better the chances."""
        if not (self.exact and self.plies_lost):
            return None
        plies, is_lost = self.plies_lost, loses(self.best.score)
        share = plies / max(plies_left(self.best.score), plies_left(self.played.score))
        if is_lost and plies >= _COLLAPSE_PLIES and share >= _COLLAPSE_SHARE:
            return _MISTAKE
        return _INACCURACY if plies >= _SLIP_PLIES and (is_lost or share >= _SLIP_SHARE) else None

    def _exposes_koropokkuru(self) -> bool:
        board = board_after(self.board, self.move)
        return any(move.to_square == board.king(self.side) for move in board.legal_moves)


def judge_move(
    board: Board, played: AnyLine, best: AnyLine, *, exact: bool = False, imposed: bool = False
) -> MoveReview:
    """`board` stands before the move, with the game's history. `exact` is for the 3x4 table."""
    if imposed or best.pv[0] == played.pv[0] or played.score >= best.score:
        best = played
    review = MoveReview(board.copy(stack=False), played, best, exact, imposed)
    return review._replace(reason=find_reason(board, played, best)) if review.judgement else review


class Summary(NamedTuple):
    """How one side played."""

    side: Side
    faults: list[MoveReview]
    turning_point: MoveReview | None

    def count_of(self, judgement: Judgement) -> int:
        return sum(fault.judgement is judgement for fault in self.faults)


def summarise(reviews: Sequence[MoveReview]) -> list[Summary]:
    summaries = []
    for side in Side:
        faults = [review for review in reviews if review.judgement and review.side is side]
        turn = turning_point(reviews, side.opponent) if faults else None
        summaries.append(Summary(side, faults, turn))
    return summaries


def turning_point(reviews: Iterable[MoveReview], winner: Side | None = None) -> MoveReview | None:
    """The fault that cost most, less what the reply handed back; the loser's if it made any.

    Of equal ones it is the last, which was never made good.
    """
    faults = {review.ply: review for review in reviews if review.judgement}

    def cost(fault: MoveReview) -> tuple[bool, float, float, int, int]:
        reply = faults.get(fault.ply + 1)
        lasting = max(0, fault.loss - reply.loss) if reply else fault.loss
        return fault.side is not winner, lasting, fault.loss, fault.plies_lost, fault.ply

    return max(faults.values(), key=cost, default=None)

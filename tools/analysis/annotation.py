"""A review's marks, remarks and side lines in a record, written so that they can be taken out.

A remark says what came with it: its mark, unless `as marked`, and its line, unless `as given`.
"""

import re
from collections.abc import Sequence

from notation import Board, Evaluation, Game, Move, Node, Score, format_move

from .judgement import JUDGEMENTS, MoveReview

# PGN's annotations that pass judgement on a move, from ! to ?!.
_MOVE_NAGS = range(1, 7)
_VARIATION_PLIES = 8
_NAGS = {kind.name.capitalize(): kind.nag for kind in JUDGEMENTS}
# Other programs wrap comments anew, so any blank may have become a line break.
_REMARK = re.compile(
    rf"\s?(?P<judgement>{'|'.join(_NAGS)})(?P<marked>, as marked)?\. "
    r"(?:(?:Misses|Allows) a mate\. )*"
    r"Best: (?P<best>[^.]{1,200}?)(?P<given>, as given)?\.".replace(" ", r"\s+")
)


def annotate(game: Game, reviews: Sequence[MoveReview]) -> None:
    """Scores and an earlier review are replaced; all the record's own notes stay."""
    for node, review in zip(game.mainline(), reviews, strict=True):
        _remove_review(node, review.board)
        node.evaluation = Evaluation(*review.played.score, review.played.depth)
        if review.judgement:
            _add_review(node, review)


def _add_review(node: Node, review: MoveReview) -> None:
    assert node.parent and review.judgement
    better = review.best.pv[:_VARIATION_PLIES]
    marked = any(nag in _MOVE_NAGS for nag in node.nags)
    given = any(other.move == better[0] for other in node.parent.variations)
    if not marked:
        node.nags = (review.judgement.nag, *node.nags)
    if not given:
        score = _score_for_last_move(review.best.score, len(better))
        node.parent.add_line(better).evaluation = Evaluation(*score, review.best.depth)
        # Viewers take the first side line for the better move.
        node.parent.variations.insert(1, node.parent.variations.pop())
    remark = (
        f"{review.judgement.name.capitalize()}{', as marked' * marked}. "
        f"{'Misses a mate. ' * review.missed_mate}{'Allows a mate. ' * review.allowed_mate}"
        f"Best: {_name(review.board, better[0])}{', as given' * given}."
    )
    node.comment = f"{node.comment}\n{remark}".lstrip("\n")


def _remove_review(node: Node, board: Board) -> None:
    def remove(remark: re.Match[str]) -> str:
        assert node.parent
        name = " ".join(remark["best"].split())
        move = next((move for move in board.legal_moves if _name(board, move) == name), None)
        if move is None:
            return remark[0]  # Somebody's own words, that only look like ours.
        if not remark["marked"]:
            node.nags = tuple(nag for nag in node.nags if nag != _NAGS[remark["judgement"]])
        if not remark["given"]:
            node.parent.variations[1:] = [
                other
                for other in node.parent.variations[1:]
                if other.move != move or _was_edited(other)
            ]
        return ""

    if (rest := _REMARK.sub(remove, node.comment)) != node.comment:
        node.comment = rest.strip()


def _was_edited(start: Node) -> bool:
    """Whether a side line of ours has gained a note, a branch, or moves past its score."""
    nodes = [start, *start.mainline()]
    return len(nodes) > _VARIATION_PLIES or any(
        node.comment
        or node.starting_comment
        or node.nags
        or len(node.variations) > (0 if node.evaluation else 1)
        for node in nodes
    )


def _score_for_last_move(score: Score, plies: int) -> Score:
    sign = 1 if plies % 2 else -1
    if score.mate is None:
        return Score(sign * (score.centipawns or 0))
    left = max(abs(score.mate) - plies + 1, 1)
    return Score(mate=sign * (left if score.mate > 0 else -left))


def _name(board: Board, move: Move) -> str:
    return format_move(board, move, "english")

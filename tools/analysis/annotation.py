"""A review's marks, remarks and side lines in a record, written so that they can be taken out.

A remark says what came with it: its mark, unless `as marked`, and its line, unless `as given`.
"""

import re
from collections.abc import Sequence

from notation import Board, Evaluation, Game, Move, Node, Score, format_move

from .judgement import JUDGEMENTS, MoveReview
from .lines import AnyLine
from .rewriting import keep_scores, sign_scores
from .sentences import SUBJECTS, sentence

_VARIATION_PLIES = 8
_NAGS = {kind.name.capitalize(): kind.nag for kind in JUDGEMENTS}
# Other programs wrap comments anew, so any blank may have become a line break.
_REMARK = re.compile(
    rf"\s?(?P<judgement>{'|'.join(_NAGS)})(?P<marked>, as marked)?\. "
    rf"(?:(?:Misses|Allows) a mate\. |{SUBJECTS[0]} [^.]{{1,300}}\. )*"
    r"Best: (?P<best>[^.]{1,200}?)(?P<given>, as given)?\.".replace(" ", r"\s+")
)


def annotate(game: Game, reviews: Sequence[MoveReview], *, in_place: bool = False) -> None:
    """An earlier review is replaced, and all the record's own notes stay.

    Its scores are replaced too, but `in_place` keeps them as comments. An opening's moves get none.
    """
    pairs = list(zip(game.mainline(), reviews, strict=True))
    for node, review in pairs:
        _remove_review(node, review.board)
    chosen = [(node, review) for node, review in pairs if not review.imposed]
    if in_place:
        keep_scores(game, [node for node, _ in chosen])
    for node, review in chosen:
        node.evaluation = _evaluation(review.played)
        if review.judgement:
            _add_review(node, review)
    sign_scores(game)


def add_lines(game: Game, lines: Sequence[AnyLine]) -> None:
    """A position's lines become its moves, the best first, each with a score on its first move."""
    for line in lines:
        game.add_line(line.pv)
        game.variations[-1].evaluation = _evaluation(line)


def _evaluation(line: AnyLine) -> Evaluation:
    return Evaluation.from_score(line.score, line.depth)


def _add_review(node: Node, review: MoveReview) -> None:
    assert node.parent and review.judgement and review.reason
    shown = review.reason.line if review.reason.is_missed else ()
    better = max(review.best.pv[:_VARIATION_PLIES], shown, key=len)
    marked = review.judgement.nag in node.nags
    given = any(other.move == better[0] for other in node.parent.variations)
    if not marked:
        node.nags = (review.judgement.nag, *node.nags)
    if not given:
        score = _score_for_last_move(review.best.score, len(better))
        node.parent.add_line(better).evaluation = Evaluation.from_score(score, review.best.depth)
        # Readers take the first side line for the better move.
        node.parent.variations.insert(1, node.parent.variations.pop())
    remark = (
        f"{review.judgement.name.capitalize()}{', as marked' * marked}. "
        f"{sentence(review.reason)} "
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

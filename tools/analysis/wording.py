"""Analysis as text for people. Each function gives the lines to print."""

from collections import Counter
from collections.abc import Iterator, Sequence

from notation import Board, Game, Move, Side, format_move
from usi_engine import Line, Score
from usi_engine.mate import MateResult

from .review import JUDGEMENTS, MoveReview

_SHOWN_PLIES = 12
_SHOWN_BETTER_PLIES = 4


def score_text(score: Score, exact: bool) -> str:
    if score.centipawns is None:
        plies = score.mate or 0
        return f"{'wins' if plies > 0 else 'loses'} in {abs(plies)}"
    return "draw" if exact else f"{score.centipawns / 100:+.2f}"


def moves_text(board: Board, moves: Sequence[Move], notation: str, most: int | None = None) -> str:
    board, words = board.copy(stack=False), []
    for move in moves[:most]:
        words.append(format_move(board, move, notation))
        board.push(move)
    separator = "; " if any(" " in word for word in words) else " "
    return separator.join(words) + (" ..." if len(words) < len(moves) else "")


def position_text(board: Board, lines: Sequence[Line], exact: bool, notation: str) -> Iterator[str]:
    if not lines:
        return
    source = "exact" if exact else f"depth {lines[0].depth}, {lines[0].nodes:,} nodes"
    yield f"Best for the {board.turn.label} ({source}):"
    for number, line in enumerate(lines, 1):
        moves = moves_text(board, line.pv, notation, _SHOWN_PLIES)
        yield f"{number:3}. {score_text(line.score, exact):>12}  {moves}"


def mate_text(board: Board, result: MateResult, notation: str) -> Iterator[str]:
    if result.status == "mate":
        yield f"Mate in {len(result.moves)}: {moves_text(board, result.moves, notation)}"
    elif result.status == "nomate":
        yield "There is no mate by checks alone."
    else:
        yield "No mate was found in the time, and none was ruled out. Try a longer --time."


def review_text(game: Game, reviews: Sequence[MoveReview], notation: str) -> Iterator[str]:
    first, second = (game.headers.get(name, "?") for name in ("White", "Black"))
    players = "" if first == second == "?" else f"{first} - {second}, "
    source = ", exact" if all(review.exact for review in reviews) else ""
    yield f"{players}{game.variant}, {game.result}. Scores are for the player who moves{source}."
    moves = [
        format_move(review.board, review.move, notation)
        + (review.judgement.mark if review.judgement else "")
        for review in reviews
    ]
    width = max(map(len, moves))
    for review, move in zip(reviews, moves, strict=True):
        score = score_text(review.played.score, review.exact)
        row = f"{review.board.ply() + 1:4}. {move:<{width}} {score:>12}"
        if review.judgement:
            better = moves_text(review.board, review.best.pv, notation, _SHOWN_BETTER_PLIES)
            best = score_text(review.best.score, review.exact)
            row += f"  {review.judgement.name}; best was {better} ({best})"
        yield row
    for side in Side:
        counts = Counter(review.judgement for review in reviews if review.side is side)
        tally = ", ".join(_count(counts[kind], kind.name) for kind in JUDGEMENTS)
        yield f"{side.label.capitalize()}: {tally}"


def _count(number: int, name: str) -> str:
    plural = name[:-1] + "ies" if name.endswith("y") else name + "s"
    return f"{number} {name if number == 1 else plural}"

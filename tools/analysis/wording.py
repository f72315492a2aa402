"""Analysis as text for people. Each function gives the lines to print."""

from collections.abc import Iterator, Sequence

from notation import Board, Game, Move, Score, format_move
from notation.spelling import play_and_format

from .judgement import JUDGEMENTS, MoveReview, Summary, summarise
from .lines import AnyLine
from .problems import Answer
from .sentences import sentence
from .twins import mirror_twins

_SHOWN_PLIES = 12
_SHOWN_BETTER_PLIES = 4


def score_text(score: Score, exact: bool) -> str:
    if score.centipawns is None:
        plies = score.mate or 0
        return f"{'wins' if plies > 0 else 'loses'} in {abs(plies)}"
    return "draw" if exact else f"{score.centipawns / 100:+.2f}"


def moves_text(board: Board, moves: Sequence[Move], notation: str, most: int | None = None) -> str:
    words = list(play_and_format(board.copy(stack=False), moves[:most], notation))
    separator = "; " if any(" " in word for word in words) else " "
    return separator.join(words) + (" ..." if len(words) < len(moves) else "")


def position_text(
    board: Board, lines: Sequence[AnyLine], exact: bool, notation: str
) -> Iterator[str]:
    if not lines:
        return
    depth, nodes = lines[0].depth, lines[0].nodes
    effort = [f"depth {depth}"] * (depth is not None) + [f"{nodes or 0:,} nodes"] * bool(nodes)
    source = "exact" if exact else ", ".join(effort)
    yield f"Best for the {board.turn.label}{f' ({source})' * bool(source)}:"
    twins = mirror_twins(board)
    for number, line in enumerate(lines, 1):
        moves = moves_text(board, line.pv, notation, _SHOWN_PLIES)
        if twin := twins.get(line.pv[0]):
            moves += f"  (mirror twin: {format_move(board, twin, notation)})"
        yield f"{number:3}. {score_text(line.score, exact):>12}  {moves}"


def mate_text(board: Board, answer: Answer, notation: str) -> Iterator[str]:
    status, moves = answer.result
    defending = answer.attacker is not board.turn
    if status == "nomate":
        yield "There is no mate by checks alone."
    elif status == "timeout":
        yield "No mate was found in the time, and none was ruled out. Try a longer --time."
    elif not moves:
        yield f"The {board.turn.label} is mated."
    else:
        start = ", with the defender to move" * defending
        yield f"Mate in {len(moves)}{start}: {moves_text(board, moves, notation)}"
    if not (answer.solutions and moves):
        return
    lines, undecided = answer.solutions
    if defending:
        yield "Every defence:"
    elif len(lines) == 1 and not undecided:
        yield "No other first move mates."
        return
    else:
        yield "First moves that mate:"
    for number, line in enumerate(lines, 1):
        yield f"{number:3}. mate in {len(line):<3} {moves_text(board, line, notation)}"
    if undecided:
        names = ", ".join(format_move(board, move, notation) for move in undecided)
        yield f"Not settled in the time: {names}. Try a longer --time."


def review_text(game: Game, reviews: Sequence[MoveReview], notation: str) -> Iterator[str]:
    first, second = (game.headers.get(name, "?") for name in ("White", "Black"))
    players = "" if first == second == "?" else f"{first} - {second}, "
    source = ", exact" if all(review.exact for review in reviews) else ""
    yield f"{players}{game.variant}, {game.result}. Scores are for the player who moves{source}."
    moves = [_marked_move(review, notation) for review in reviews]
    width = max(map(len, moves))
    for review, move in zip(reviews, moves, strict=True):
        score = score_text(review.played.score, review.exact)
        row = f"{review.ply:4}. {move:<{width}} {score:>12}"
        if review.judgement:
            better = _better_line(review, notation, _SHOWN_BETTER_PLIES)
            yield f"{row}  {_fault(review)}; best was {better}"
            yield f"      {reason_text(review, notation)}"
        else:
            yield row + "  book" * review.imposed
    for summary in summarise(reviews):
        yield from _summary_text(summary, notation)


def reason_text(fault: MoveReview, notation: str) -> str:
    """The sentence, in French if the moves are, and the line that shows it."""
    assert fault.reason
    words = sentence(fault.reason, "fr" if notation == "french" else "en")
    return f"{words} ({moves_text(fault.board, fault.reason.line, notation)})"


def _turning_point_text(turn: MoveReview, notation: str) -> str:
    score = score_text(turn.played.score, turn.exact)
    better = _better_line(turn, notation, _SHOWN_PLIES)
    return f"{turn.ply}. {_marked_move(turn, notation)} ({score}); better was {better}"


def _summary_text(summary: Summary, notation: str) -> Iterator[str]:
    counts = ((summary.count_of(kind), kind) for kind in JUDGEMENTS)
    tally = ", ".join(f"{n} {kind.name if n == 1 else kind.plural}" for n, kind in counts)
    yield f"{summary.side.label.capitalize()}: {tally}"
    if turn := summary.turning_point:
        faults = (f"{fault.ply}. {_marked_move(fault, notation)}" for fault in summary.faults)
        yield f"  Faults: {', '.join(faults)}"
        yield f"  Turning point: {_turning_point_text(turn, notation)}"


def _marked_move(review: MoveReview, notation: str) -> str:
    mark = review.judgement.mark if review.judgement else ""
    return format_move(review.board, review.move, notation) + mark


def _fault(review: MoveReview) -> str:
    assert review.judgement
    missed = ", missed a mate" * review.missed_mate
    return f"{review.judgement.name}{missed}{', allowed a mate' * review.allowed_mate}"


def _better_line(review: MoveReview, notation: str, most: int) -> str:
    score = score_text(review.best.score, review.exact)
    return f"{moves_text(review.board, review.best.pv, notation, most)} ({score})"

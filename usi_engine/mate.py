"""Mating problems: the shortest mate by checks alone, against the longest defence."""

from typing import Literal, NamedTuple

from notation import Board, Move

from .core.mate.solver import MAX_MATE_PLIES, NO_MATE, MateSolver
from .core.search.worker import Worker
from .search import Control
from .search.translation import translation_for

__all__ = ["MateResult", "find_mate"]


class MateResult(NamedTuple):
    """`nomate` is a proof that no series of checks mates; `timeout` leaves the question open."""

    status: Literal["mate", "nomate", "timeout"]
    moves: tuple[Move, ...] = ()


def find_mate(board: Board, control: Control, *, max_plies: int | None = None) -> MateResult:
    """Solve for the side to move, until `control` stops it or `max_plies` have been ruled out.

    A line that a try or a repetition would end is no mate; the board's history counts for that.
    Without the check rule, mate is a check that the koropokkuru cannot get out of, and the line
    stops short of its capture, unless it can be captured at once.
    """
    moves = board.legal_moves
    if not moves:
        return MateResult("nomate")
    for move in moves:
        victim = board.piece_at(move.to_square)
        if victim and victim.type == board.variant.koropokkuru:
            return MateResult("mate", (move,))

    translation = translation_for(board.variant)
    worker = Worker(translation.rules)
    translation.load(board, worker)
    solver = MateSolver(worker, control.stop_signal)
    longest = MAX_MATE_PLIES if max_plies is None else min(max_plies, MAX_MATE_PLIES)
    limit = 1
    while limit <= longest and (plies := solver.deepen(limit)) is not None:
        if plies == NO_MATE:
            return MateResult("nomate")
        if plies <= limit and (line := solver.line(plies)):
            return MateResult("mate", tuple(map(translation.decode, line)))
        if plies <= limit:
            break
        limit = plies
    return MateResult("timeout")

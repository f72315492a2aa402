"""A mating problem as a person sets it, with either side to move."""

from functools import partial
from typing import NamedTuple

from notation import Board, Side
from usi_engine import Control, Limit, mate
from usi_engine.mate import MateResult, Solutions

from .analyst import Analyst, Progress


class Answer(NamedTuple):
    result: MateResult
    attacker: Side
    solutions: Solutions | None = None
    """If they were asked for: every mating first move or, if the defender starts, every defence."""


def solve(
    analyst: Analyst, board: Board, limit: Limit, progress: Progress, *, every: bool
) -> Answer:
    return analyst.run(partial(_solve, every=every), board, limit, progress)


def _solve(board: Board, limit: Limit, *, control: Control, every: bool) -> Answer:
    """A side in check may be the attacker still; it is the defender if it has no mate itself."""
    if limit.time:
        control.set_deadlines(limit.time, limit.time)
    if not mate.is_defending(board):
        answer = _attack(board, control, every)
        if answer.result.status != "nomate" or not board.is_check():
            return answer
    defences = mate.find_defences(board, control)
    return Answer(mate.mate_of(defences), board.turn.opponent, defences if every else None)


def _attack(board: Board, control: Control, every: bool) -> Answer:
    result = mate.find_mate(board, control)
    if not every:
        return Answer(result, board.turn)
    if result.status != "mate":
        return Answer(result, board.turn, Solutions([], []))
    # The time may run out before the second search has found the first one's mate again.
    lines, undecided = mate.find_solutions(board, control)
    first = result.moves[0]
    others = [line for line in lines if line[0] != first]
    left = [move for move in undecided if move != first]
    return Answer(result, board.turn, Solutions([result.moves, *others], left))

"""Mating problems: the shortest mate by checks alone, against the longest defence."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from notation import Board, Move

from .core.mate.solver import MAX_MATE_PLIES, MateSolver
from .core.worker import Worker
from .search import Control
from .translation import translation_for

Status = Literal["mate", "nomate", "timeout"]

# Short mates are sought after every move before long ones after any, which may never be settled.
_ROUNDS = (3, 7, 11, 15, 23, 31, MAX_MATE_PLIES)
_COUNTLESS = 1 << 62


class MateResult(NamedTuple):
    """`nomate` is a proof that no series of checks mates; `timeout` leaves the question open."""

    status: Status
    moves: tuple[Move, ...] = ()


class Solutions(NamedTuple):
    """A line for each first move that leads to mate, and the moves for which time ran out."""

    lines: list[tuple[Move, ...]]
    undecided: list[Move]


class _Effort:
    """What one question may still take, over all the searches that it needs."""

    def __init__(self, control: Control, nodes: int | None = None) -> None:
        self.control = control
        self.nodes = min(nodes or _COUNTLESS, _COUNTLESS)

    def is_spent(self) -> bool:
        return not self.nodes or self.control.is_stopped()


def find_mate(
    board: Board, control: Control, *, max_plies: int | None = None, nodes: int | None = None
) -> MateResult:
    """Solve for the side to move, until `control` or `nodes` stop it or `max_plies` are ruled out.

    A line that a try or a repetition would end is no mate; the board's history counts for that.
    Without the check rule, mate is a check that the koropokkuru cannot get out of, and the line
    stops short of its capture, unless it can be captured at once.

    If only the side to move has a koropokkuru, it is the defender, and the line starts with its
    longest defence.
    """
    if not is_defending(board):
        return _attack(board, _Effort(control, nodes), max_plies)
    return mate_of(_defend(board, _Effort(control, nodes), max_plies))


def is_defending(board: Board) -> bool:
    return board.king(board.turn.opponent) is None and board.king(board.turn) is not None


def find_solutions(board: Board, control: Control, *, max_plies: int = MAX_MATE_PLIES) -> Solutions:
    """Every check by the side to move that forces mate, the quickest first."""
    if captures := [(move,) for move in _captures(board)]:
        return Solutions([*captures], [])
    board = board.copy()
    found = Solutions([], [move for move in board.legal_moves if board.gives_check(move)])
    for plies in _rounds(max_plies, _Effort(control)):
        for move in list(found.undecided):
            board.push(move)
            result = mate_of(find_defences(board, control, max_plies=plies - 1))
            board.pop()
            _note(found, move, result)
    found.lines.sort(key=len)
    return found


def find_defences(
    board: Board, control: Control, *, max_plies: int | None = None
) -> Solutions | None:
    """The mate after each move of the side to move, the longest first; None if one escapes."""
    return _defend(board, _Effort(control), max_plies)


def _defend(board: Board, effort: _Effort, max_plies: int | None) -> Solutions | None:
    if board.outcome():
        return Solutions([], []) if board.is_checkmate() else None
    board = board.copy()
    found = Solutions([], [move for move in board.legal_moves if not _loses_king(board, move)])
    if not (found.undecided or board.is_check()):
        return None
    longest = MAX_MATE_PLIES if max_plies is None else max_plies - 1
    for plies in _rounds(longest, effort):
        for move in list(found.undecided):
            board.push(move)
            result = MateResult("nomate") if board.outcome() else _attack(board, effort, plies)
            board.pop()
            if result.status == "nomate":
                return None
            _note(found, move, result)
    found.lines.sort(key=len, reverse=True)
    return found


def mate_of(defences: Solutions | None) -> MateResult:
    if defences is None or defences.undecided:
        return MateResult("timeout" if defences else "nomate")
    return MateResult("mate", defences.lines[0] if defences.lines else ())


def _rounds(longest: int, effort: _Effort) -> Iterator[int]:
    for plies in (*(plies for plies in _ROUNDS if plies < longest), longest):
        if not effort.is_spent():
            yield plies


def _note(found: Solutions, move: Move, result: MateResult) -> None:
    if result.status != "timeout":
        found.undecided.remove(move)
    if result.status == "mate":
        found.lines.append((move, *result.moves))


def _captures(board: Board) -> Sequence[Move]:
    """The moves that take the koropokkuru."""
    target = board.king(board.turn.opponent)
    return [move for move in board.legal_moves if move.to_square == target]


def _loses_king(board: Board, move: Move) -> bool:
    board.push(move)
    lost = bool(_captures(board))
    board.pop()
    return lost


def _attack(board: Board, effort: _Effort, max_plies: int | None) -> MateResult:
    if not board.legal_moves:
        return MateResult("nomate")
    if captures := _captures(board):
        return MateResult("mate", (captures[0],))

    translation = translation_for(board.variant)
    worker = Worker(translation.rules)
    translation.load(board, worker)
    solver = MateSolver(worker, effort.control.stop_signal)
    line = solver.solve(effort.nodes, MAX_MATE_PLIES if max_plies is None else max_plies)
    effort.nodes = max(effort.nodes - solver.nodes(), 0)
    if not line:
        return MateResult("timeout" if line is None else "nomate")
    return MateResult("mate", tuple(map(translation.decode, line)))

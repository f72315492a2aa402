"""Where lines come from: the book, the 3x4 table or strategy, or a search at some level."""

from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple

from notation import Board, IllegalMoveError, Move

from . import skill
from .limits import Limit
from .resources import Resources
from .search import MAX_DEPTH, Control, Line

OnLines = Callable[[list[Line]], None]

# Reductions can hide a quiet mate from a search of just its length.
MATE_DEPTH_FACTOR = 2
MATE_DEPTH_MARGIN = 10


class Request(NamedTuple):
    """What is asked. The times in `limit` have already been given to `control`."""

    board: Board
    limit: Limit
    multipv: int
    moves: list[Move] | None
    control: Control
    on_lines: OnLines | None
    hurried: bool
    """Whether there is time only for the move itself."""

    def report(self, lines: list[Line]) -> list[Line]:
        """Give the lines to `on_lines`, and return them."""
        if self.on_lines:
            self.on_lines(lines)
        return lines


def checked_moves(board: Board, root_moves: Iterable[Move] | None) -> list[Move] | None:
    if root_moves is None:
        return None
    moves = list(dict.fromkeys(root_moves))
    if not moves:
        raise ValueError("root_moves is empty")
    for move in moves:
        if not board.is_legal(move):
            raise IllegalMoveError(f"illegal move {move} in root_moves")
    return moves


def lines_to_play(
    resources: Resources, request: Request, level: int, random: Random, *, varied: bool
) -> list[Line]:
    """The lines, with the one to play first. At full strength only `varied` play is random."""
    board, limit, multipv, moves, *_ = request
    if level < skill.FULL_STRENGTH and not limit.mate:
        return _weakened(resources, request, skill.handicap(level, board.variant), random)
    book = None if moves or limit.is_counted() else resources.book()
    if book and (lines := book.choose(board, multipv, random if varied else None)):
        return request.report(lines)
    # For play alone: the strategy's scores would mislead a review, beside those of a search.
    perfect = resources.perfect()
    win = perfect and perfect.strategy_line(board, request.hurried)
    if win and (not moves or win.pv[0] in moves):
        return _headed_by(win, resources, request)
    if varied and len(board.move_stack) < skill.VARIED_PLIES:
        wider = request._replace(multipv=max(multipv, skill.CANDIDATES), on_lines=None)
        return skill.vary(best_lines(resources, wider), skill.VARIED_MARGIN, random)[:multipv]
    return best_lines(resources, request)


def best_lines(resources: Resources, request: Request) -> list[Line]:
    """Look the position up if it is solved, and search it otherwise."""
    board, limit, multipv, moves, control, on_lines, hurried = request
    perfect = resources.perfect()
    if perfect and (lines := perfect.table_lines(board, multipv, moves, control, hurried)):
        return request.report(lines)
    depth = limit.depth or MAX_DEPTH
    if limit.mate:
        depth = min(depth, MATE_DEPTH_FACTOR * limit.mate + MATE_DEPTH_MARGIN)
        on_lines = _stopping_at_mate(limit.mate, request)
    return resources.searcher.search(
        board,
        control,
        depth=depth,
        nodes=limit.nodes,
        multipv=multipv,
        root_moves=moves,
        on_lines=on_lines,
    )


def _headed_by(first: Line, resources: Resources, request: Request) -> list[Line]:
    """The line, and then those of a search if more are wanted."""
    board, _, multipv, moves, *_ = request

    def report(rest: list[Line]) -> None:
        request.report([first, *rest])

    others = [move for move in moves or board.legal_moves if move != first.pv[0]]
    if multipv == 1 or not others:
        return request.report([first])
    rest = request._replace(multipv=multipv - 1, moves=others, on_lines=report)
    return [first, *best_lines(resources, rest)]


def _weakened(
    resources: Resources, request: Request, handicap: skill.Handicap, random: Random
) -> list[Line]:
    board, limit, multipv, moves, control, *_ = request
    search = resources.searcher.search
    # Every level takes a win on the spot, or a beginner's game might never end.
    glance = search(board, Control(), depth=1, root_moves=moves)
    if not glance or glance[0].score.mate == 1:
        return glance
    lines = search(
        board,
        control,
        depth=limit.depth,
        nodes=min(limit.nodes or handicap.nodes, handicap.nodes),
        multipv=max(multipv, skill.CANDIDATES),
        root_moves=handicap.notice(moves or board.legal_moves, random),
    )
    return skill.vary(lines, handicap.margin, random)[:multipv]


def _stopping_at_mate(plies: int, request: Request) -> OnLines:
    def watch(lines: list[Line]) -> None:
        request.report(lines)
        if 0 < (lines[0].score.mate or 0) <= plies:
            request.control.stop()

    return watch

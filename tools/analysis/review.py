"""The searches that a review needs, by any engine that the caller has.

This module and those that it imports use no thread, file or process, so they run in a browser.
"""

from collections.abc import Container, Iterator
from typing import Protocol

from notation import Board, Move

from .judgement import MoveReview, judge_move
from .lines import AnyLine, final_line, line_before


class Adviser(Protocol):
    """An engine with its limit. It leaves each board as it found it."""

    def best_line(self, board: Board) -> AnyLine:
        """With at least one move. The position has a legal one."""

    def line_of(self, board: Board, move: Move, depth: int | None) -> AnyLine | None:
        """The line that starts with `move`, or None if the engine cannot be kept to one move."""

    def is_exact(self, board: Board) -> bool:
        """Whether the position's lines come from the 3x4 table."""


def review_backwards(
    adviser: Adviser, board: Board, imposed: Container[int] = ()
) -> Iterator[MoveReview]:
    """The board's moves from the last to the first, so that each search knows what came of it.

    Each takes a search or two. `imposed` holds the indexes of moves that were not chosen.
    """
    board = board.copy()
    reply: AnyLine | None = final_line(board)
    while board.move_stack:
        move = board.pop()
        best = adviser.best_line(board)
        played = best if best.pv[0] == move else adviser.line_of(board, move, best.depth)
        if played is None and reply is None:
            board.push(move)
            reply = adviser.best_line(board)
            board.pop()
        # The search that followed looked a ply further, and may have seen a mate.
        if reply and (not played or (played.score.mate is None and reply.score.mate is not None)):
            played = line_before(move, reply)
        assert played
        exact, is_imposed = adviser.is_exact(board), len(board.move_stack) in imposed
        review = judge_move(board, played, best, exact=exact, imposed=is_imposed)
        yield review
        reply = best if is_imposed else review.best

"""Each lesson of the Learn view is a position, with a test of the one move that it asks for."""

from collections.abc import Callable

from notation import Board, Move
from notation.board import board_after

from .messages import Message


def _wins_by(reason: str) -> Callable[[Board, Move], bool]:
    def wins(board: Board, move: Move) -> bool:
        return board_after(board, move).outcome() == (board.turn, reason)

    return wins


def _is_safe(board: Board, move: Move) -> bool:
    after = board_after(board, move)
    return all(reply.to_square != after.king(board.turn) for reply in after.legal_moves)


_LESSONS: dict[str, tuple[str, str, Callable[[Board, Move], bool]]] = {
    "step": ("yokai3x4", "1l1/3/3/ELG b - 1", Board.is_legal),
    "capture": ("yokai3x4", "l2/3/2c/1LG b - 1", Board.is_capture),
    "drop": ("yokai3x4", "l2/3/2G/1L1 b C 1", lambda _, move: move.drop is not None),
    "promotion": ("yokai3x4", "l2/2C/3/1L1 b - 1", lambda _, move: move.promotion),
    "win": ("yokai3x4", "g2/1l1/E2/2L b - 1", _wins_by("capture")),
    "safety": ("yokai3x4", "1l1/2e/1g1/1L1 b - 1", _is_safe),
    "try": ("yokai3x4", "l2/2L/c2/3 b - 1", _wins_by("try")),
    "checkmate": ("yokai5x6", "2k2/5/2P2/5/5/2K2 b G 1", _wins_by("checkmate")),
}


def lessons() -> list[Message]:
    made = []
    for name, (variant, sfen, solves) in _LESSONS.items():
        board = Board(variant, sfen)
        solutions = [move.usi() for move in board.legal_moves if solves(board, move)]
        made.append({"name": name, "variant": variant, "sfen": sfen, "solutions": solutions})
    return made

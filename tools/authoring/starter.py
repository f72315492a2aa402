"""A bot for Yōkaï no Mori. It wins at once if it can, and else takes what it can."""

import random

from notation import Board, Move


def choose(board: Board, seconds: float) -> Move:
    """Return one of board.legal_moves, within `seconds`."""
    moves = list(board.legal_moves)
    random.shuffle(moves)
    return max(moves, key=lambda move: value(board, move))


def value(board: Board, move: Move) -> int:
    """How good the move looks. Start here: can the opponent take the piece that moved?"""
    me = board.turn
    captures = board.is_capture(move)
    board.push(move)
    outcome = board.outcome()
    board.pop()
    if outcome and outcome.winner == me:
        return 100
    return 1 if captures else 0

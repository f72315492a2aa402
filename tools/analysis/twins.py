"""Moves that are each other's mirror images, and so equally good."""

from notation import Board, Move


def mirror_twins(board: Board) -> dict[Move, Move]:
    """Each move that has a twin, with that twin. Only a symmetric position has any."""
    if board.copy(stack=False).mirror().sfen() != board.sfen() or _has_repeated(board):
        return {}
    return {move: twin for move in board.legal_moves if (twin := move.mirror()) != move}


def distinct_moves(board: Board) -> list[Move] | None:
    """The legal moves with one of each two twins, or None if no move has a twin."""
    if not (twins := mirror_twins(board)):
        return None
    return [move for move in board.legal_moves if move.usi() >= twins.get(move, move).usi()]


def _has_repeated(board: Board) -> bool:
    """If so, a move may end the game by repetition where its mirror image does not."""
    board = board.copy()
    while board.move_stack and not board.is_repetition(2):
        board.pop()
    return bool(board.move_stack)

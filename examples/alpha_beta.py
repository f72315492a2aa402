"""A bot that looks ahead with alpha-beta, one ply deeper at a time, and counts material."""

import random
import time

from usi_engine import FastBoard

WIN = 10_000


class OutOfTime(Exception):
    pass


def choose(board, seconds):
    deadline = time.perf_counter() + seconds
    board = FastBoard(board)
    moves = board.legal_moves
    random.shuffle(moves)
    try:
        for depth in range(1, 40):
            best = -2 * WIN
            for move in list(moves):
                board.push(move)
                score = -search(board, depth - 1, -2 * WIN, -best, deadline)
                board.pop()
                if score > best:
                    best = score
                    # The best move goes first, where the next depth gains most from it.
                    moves.remove(move)
                    moves.insert(0, move)
            if abs(best) >= WIN:
                break
    except OutOfTime:
        pass
    return moves[0]


def search(board, depth, alpha, beta, deadline):
    """The score for the side to move. It is exact only between alpha and beta."""
    if outcome := board.outcome():
        if outcome.winner is None:
            return 0
        # A win with more depth to spare is a quicker one.
        return WIN + depth if outcome.winner == board.turn else -WIN - depth
    if depth == 0:
        return material(board)
    if time.perf_counter() > deadline:
        raise OutOfTime
    pieces = board.piece_map()
    for move in sorted(board.legal_moves, key=lambda move: move.to_square not in pieces):
        board.push(move)
        alpha = max(alpha, -search(board, depth - 1, -beta, -alpha, deadline))
        board.pop()
        if alpha >= beta:
            break
    return alpha


def material(board):
    """A piece is worth the number of ways in which it steps, on the board or in a reserve."""
    me, score = board.turn, 0
    for piece in board.piece_map().values():
        score += len(piece.type.steps) if piece.side == me else -len(piece.type.steps)
    for side, sign in ((me, 1), (me.opponent, -1)):
        score += sign * sum(len(kind.steps) * count for kind, count in board.reserve(side).items())
    return score

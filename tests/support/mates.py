"""Mate by checks, worked out on `notation.Board` alone, to compare the mate search with."""

from functools import cache

from notation import Board


@cache
def continuations(variant, sfen):
    """For each check, the position after each reply; a check that fails for good is left out."""
    board = Board(variant, sfen)
    return [replies for _ in _checks(board) if None not in (replies := _replies(board))]


def key(board):
    return board.sfen().rpartition(" ")[0]


def mates_within(variant, sfen, plies):
    return plies > 0 and any(
        all(mates_within(variant, reply, plies - 2) for reply in replies)
        for replies in sorted(continuations(variant, sfen), key=len)
    )


def mates_ever(variant, sfen, most_positions):
    """Works backwards over every position that checks can reach; None if there are too many."""
    positions = [sfen]
    for position in positions:
        if mates_within(variant, position, 1):
            continue
        reached = {reply for replies in continuations(variant, position) for reply in replies}
        positions += reached.difference(positions)
        if len(positions) > most_positions:
            return None
    won = set()
    while found := {
        position
        for position in set(positions) - won
        if any(map(won.issuperset, continuations(variant, position)))
    }:
        won |= found
    return sfen in won


def _safe_moves(board, moves):
    """Stands on the position after each move that leaves the mover's koropokkuru unattacked."""
    for move in moves:
        board.push(move)
        if board.variant.check_rule or not board.attackers(
            board.turn, board.king(board.turn.opponent)
        ):
            yield
        board.pop()


def _checks(board):
    files, target = board.variant.files, board.king(board.turn.opponent)
    beside = [
        move
        for move in board.legal_moves
        if abs(move.to_square // files - target // files) <= 1
        and abs(move.to_square % files - target % files) <= 1
    ]
    for _ in _safe_moves(board, beside):
        if board.is_check() and not _is_try(board):
            yield


def _replies(board):
    return [None if _is_try(board) else key(board) for _ in _safe_moves(board, board.legal_moves)]


def _is_try(board):
    return board.variant.try_rule and (end := board.outcome()) is not None and end.reason == "try"

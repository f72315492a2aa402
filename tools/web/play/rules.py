"""All that the page knows of the rules and of records, it learns from these four questions."""

from collections.abc import Callable

from notation import Board, IllegalMoveError, Side

from .messages import Message, RefusalError, board_of, words


def answer(question: Message) -> Message:
    return QUESTIONS[question["ask"]](question)


def _position(question: Message) -> Message:
    """The position after `moves`, and what may be played there."""
    board = board_of(question)
    outcome = board.outcome()
    return {
        "sfen": board.root().sfen(),
        "moves": [move.usi() for move in board.move_stack],
        "legal": [] if outcome else [move.usi() for move in board.legal_moves],
        "check": board.king(board.turn) if board.is_check() else None,
        "outcome": outcome and outcome._asdict(),
        "topics": [] if outcome else _topics(board),
    }


def _topics(board: Board) -> list[str]:
    """The rules that matter here to the side to move, the most urgent first."""
    variant, moves = board.variant, board.legal_moves
    homes = ((side, board.king(side)) for side in Side)
    ahead = [variant.grid.ranks_ahead[side][home] for side, home in homes if home is not None]
    pieces = board.piece_map().values()
    matters = {
        "check": board.is_check(),
        "try": variant.try_rule and min(ahead, default=variant.ranks) <= 1,
        "repetition": board.is_repetition(variant.repetition_limit - 1),
        "drop": any(any(board.reserve(side).values()) for side in Side),
        "promotion": any(move.promotion for move in moves)
        or any(piece.type is not piece.type.unpromoted for piece in pieces),
    }
    return [topic for topic in matters if matters[topic]]


def _check_move(question: Message) -> Message:
    """Its error says why `move` is illegal."""
    board = board_of(question)
    try:
        return {"move": board.parse_usi(words(question, "move")).usi()}
    except IllegalMoveError as error:
        raise RefusalError(str(error).partition(": ")[2]) from None


def _read(question: Message) -> Message:
    from .trees import read_record  # The formats are slow to load, and a game needs none.

    return read_record(question)


def _write(question: Message) -> Message:
    from .trees import write_record

    return write_record(question)


QUESTIONS: dict[str, Callable[[Message], Message]] = {
    "position": _position,
    "check_move": _check_move,
    "read": _read,
    "write": _write,
}

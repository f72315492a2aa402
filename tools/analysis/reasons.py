"""What a faulty move lost or allowed. A claim is made only where a line shows it on the board."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from notation import Board, Move, PieceType, Score, Side
from notation.board import board_after

from .lines import AnyLine, expected_result, loses, plies_left, wins

Kind = Literal[
    "allows_win",  # The line ends the game, by `ending`, for the opponent.
    "misses_win",  # The better line ends it for the player.
    "allows_draw",  # The line ends it in a draw.
    "loses_pieces",  # Along the line the opponent takes `pieces`, and gives only `price`.
    "misses_pieces",  # Along the better line the player does.
    "allows_promotion",  # The line's last move promotes the opponent's piece in `pieces`.
    "allows_check",  # The line's last move attacks the koropokkuru.
    # The rest say only what the scores say.
    "loses_game",
    "gives_up_win",
    "hastens_loss",
    "delays_win",
    "falls_behind",
    "gives_up_lead",
    "weakens",
]
# How far a person can be asked to follow a line.
_SHOWN_PLIES = 8
_SAMPLE_PLIES = 4
# Lines often stop short of the last blow, and before the move that walks into it.
_MISSING_PLIES = 2
# The expected result of a player who is ahead.
_LEAD = 0.55


class Reason(NamedTuple):
    kind: Kind
    line: tuple[Move, ...]
    """From the position before the fault: it starts with that move or, if missed, a better one."""
    ending: str | None = None
    """The `reason` of the line's outcome."""
    pieces: tuple[PieceType, ...] = ()
    price: tuple[PieceType, ...] = ()
    moves: int | None = None
    """How many moves the winner needs."""
    best_moves: int | None = None
    """How many would have been needed after the best move."""

    @property
    def is_missed(self) -> bool:
        return self.kind in ("misses_win", "misses_pieces", "gives_up_win", "delays_win")


def find_reason(board: Board, played: AnyLine, best: AnyLine) -> Reason:
    """The plainest cause that the lines show. `board` stands before the move."""
    return (
        _ending(board, played, best)
        or _material(board, played.pv, best.pv)
        or _forced_result(played, best)
        or _threat(board, played.pv, best.pv)
        or _standing(played, best)
    )


def _ending(board: Board, played: AnyLine, best: AnyLine) -> Reason | None:
    endings: tuple[tuple[Kind, AnyLine, bool, Side | None], ...] = (
        ("allows_win", played, loses(played.score), board.turn.opponent),
        ("misses_win", best, wins(best.score), board.turn),
        ("allows_draw", played, played.score == Score(0), None),
    )
    for kind, line, is_forced, winner in endings:
        if not is_forced or plies_left(line.score) > _SHOWN_PLIES:
            continue
        moves = _to_the_end(board, line.pv[:_SHOWN_PLIES], plies_left(line.score))
        outcome = board_after(board, *moves).outcome()
        # A line that ends sooner than its score says holds a poor defence, and proves nothing.
        if outcome and outcome.winner is winner and len(moves) + 1 >= plies_left(line.score):
            count = None if winner is None else (len(moves) + (winner is board.turn)) // 2
            return Reason(kind, moves, outcome.reason, moves=count)
    return None


def _to_the_end(board: Board, moves: Sequence[Move], plies: int) -> tuple[Move, ...]:
    """The line up to the game's end, with the last moves of a mate of `plies` if it lacks them."""
    board, start = board.copy(), len(board.move_stack)
    for move in moves:
        if not board.outcome():
            board.push(move)
    made = tuple(board.move_stack[start:])
    missing = plies - len(made)
    return made + (_last_moves(board, missing) or ()) if 0 < missing <= _MISSING_PLIES else made


def _last_moves(board: Board, plies: int) -> tuple[Move, ...] | None:
    if outcome := board.outcome():
        return () if not plies and outcome.winner is board.turn.opponent else None
    for move in board.legal_moves if plies else ():
        board.push(move)
        rest = _last_moves(board, plies - 1)
        board.pop()
        if rest is not None:
            return (move, *rest)
    return None


class _Exchange(NamedTuple):
    """What the first mover of a line has taken and given, at a point where the taking is over."""

    line: tuple[Move, ...]
    taken: tuple[PieceType, ...]
    given: tuple[PieceType, ...]

    @property
    def gain(self) -> int:
        return sum(map(_worth, self.taken)) - sum(map(_worth, self.given))


def _material(board: Board, played: Sequence[Move], best: Sequence[Move]) -> Reason | None:
    actual, possible = _lasting_exchange(board, played), _lasting_exchange(board, best)
    if actual.gain < min(0, possible.gain):
        return Reason("loses_pieces", actual.line, pieces=actual.given, price=actual.taken)
    if possible.gain > max(0, actual.gain):
        return Reason("misses_pieces", possible.line, pieces=possible.taken, price=possible.given)
    return None


def _lasting_exchange(board: Board, moves: Sequence[Move]) -> _Exchange:
    """The shortest start of the line whose gain or loss the rest of it does not undo."""
    board, side = board.copy(), board.turn
    captures: tuple[list[PieceType], ...] = ([], [])
    settled = [_Exchange((), (), ())]
    for count, move in enumerate(moves[:_SHOWN_PLIES], 1):
        victim = board.piece_at(move.to_square)
        if board.outcome() or (victim and victim.type is board.variant.koropokkuru):
            break
        if victim:
            captures[board.turn is not side].append(victim.type)
        board.push(move)
        # Where the line stops, any capture on the last square might be the next move.
        answers = moves[count : count + 1] or [
            answer for answer in board.legal_moves if answer.to_square == move.to_square
        ]
        if not any(map(board.is_capture, answers)):
            taken, given = (tuple(sorted(each, key=_worth, reverse=True)) for each in captures)
            settled.append(_Exchange(tuple(moves[:count]), taken, given))
    shortest = last = settled.pop()
    while settled and settled[-1].gain * last.gain > 0:
        earlier = settled.pop()
        # It must not claim more than lasts, nor name only a kodama where more is at stake.
        if min(abs(last.gain), 2) <= abs(earlier.gain) <= abs(last.gain):
            shortest = earlier
    return shortest


def _worth(kind: PieceType) -> int:
    """Only differences that a beginner would agree with: a kodama is less than any other piece."""
    return 3 if len(kind.unpromoted.steps) > 1 else 1


def _forced_result(played: AnyLine, best: AnyLine) -> Reason | None:
    moves, best_moves = ((plies_left(line.score) + 1) // 2 for line in (played, best))
    actual, possible = played.pv[:_SAMPLE_PLIES], best.pv[:_SAMPLE_PLIES]
    if loses(played.score) and loses(best.score):
        return Reason("hastens_loss", actual, moves=moves, best_moves=best_moves)
    if loses(played.score):
        return Reason("loses_game", actual, moves=moves)
    if wins(played.score):
        return Reason("delays_win", possible, moves=moves, best_moves=best_moves)
    if wins(best.score):
        return Reason("gives_up_win", possible, best_moves=best_moves)
    return None


def _threat(board: Board, played: Sequence[Move], best: Sequence[Move]) -> Reason | None:
    """What the reply does, unless it does the same to the best move."""
    if len(played) < 2 or played[1] in best[1:2]:
        return None
    line, after = tuple(played[:2]), board_after(board, played[0])
    reply = line[1]
    if reply.promotion and (piece := after.piece_at(reply.from_square or 0)):
        return Reason("allows_promotion", line, pieces=(piece.type,))
    return Reason("allows_check", line) if after.gives_check(reply) else None


def _standing(played: AnyLine, best: AnyLine) -> Reason:
    actual, possible = expected_result(played.score), expected_result(best.score)
    line = played.pv[:_SAMPLE_PLIES]
    if actual < 1 - _LEAD <= possible:
        return Reason("falls_behind", line)
    return Reason("gives_up_lead" if actual <= _LEAD < possible else "weakens", line)

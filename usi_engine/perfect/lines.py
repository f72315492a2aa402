"""The engine's answer from the table: moves ranked in the light of the game's history."""

import contextlib
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from notation import Board, Move

from ..core.solver.history import History
from ..core.solver.moves import WIN_SCORE, is_over
from ..core.solver.reader import Reader
from ..search import Control, Line, Score
from .positions import count_visits, move_of, position_of
from .table import Table
from .traps import Traps

# A drawn line has no end of its own.
_DRAWN_LINE_PLIES = 12
# Each round gives the moves that are still in doubt the time that the others did not need.
_ROUNDS = 4


class _Choice(NamedTuple):
    number: int
    after: int
    score: int
    exact: bool = True

    def rank(self) -> tuple[int, bool, int]:
        """A sure win beats a doubtful one, and a doubtful loss beats a sure one."""
        return (self.score > 0) - (self.score < 0), self.exact == (self.score > 0), self.score


def best_lines(
    table: Table,
    board: Board,
    *,
    multipv: int = 1,
    root_moves: Iterable[Move] | None = None,
    seconds: float = 0.5,
    control: Control | None = None,
) -> list[Line] | None:
    """The best moves with their exact scores and lines, or None if the table lacks the position.

    Time passes only when a position has occurred twice, in finding out what that changes.
    If `seconds` do not suffice or the control is stopped, a score is the best bound so far.
    Raises `TableError` on meeting damage.
    """
    if not table.covers(board):
        return None
    if not board.legal_moves:
        return []
    game = _Game(table._reader, board, seconds, control or Control())
    return game.lines(multipv, set(root_moves or board.legal_moves))


class _Game:
    def __init__(self, reader: Reader, board: Board, seconds: float, control: Control) -> None:
        self._deadline, self._control = time.monotonic() + seconds, control
        self._reader, self._root, self._turn = reader, position_of(board), board.turn
        self._visits = count_visits(board)
        self._limit = board.variant.repetition_limit
        drawn = {position for position, count in self._visits.items() if count + 1 >= self._limit}
        self._history = History(reader, drawn)
        self._traps = Traps(reader, self._visits, drawn)

    def lines(self, multipv: int, allowed: set[Move]) -> list[Line]:
        moves = [
            _Choice(*move)
            for move in self._reader.moves(self._root)
            if move_of(self._root, self._turn, move[0]) in allowed
        ]
        moves.sort(key=_Choice.rank, reverse=True)
        for _ in range(_ROUNDS):
            choices = self._with_history(moves, multipv)
            if all(choice.exact for choice in choices) or self._timer(1)():
                break
        best = [choice for choice in choices if choice.rank() == choices[0].rank()]
        if len(best) > 1:
            best.sort(key=lambda choice: self._traps.promise(choice.after), reverse=True)
            choices[: len(best)] = best
        return [self._line(choice) for choice in choices[:multipv]]

    def _with_history(self, choices: list[_Choice], multipv: int) -> list[_Choice]:
        """Rank the choices by their true scores, less those that cannot be among the best."""
        settled: list[_Choice] = []
        for done, choice in enumerate(choices):
            # History moves a score towards a draw, and never past it.
            hope = choice._replace(score=max(choice.score, 0)).rank()
            if len(settled) >= multipv:
                worst = settled[multipv - 1].rank()
                if worst > hope or (worst == hope and choice.score < 0):
                    break
            share = 0.5 if choice.score > 0 else 1 / (len(choices) - done + 1)
            score, exact = self._history.score(choice.after, self._timer(share))
            score = (score > 0) - (score < 0) - score
            settled.append(choice._replace(score=score, exact=exact))
            settled.sort(key=_Choice.rank, reverse=True)
        return settled

    def _line(self, choice: _Choice) -> Line:
        if choice.score:
            plies = WIN_SCORE - abs(choice.score)
            score = Score.from_mate(plies if choice.score > 0 else -plies)
            steps = self._decisive_steps(choice.after, plies - 1) if choice.exact else []
        else:
            score, steps = Score.from_centipawns(0), self._drawing_steps(choice.after)
        moves, position, turn = [], self._root, self._turn
        for number, after in [(choice.number, choice.after), *steps]:
            moves.append(move_of(position, turn, number))
            position, turn = after, turn.opponent
        return Line(score, tuple(moves), len(moves), len(moves), len(moves), 0)

    def _decisive_steps(self, position: int, plies: int) -> list[tuple[int, int]]:
        """Best play to the end, or as far as there is time to follow it."""
        steps, out_of_time = [], self._timer(1)
        with contextlib.suppress(TimeoutError):
            for left in reversed(range(plies)):
                moves = sorted(self._reader.moves(position), key=lambda move: -move[2])
                # The winner's move must end the game in time; the loser's, not a ply sooner.
                winning = moves[0][2] > 0
                limit = left if winning else left - 1
                number, position = next(
                    (number, after)
                    for number, after, _ in moves
                    if self._history.ends_within(after, limit, out_of_time) == winning
                )
                steps.append((number, position))
        return steps

    def _drawing_steps(self, position: int) -> list[tuple[int, int]]:
        steps: list[tuple[int, int]] = []
        visits = self._visits.copy()
        while len(steps) + 1 < _DRAWN_LINE_PLIES:
            visits[position] += 1
            if visits[position] >= self._limit or is_over(position) or self._reader.score(position):
                break
            number, position, _ = max(self._reader.moves(position), key=lambda move: move[2])
            steps.append((number, position))
        return steps

    def _timer(self, share: float) -> Callable[[], bool]:
        """Tells when this share of the time that is left has passed."""
        now = time.monotonic()
        end = now + share * (self._deadline - now)
        return lambda: time.monotonic() >= end or self._control.is_stopped()

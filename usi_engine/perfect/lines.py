"""The engine's answer from the table: moves ranked in the light of the game's history."""

import contextlib
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from notation import Move

from ..core.solver.history import History
from ..core.solver.moves import WIN_SCORE, is_over
from ..search import Control, Line, Score
from .course import Course
from .positions import move_of
from .table import Table
from .traps import Traps

# A move's number, and the position after it.
Step = tuple[int, int]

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


def line_of(course: Course, score: int, steps: list[Step]) -> Line:
    """The line of these steps from the present position, with a score of the solver's."""
    moves, position, turn = [], course.positions[-1], course.turn
    for number, after in steps:
        moves.append(move_of(position, turn, number))
        position, turn = after, turn.opponent
    plies = WIN_SCORE - score if score > 0 else -WIN_SCORE - score
    value = Score.from_mate(plies) if score else Score.from_centipawns(0)
    return Line(value, tuple(moves), len(moves), len(moves), len(moves), 0)


class Lookup:
    """One question to the table, about the present position of an unfinished game.

    Time passes when a position has occurred twice, in finding out what that changes.
    If `seconds` do not suffice or the control is stopped, a score is the best bound so far.
    A `hurried` answer does without lines and traps. Raises `TableError` on meeting damage.
    """

    def __init__(
        self, table: Table, course: Course, control: Control, hurried: bool, seconds: float = 0.5
    ) -> None:
        self._deadline, self._control, self._hurried = time.monotonic() + seconds, control, hurried
        self._reader, self._course = table._reader, course
        self._history = History(self._reader, course.drawn)

    def lines(self, multipv: int, allowed: Collection[Move] | None) -> list[Line]:
        """The best moves, with their exact scores and lines."""
        root, turn = self._course.positions[-1], self._course.turn
        found = sorted(self._reader.moves(root), key=lambda move: -move[2])
        choices = moves = [
            _Choice(*move)
            for move in found
            if not allowed or move_of(root, turn, move[0]) in allowed
        ]
        for _ in range(_ROUNDS if self._course.drawn else 0):
            choices = self._with_history(moves, multipv)
            if all(choice.exact for choice in choices) or self._timer(1)():
                break
        if not self._hurried:
            self._set_traps(choices)
        return [self._line(choice) for choice in choices[:multipv]]

    def _set_traps(self, choices: list[_Choice]) -> None:
        """Put the most promising of the best choices first, if there is time to find it."""
        best = [choice for choice in choices if choice.rank() == choices[0].rank()]
        if len(best) > 1:
            traps = Traps(self._reader, self._course, self._timer(1, thrifty=True))
            with contextlib.suppress(TimeoutError):
                best.sort(key=lambda choice: traps.promise(choice.after), reverse=True)
                choices[: len(best)] = best

    def _with_history(self, choices: list[_Choice], multipv: int) -> list[_Choice]:
        """Rank the choices by their true scores, less those that cannot be among the best."""
        settled: list[_Choice] = []
        for done, choice in enumerate(choices):
            # History moves a score towards a draw, and never past it.
            hope = choice._replace(score=max(choice.score, 0)).rank()
            if len(settled) >= multipv:
                worst = settled[multipv - 1].rank()
                if worst > hope or (worst == hope and (choice.score < 0 or self._hurried)):
                    break
            share = 0.5 if choice.score > 0 else 1 / (len(choices) - done + 1)
            score, exact = self._history.score(choice.after, self._timer(share))
            score = (score > 0) - (score < 0) - score
            settled.append(choice._replace(score=score, exact=exact))
            settled.sort(key=_Choice.rank, reverse=True)
        return settled

    def _line(self, choice: _Choice) -> Line:
        steps = [(choice.number, choice.after)]
        if not choice.score:
            steps += self._drawing_steps(choice.after)
        elif choice.exact and not self._hurried:
            steps += self._decisive_steps(choice.after, WIN_SCORE - abs(choice.score) - 1)
        return line_of(self._course, choice.score, steps)

    def _decisive_steps(self, position: int, plies: int) -> list[Step]:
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

    def _drawing_steps(self, position: int) -> list[Step]:
        steps: list[Step] = []
        course, line = self._course, [position]
        # A draw with no reply would read as a claim.
        while len(line) < (2 if self._hurried else _DRAWN_LINE_PLIES):
            repeats = course.visits[position] + line.count(position) >= course.repetition_limit
            if repeats or is_over(position) or self._reader.score(position):
                break
            number, position, _ = max(self._reader.moves(position), key=lambda move: move[2])
            steps.append((number, position))
            line.append(position)
        return steps

    def _timer(self, share: float, *, thrifty: bool = False) -> Callable[[], bool]:
        """Tells when this share of the time that is left has passed.

        If `thrifty`, or in a hurry, time ends at the move's target and not at its ceiling.
        """
        now, control, thrifty = time.monotonic(), self._control, thrifty or self._hurried
        end = now + share * (self._deadline - now)
        return lambda: (
            time.monotonic() >= end or control.is_stopped() or (thrifty and control.has_used(1))
        )

"""The engine as a command uses it: any variant, Ctrl-C at any time, and word of what is exact."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import TypeVar

from notation import Board, Move
from usi_engine import Control, Engine, Limit

from .lines import AnyLine
from .twins import distinct_moves

Progress = Callable[[float], None]
_Answer = TypeVar("_Answer")
# On Windows, only a wait with a limit hears Ctrl-C.
WAIT_SECONDS = 0.2


class Analyst:
    """`tell` receives the engine's notes for the user."""

    def __init__(self, options: Mapping[str, object], tell: Callable[[str], None]) -> None:
        self.engine = Engine(options={"Move_Overhead": 0, **options}, on_message=tell)
        self._stopped = False

    def new_game(self) -> None:
        """So that no answer depends on what was asked before."""
        self.engine.new_game()

    def stop(self) -> None:
        """From any thread. The search under way, and each later one, raises `CancelledError`."""
        self._stopped = True

    def close(self) -> None:
        """There is no process to end."""

    def is_exact(self, board: Board) -> bool:
        """Whether the position's lines come from the 3x4 table."""
        self.engine.variant = board.variant
        return self.engine.is_solved(board)

    def lines(
        self,
        board: Board,
        limit: Limit,
        count: int = 1,
        *,
        progress: Progress | None = None,
    ) -> Sequence[AnyLine]:
        """Of two mirror twins, only one is searched."""
        moves = distinct_moves(board) if count > 1 else None
        search = partial(self.engine.analyse, multipv=count, root_moves=moves)
        return self.run(search, board, limit, progress)

    def line_of(self, board: Board, move: Move, limit: Limit, depth: int | None) -> AnyLine | None:
        """The line that starts with `move`. Scores compare best at one depth."""
        search = partial(self.engine.analyse, root_moves=[move])
        return self.run(search, board, replace(limit, depth=depth or 1), None)[0]

    def move(self, board: Board, limit: Limit) -> Move:
        """The engine's choice at its level, in a game that is not over."""
        move = self.run(self.engine.play, board, limit, None).move
        assert move
        return move

    def run(
        self, search: Callable[..., _Answer], board: Board, limit: Limit, progress: Progress | None
    ) -> _Answer:
        """A compiled search hears no signal, so it runs in a thread while this one listens."""
        self.engine.variant = board.variant
        control, began = Control(), monotonic()
        with ThreadPoolExecutor(1) as pool:
            try:
                answer = pool.submit(search, board, limit, control=control)
                while not self._stopped:
                    if wait([answer], WAIT_SECONDS).done:
                        return answer.result()
                    if progress and limit.time:
                        progress((monotonic() - began) / limit.time)
                raise CancelledError
            finally:
                control.stop()

"""A search for a move, as every protocol needs it."""

import time
from dataclasses import replace
from typing import NamedTuple

from notation import Board, Move

from ..book import BookLine
from ..limits import Limit
from ..search import Line
from .jobs import Job
from .session import Session

# On a game clock the first depths pass faster than anyone reads them, and printing costs time.
# Byoyomi cannot be saved, and is how USI clients ask for a timed analysis.
QUIET_SECONDS = 0.05
# With less than this on the clock, even collecting each depth's line is not worth its time.
SILENT_CLOCK_SECONDS = 2
# No search within one of these limits keeps a command waiting for long.
BRIEF_SECONDS = 0.05
BRIEF_CLOCK_SECONDS = 0.25
BRIEF_DEPTH = 3
BRIEF_NODES = 10_000


class Mode(NamedTuple):
    """A ponder search ignores its times until `hit`. Analysis is at full strength.

    Both hold their answer.
    """

    root_moves: list[Move] | None = None
    ponder: bool = False
    analysis: bool = False


class Thinking(Job):
    """Searches `board`, which nothing may change meanwhile, and leaves the result in `lines`."""

    def __init__(self, session: Session, board: Board, limit: Limit, mode: Mode) -> None:
        super().__init__()
        self.board = board
        self.lines: list[Line] = []
        self._root_moves, self.pondering, self._analysis = mode
        self.held = mode.ponder or mode.analysis
        self.endless = self.held or limit.is_endless()
        self.outlives_input = not limit.has_clock()
        self._session = session
        self._limit = limit
        self._multipv = session.multipv
        self.shown: list[Line] = []
        self._started = time.perf_counter()

    @property
    def seconds(self) -> float:
        """How long the search has run."""
        return time.perf_counter() - self._started

    def is_brief(self) -> bool:
        limit = self._limit
        if self.held or limit.mate:
            return False
        return (
            (limit.time is not None and limit.time <= BRIEF_SECONDS)
            or 0 < (limit.depth or 0) <= BRIEF_DEPTH
            or 0 < (limit.nodes or 0) <= BRIEF_NODES
            or (
                limit.has_clock()
                and limit.clock(self.board.turn) <= BRIEF_CLOCK_SECONDS
                and (limit.byoyomi or 0) <= BRIEF_SECONDS
            )
        )

    def hit(self, clock: Limit) -> None:
        """The expected move was played: answer on our own time, by the times in `clock`."""
        self.pondering = False
        old = self._limit
        self._limit = replace(clock, depth=old.depth, nodes=old.nodes, mate=old.mate)
        if not self._analysis:
            self.endless = self._limit.is_endless()
            self._session.engine.start_clock(self.board, self._limit, self.control)
            self._session.queue.release(self)

    def run(self) -> None:
        self._started = time.perf_counter()
        limit = self._limit
        if self.held:
            limit = limit.untimed()
        elif self._session.engine.variant is not self.board.variant:
            # The client gave no chance to prepare, so the change comes out of the move's own time.
            self._session.engine.start_clock(self.board, limit, self.control)
            limit = limit.untimed()
        engine = self._session.engine_for(self.board)
        clock = limit.clock(self.board.turn)
        silent = limit.has_clock() and self._saves_time() and clock < SILENT_CLOCK_SECONDS
        search = engine.analyse if self._analysis else engine.play
        result = search(
            self.board,
            limit,
            multipv=self._multipv,
            root_moves=self._root_moves,
            control=self.control,
            on_lines=None if silent else self._progress,
        )
        self.lines = result if isinstance(result, list) else result.lines
        if not self._session.persona.searches:
            self.shown = self.lines
        elif silent and self.lines:
            self._progress(self.lines)

    def show(self, lines: list[Line]) -> None:
        """Print the lines of one depth."""

    def _saves_time(self) -> bool:
        return self._limit.has_clock() and not self._limit.byoyomi and not self.held

    def _progress(self, lines: list[Line]) -> None:
        self.lines = lines
        if isinstance(lines[0], BookLine):
            self._session.tell(f"book move, score {lines[0].score}")
        if not self._saves_time() or self.seconds > QUIET_SECONDS:
            self.shown = lines
            self.show(lines)


def mate_in_moves(plies: int) -> int:
    """A signed distance in plies as UCI and XBoard count it: in moves of the side to move."""
    return (plies + 1) // 2 if plies > 0 else plies // 2

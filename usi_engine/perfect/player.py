"""Perfect play for one engine: from the table, or without it from the shipped strategy."""

from collections.abc import Callable
from pathlib import Path

from notation import Board, Move

from ..core.solver.moves import is_over
from ..search import Control, Line
from .course import Course
from .lines import Lookup
from .storage import TableError
from .strategy import Strategy
from .table import Table


class PerfectPlayer:
    """Trouble with either file is told once, and then the file is done without."""

    def __init__(self, path: Path | None, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._course = Course()
        self.table: Table | None = None
        self._strategy: Strategy | None = None
        try:
            self.table = Table.open(path)
        except TableError as error:
            self._lose_table(error)

    def table_lines(
        self, board: Board, multipv: int, moves: list[Move] | None, control: Control, hurried: bool
    ) -> list[Line] | None:
        """The exact best lines, or None if the table cannot give them."""
        if not (self.table and self._follow(board)):
            return None
        try:
            return Lookup(self.table, self._course, control, hurried).lines(multipv, moves)
        except TableError as error:
            self._lose_table(error)
            return None

    def strategy_line(self, board: Board, hurried: bool) -> Line | None:
        """The quickest win, if there is no table and the strategy knows one."""
        if self._strategy and self._follow(board):
            return self._strategy.line(self._course, hurried=hurried)
        return None

    def _follow(self, board: Board) -> bool:
        return self._course.follow(board) and not is_over(self._course.positions[-1])

    def _lose_table(self, cause: TableError) -> None:
        self.table = None
        self._tell(str(cause))
        try:
            self._strategy = Strategy.read()
        except TableError as error:
            self._tell(str(error))

"""The parts of a match's display that only a terminal gets."""

from collections.abc import Iterable
from typing import TextIO

from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from ..results import wording
from ..results.results import Results


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self._console = Console(file=stream)
        self._live = Live(console=self._console, auto_refresh=False, transient=True)
        self.can_redraw = self._console.is_terminal and not self._console.is_dumb_terminal

    def print_table(self, table: wording.Table) -> None:
        self._console.print(_table(table))

    def print_notice(self, text: str) -> None:
        """It stays, above what is redrawn."""
        self._console.print(Text(text, "yellow"), soft_wrap=True)

    def redraw(
        self, results: Results, status: str, statistics: Iterable[str], recent: Iterable[str]
    ) -> None:
        progress = Table.grid(padding=(0, 1))
        progress.add_row(ProgressBar(results.total_games, results.games, width=30), Text(status))
        standings = _table(wording.standings_table(results.standings()))
        games = (Text(line, "dim", no_wrap=True, overflow="ellipsis") for line in recent)
        self._live.start()
        self._live.update(Group(progress, standings, *map(Text, statistics), *games), refresh=True)

    def clear(self) -> None:
        self._live.stop()


def _table(content: wording.Table) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(content.headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in content.rows:
        table.add_row(*map(Text, row))
    return table

"""Shows a running match: live on a terminal, and as plain lines anywhere else."""

import logging
import time
from collections import deque
from datetime import timedelta
from typing import Self

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from . import wording
from .record import GameRecord
from .results import Results

# Drawing takes the interpreter from the threads that time the engines, so it is done seldom.
_REDRAW_SECONDS = 0.5
_STATISTICS_EVERY = 20
_RECENT_GAMES = 3
_TOOLS = logging.getLogger(__name__.partition(".")[0])


class Display(logging.Handler):
    """Give `start` and `game` to `run_tournament` as its callbacks. It shows what is logged."""

    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console
        self._live: Live | None = None
        self._recent: deque[str] = deque(maxlen=_RECENT_GAMES)
        self._began = self._drawn = time.monotonic()
        self._resumed = 0
        self._notices: list[str] = []
        self.started = False

    def __enter__(self) -> Self:
        _TOOLS.addHandler(self)
        _TOOLS.setLevel(logging.INFO)
        return self

    def __exit__(self, *_: object) -> None:
        _TOOLS.removeHandler(self)
        _TOOLS.setLevel(logging.NOTSET)
        if self._live:
            self._live.stop()

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage()
        if self._live:
            self._console.print(Text(text, "yellow"))
        elif record.levelno >= logging.WARNING:
            say(Console(stderr=True), text)
        elif self.started:
            say(self._console, text)
        else:
            self._notices.append(text)  # They would be untrue if the match were refused.

    def start(self, results: Results) -> None:
        self.started, self._resumed, self._began = True, results.games, time.monotonic()
        resumed = f", {results.games} already played" if results.games else ""
        most = "at most " if results.sprt else ""
        engines = " vs ".join(results.names)
        say(
            self._console,
            f"{engines}: {most}{results.total_games} games of {results.variant}{resumed}",
        )
        for notice in self._notices:
            say(self._console, notice)
        if self._console.is_terminal and not self._console.is_dumb_terminal:
            self._live = Live(console=self._console, auto_refresh=False, transient=True)
            self._live.start()
            self._draw(results)

    def game(self, game: GameRecord, results: Results) -> None:
        line = f"Game {results.games}/{results.total_games}, {wording.game_line(game)}"
        if self._live is None:
            say(self._console, line)
            if results.games % _STATISTICS_EVERY == 0 and len(results.names) == 2:
                say(self._console, "\n".join(_statistics(results)))
            return
        if game.detail:
            # A fault stays on the screen.
            self._console.print(Text(line, "yellow"))
        self._recent.append(line)
        if time.monotonic() - self._drawn >= _REDRAW_SECONDS or results.games == self._resumed + 1:
            self._draw(results)

    def _draw(self, results: Results) -> None:
        assert self._live
        self._drawn = time.monotonic()
        status = f"{results.games}/{results.total_games} games"
        if played := results.games - self._resumed:
            each = (self._drawn - self._began) / played
            left = timedelta(seconds=round(each * max(0, results.total_games - results.games)))
            status += f", {'at most' if results.sprt else 'about'} {left} left"
        progress = Table.grid(padding=(0, 1))
        progress.add_row(ProgressBar(results.total_games, results.games, width=30), Text(status))
        parts: list[RenderableType] = [_rich_table(wording.standings_table(results.standings()))]
        parts += map(Text, _statistics(results) if len(results.names) == 2 else ())
        parts += (Text(line, "dim", no_wrap=True, overflow="ellipsis") for line in self._recent)
        self._live.update(Group(progress, *parts), refresh=True)


def print_summary(console: Console, results: Results) -> None:
    if title := ", ".join(filter(None, (results.event, results.site))):
        say(console, f"\n{title}")
    standings = results.standings()
    tables = [wording.standings_table(standings)]
    endings = [wording.endings_line(standing) for standing in standings]
    if any(row.time_losses or row.illegal_moves or row.crashes for row in standings):
        tables.append(wording.faults_table(standings))
    else:
        endings.append("No time losses, illegal moves or crashes")
    for table in tables:
        say(console, "")
        if console.is_terminal:
            console.print(_rich_table(table))
        else:
            say(console, _plain_table(table))
    blocks = [_stages(results), endings, list(map(wording.decision_line, results.decisions))]
    for lines in filter(None, [*blocks, [wording.totals_line(results), *_statistics(results)]]):
        say(console, "\n".join(["", *lines]))


def say(console: Console, text: str) -> None:
    """Writes text as it is: never wrapped, and never read as markup."""
    encoding = console.encoding
    print(text.encode(encoding, "replace").decode(encoding), file=console.file, flush=True)


def _stages(results: Results) -> list[str]:
    """Nothing for one table, which the standings have shown."""
    stages = results._stages()
    if len(stages) == 1 and len(stages[0]["tables"]) == 1:
        return []
    return [line for stage in stages for line in wording.stage_lines(stage)]


def _statistics(results: Results) -> list[str]:
    lines = [wording.pairing_line(pairing) for pairing in results.pairings()]
    return [*lines, wording.sprt_line(results)] if results.sprt else lines


def _rich_table(content: wording.Table) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(content.headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in content.rows:
        table.add_row(*map(Text, row))
    return table


def _plain_table(content: wording.Table) -> str:
    rows = [content.headings, *content.rows]
    first, *widths = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name + " " * (first - cell_len(name)), *map(str.rjust, numbers, widths)])
        for name, *numbers in rows
    )

"""Shows a running match: live on a terminal, and as plain lines anywhere else."""

import logging
import os
import sys
import time
from collections import deque
from datetime import timedelta
from typing import TYPE_CHECKING, Self, TextIO

from ..game.record import GameRecord
from ..results import wording
from ..results.results import Results
from .lessons import Lessons

if TYPE_CHECKING:
    from .terminal import Terminal

# Drawing takes the interpreter from the threads that time the engines, so it is done seldom.
_REDRAW_SECONDS = 0.5
_STATISTICS_EVERY = 20
_RECENT_GAMES = 3
_TOOLS = logging.getLogger(__name__.partition(".")[0])


class Listener(logging.Handler):
    """Within a `with`, its `emit` is given all that the tools log."""

    def __enter__(self) -> Self:
        _TOOLS.addHandler(self)
        _TOOLS.setLevel(logging.INFO)
        return self

    def __exit__(self, *_: object) -> None:
        _TOOLS.removeHandler(self)
        _TOOLS.setLevel(logging.NOTSET)


class Display(Listener):
    """Give `start` and `game` to `run_tournament` as its callbacks. It shows what is logged."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream
        self._live: Terminal | None = None
        self._recent: deque[str] = deque(maxlen=_RECENT_GAMES)
        self._began = self._drawn = time.monotonic()
        self._resumed = 0
        self._lessons = Lessons()
        self._notices: list[str] = []
        self.started = False

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        if self._live:
            self._live.clear()

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage()
        if self._live:
            self._live.print_notice(text)
        elif record.levelno >= logging.WARNING:
            say(sys.stderr, text)
        elif self.started:
            say(self._stream, text)
        else:
            self._notices.append(text)  # They would be untrue if the match were refused.

    def start(self, results: Results) -> None:
        self.started, self._resumed, self._began = True, results.games, time.monotonic()
        resumed = f", {results.games} already played" if results.games else ""
        most = "at most " if results.sprt else ""
        engines = " vs ".join(results.names)
        say(
            self._stream,
            f"{engines}: {most}{results.total_games} games of {results.variant}{resumed}",
        )
        for notice in self._notices:
            say(self._stream, notice)
        if (terminal := _terminal_on(self._stream)) and terminal.can_redraw:
            self._live = terminal
            self._draw(results)

    def game(self, game: GameRecord, results: Results) -> None:
        line = f"Game {results.games}/{results.total_games}, {wording.game_line(game)}"
        lesson = self._lessons.of(game)
        if self._live is None:
            say(self._stream, line + lesson)
            if results.games % _STATISTICS_EVERY == 0 and len(results.names) == 2:
                say(self._stream, "\n".join(_statistics(results)))
            return
        if game.detail:
            # A fault stays on the screen.
            self._live.print_notice(line + lesson)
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
        statistics = _statistics(results) if len(results.names) == 2 else ()
        self._live.redraw(results, status, statistics, self._recent)


def print_summary(stream: TextIO, results: Results) -> None:
    if title := ", ".join(filter(None, (results.event, results.site))):
        say(stream, f"\n{title}")
    standings = results.standings()
    tables = [wording.standings_table(standings)]
    endings = [wording.endings_line(standing) for standing in standings]
    if any(row.faults for row in standings):
        tables.append(wording.faults_table(standings))
    else:
        endings.append("No time losses, illegal moves or crashes")
    for table in tables:
        say(stream, "")
        if terminal := _terminal_on(stream):
            terminal.print_table(table)
        else:
            say(stream, _plain_table(table))
    if groups := wording.groups_line(results):
        say(stream, f"\n{groups}")
    stages = wording.shown_stages(results.stages())
    stage_lines = [line for stage in stages for line in wording.stage_lines(stage)]
    blocks = [stage_lines, endings, list(map(wording.decision_line, results.decisions))]
    for lines in filter(None, [*blocks, [wording.totals_line(results), *_statistics(results)]]):
        say(stream, "\n".join(["", *lines]))


def say(stream: TextIO, text: str) -> None:
    """Writes text as it is: never wrapped, and never read as markup."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream, flush=True)


def _statistics(results: Results) -> list[str]:
    lines = [wording.pairing_line(pairing) for pairing in results.pairings()]
    return [*lines, wording.sprt_line(results)] if results.sprt else lines


def _terminal_on(stream: TextIO) -> "Terminal | None":
    """A pipe does not pay for loading the library."""
    if not (stream.isatty() or "FORCE_COLOR" in os.environ):
        return None
    from .terminal import Terminal

    return Terminal(stream)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _plain_table(content: wording.Table) -> str:
    rows = [content.headings, *content.rows]
    first, *widths = (max(map(_width, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name + " " * (first - _width(name)), *map(str.rjust, numbers, widths)])
        for name, *numbers in rows
    )

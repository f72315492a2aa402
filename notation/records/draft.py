"""A game as a parser found it, before any move is checked. All formats meet here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from ..errors import MalformedError, NotationError, at_line, located, quoted
from ..spelling import Reader, parse_move
from ..variants import Variant

MAX_GAME_LENGTH = 5_000_000
MAX_MOVES = 100_000
MAX_HEADERS = 1000
MAX_NESTING = 100
MAX_WARNINGS = 20

NumberedLines = Iterator[tuple[int, str]]
StepKind = Literal[
    "move",  # its text
    "comment",
    "nag",
    "seconds",
    "evaluation",  # from the view of the player who moved
    "first_players_evaluation",
    "first_players_mate",  # in whole moves after this one, with the depth
    "open",  # a side line that replaces the last move
    "close",
    "branch",  # a side line after this many plies of the current one
]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ud800-\udfff]")


@dataclass
class Draft:
    source: str
    line: int = 0
    """Where the game begins."""
    headers: dict[str, str] = field(default_factory=dict)
    header_lines: dict[str, int] = field(default_factory=dict)
    variant: Variant | None = None
    position: str | None = None
    position_line: int = 0
    steps: list[tuple[StepKind, int, Any]] = field(default_factory=list)
    """Each with its line and its value."""
    dialects: tuple[Reader, ...] = (parse_move,)
    """The ways in which the moves may be meant, the likeliest first."""
    dialects_can_clash: bool = False
    result: str | None = None
    presumed_result: str = "*"
    """Holds if the record states none. May be the `win` or `loss` of the side to move."""
    board_has_last_word: bool = True
    """Whether an end that the last position shows goes before the presumed result."""
    warnings: list[str] = field(default_factory=list)
    moves: int = 0
    _length: int = 0

    def error(self, line: int, cause: str) -> NotationError:
        return located(MalformedError(cause), self.source, line)

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Give this line to any error that the block raises."""
        try:
            yield
        except NotationError as error:
            raise located(error, self.source, line) from None

    def warn(self, line: int, message: str) -> None:
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings.append(at_line(self.source, line, message))

    def pass_over(self, line: int, text: str) -> None:
        self.warn(line, f"ignored text outside a game: {quoted(text.strip())}")

    def count(self, line: int, text: str) -> None:
        """Charge a line of the file to this game."""
        self._length += len(text) + 1
        if self._length > MAX_GAME_LENGTH:
            raise self.error(line, f"a game has at most {MAX_GAME_LENGTH:,} characters")

    def add_header(self, line: int, name: str, value: str) -> None:
        self.line = self.line or line
        value = one_line(value)
        if self.headers.get(name, value) != value:
            self.warn(line, f"the header {quoted(name)} comes twice; the last one holds")
        self.headers[name], self.header_lines[name] = value, line
        if len(self.headers) > MAX_HEADERS:
            raise self.error(line, f"a game has at most {MAX_HEADERS:,} headers")

    def add_move(self, line: int, text: str) -> None:
        self.line = self.line or line
        self.steps.append(("move", line, text))
        self.moves += 1
        if self.moves > MAX_MOVES:
            raise self.error(line, f"a game has at most {MAX_MOVES:,} moves")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise MalformedError(f"variations nest at most {MAX_NESTING} deep")


def comment_lines(comment: str) -> list[str]:
    """A comment as files hold it: no control characters, and no blanks at the ends."""
    if comment.isprintable():
        return [comment.strip()] if comment.strip() else []
    text = _CONTROL.sub(" ", comment.replace("\r\n", "\n").replace("\r", "\n")).strip()
    return [line.rstrip() for line in text.split("\n")] if text else []


def one_line(text: str) -> str:
    return " ".join(comment_lines(text))

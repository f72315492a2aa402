"""A game as a parser found it, before any move is checked. All formats meet here."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from ..errors import MalformedError, NotationError, at_line, located, quoted
from ..spelling import Reader, looks_like_a_move, parse_move
from ..variants import Variant
from .endings import result_in_header
from .glyphs import split_glyphs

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
    "first_players_remark",  # an evaluation that holds only if the move has no other
    "first_players_mate",  # in whole moves after this one, with the depth
    "open",  # a side line that replaces the last move
    "close",
    "branch",  # a side line after this many plies of the current one
    "position",  # which the moves so far must have led to
    "candidate",  # a move that must be legal here, but is not played
    "check_or_promotion",  # a candidate whose + could be either
]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ud800-\udfff]")
_BEGINS_LIKE_A_MOVE = re.compile(
    r"[▲△☗☖▽▼]|[0-9]{1,3}(?:[.):]|\s)\s*\S|[+-]\w{4}|同\s*\S{1,4}$|[A-Za-z]?[0-9][0-9一二三四五六]?[ぁ-ー]{2}"
)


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
    squares_are_open: bool = False
    """Whether nothing says from which side the ranks of lettered squares count."""
    fallback: "Draft | None" = None
    """Another reading of the same text, for when this one breaks the rules."""
    rival: Reader | None = None
    """The one dialect that counts them from the top, if both ways are tried."""
    has_branches: bool = False
    result: str | None = None
    summary: str = ""
    """What the record says of its end, in words."""
    presumed_result: str = "*"
    """Holds if the record states none. May be the `win` or `loss` of the side to move."""
    board_has_last_word: bool = True
    """Whether an end that the last position shows goes before the presumed result."""
    warnings: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """The warnings that concern the result or the players."""
    moves: int = 0
    unread: tuple[int, str] | None = None
    """The first line that looks like moves but was not read as any."""
    failure: NotationError | None = None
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

    def doubt(self, line: int, message: str) -> None:
        if len(self.doubts) < MAX_WARNINGS:
            self.doubts.append(at_line(self.source, line, message))
            self.warnings.append(self.doubts[-1])

    def state_result(self, line: int, result: str) -> None:
        """A record may give its result in several places. The last holds, but they should agree."""
        if self.result not in (None, "*") and result not in (self.result, "*"):
            self.doubt(line, f"the record gives two results, {self.result} and {result}")
        if result != "*" or not self.result:
            self.result = result

    def fail(self, error: NotationError) -> bool:
        """Give the game up, so that its other lines cost no memory. Return whether it is news."""
        is_news, self.failure = not self.failure, self.failure or error
        self.steps, self.headers, self.header_lines = [], {}, {}
        self.moves, self._length = min(self.moves, 1), 0
        return is_news

    def absorb(self, leftovers: "Draft") -> None:
        """Take over what stood below this game and began no other."""
        for name, value in leftovers.headers.items():
            self.headers.setdefault(name, value)
            self.header_lines.setdefault(name, leftovers.header_lines.get(name, self.line))
            if self.headers[name] != value:
                self.pass_over(leftovers.header_lines.get(name, self.line), f"{name}: {value}")
        self.warnings += leftovers.warnings
        self.doubts += leftovers.doubts
        self.steps += leftovers.steps
        self.unread = self.unread or leftovers.unread

    def note_unread(self, line: int, text: str) -> None:
        if self.line and not self.unread and resembles_moves(text):
            self.unread = line, text.strip()

    def pass_over(self, line: int, text: str) -> None:
        self.note_unread(line, text)
        self.warn(line, f"ignored text outside a game: {quoted(text.strip())}")

    def count(self, line: int, text: str) -> None:
        """Charge a line of the file to this game."""
        self._length += len(text) + 1
        if "\ufffd" in text:
            self.warn(line, "some bytes do not fit the file's encoding, and were replaced")
        if self._length > MAX_GAME_LENGTH:
            raise self.error(line, f"a game has at most {MAX_GAME_LENGTH:,} characters")

    def add_header(self, line: int, name: str, value: str) -> None:
        self.line = self.line or line
        value = unicodedata.normalize("NFC", one_line(value))
        if self.headers.get(name, value) != value:
            report = self.doubt if name in ("Result", "White", "Black") else self.warn
            report(line, f"the header {quoted(name)} comes twice; the last one holds")
        self.headers[name], self.header_lines[name] = value, line
        if len(self.headers) > MAX_HEADERS:
            raise self.error(line, f"a game has at most {MAX_HEADERS:,} headers")

    def add_move(self, line: int, word: str) -> bool:
        """Add a move, a glyph, or a move with glyphs. Return whether there was a move."""
        text, nags = split_glyphs(word)
        if text:
            self.line = self.line or line
            self.steps.append(("move", line, text))
            self.moves += 1
            if self.moves > MAX_MOVES:
                raise self.error(line, f"a game has at most {MAX_MOVES:,} moves")
        for nag in nags:
            self.steps.append(("nag", line, nag))
        return bool(text)

    def move_texts(self) -> Iterator[str]:
        return (value for kind, _, value in self.steps if kind == "move")

    def stated_result(self) -> str | None:
        """What the `Result` header says, unless that is nothing."""
        written = self.headers.get("Result") or "*"
        result = result_in_header("*" if written == "?" else written)
        if not result:
            self.doubt(self.header_lines["Result"], f"ignored the unknown result {quoted(written)}")
        return None if result == "*" else result


DraftReader = Callable[[NumberedLines, str], Iterator[Draft]]


def resembles_moves(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text[:100]).strip()
    return bool(_BEGINS_LIKE_A_MOVE.match(plain)) or any(map(looks_like_a_move, plain.split()[:1]))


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

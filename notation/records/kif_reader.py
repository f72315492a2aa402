"""Reading KIF, the usual record of Japanese shogi programs and of lishogi."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from ..errors import NotationError, quoted
from ..spelling import japanese
from .draft import Draft, NumberedLines
from .endings import verdict_in
from .glyphs import NULL_MOVES
from .headers import usual_spelling
from .kif_diagram import RESERVE, Diagram
from .kif_notes import is_note, read_note, read_remark
from .kif_words import (
    BRANCH,
    CLOSINGS,
    ENGLISH_HEADER_NAMES,
    HEADER,
    SET_UP,
    SUMMARY,
    close,
    settle_headers,
    sum_up,
)

_SQUARE = "[0-9][0-9一二三四五六七八九]"
_NAME = "|".join(sorted({name for names in japanese.NAMES.values() for name in names}))
_NUMBER = re.compile(r"([0-9]{1,9})(?:[.\s]+|(?=[0-9][一二三四五六七八九]|[同▲△☗☖]))")
_MOVE_START = re.compile(
    f"[▲△☗☖▽]?(?:{_SQUARE}\\s*(?:{_NAME}|成?[飛角桂香龍竜馬])|同\\s*(?:{_NAME}))"
)
_LETTERED_MOVE_START = re.compile(f"[▲△☗☖▽]?[A-Ca-c][1-4]\\s*同?\\s*(?i:{_NAME})")
_COMMENT_ON_THE_LINE = re.compile(r"[*＊#]")
_MOVE_REMAINS = re.compile(f"^(?:[同仝一二三四五六七八九]|{_NAME})|(?:[打成]|{_NAME})$")
# A line with a square in brackets is a move, however damaged, and must not pass for a header.
_ORIGIN = re.compile(r"^[^:]*\([0-9]{2}\)")
_NEXT_MOVE = re.compile(r"(?<=.)(?=[▲△☗☖▽])")
_TIME = re.compile(
    r"\(\s*(?:([0-9]{1,4}):)?([0-9]{1,6}):\s*([0-9]{1,2}(?:\.[0-9]{1,3})?)\s*(?:/[0-9:.\s]*)?\)"
    r"(?:\s*\([0-9:./\s]*\))*$"  # Some programs add the time again when they save a file.
)
_HEADING = re.compile(r"手数\s*-")
_SIGNATURE = re.compile(r"(?:手合割|先手|後手|下手|上手)\s*:|\+-{9,27}\+$")
_MAX_MOVE_LINE_LENGTH = 1000


def _plain(text: str) -> str:
    """With digits, brackets, colons and spaces at their ASCII width."""
    return unicodedata.normalize("NFKC", text).strip()


def is_header(text: str) -> bool:
    """Whether a line is of KIF's headers or diagram, which other Japanese records have too."""
    plain = _plain(text[:200])
    return bool(_SIGNATURE.match(plain) or RESERVE.match(plain) or SUMMARY.match(plain))


def has_moves(text: str) -> bool:
    """Whether a line is one of KIF's moves, or their heading."""
    plain = _plain(text[:200])
    number = _NUMBER.match(plain)
    return bool(_MOVE_START.match(plain, number.end() if number else 0) or _HEADING.match(plain))


def _read_entry(text: str) -> tuple[tuple[str, ...], str | None, float | None]:
    """What follows a line's number: its moves, or else a closing word, and its time."""
    text, seconds = text.rstrip("+ "), None
    if ":" in text and (time := _TIME.search(text)):
        text = text[: time.start()].rstrip()
        seconds = 3600 * int(time[1] or 0) + 60 * int(time[2]) + float(time[3])
    return *_moves_or_word(text), seconds


@lru_cache(maxsize=8192)
def _moves_or_word(text: str) -> tuple[tuple[str, ...], str | None]:
    is_word = text.replace("-", "").replace(" ", "").isalpha()
    if (
        is_word
        and text not in NULL_MOVES
        and (text.lower() in CLOSINGS or not _MOVE_REMAINS.search(text))
    ):
        return (), text
    # KI2, the format's older sister, has several moves on a line.
    return tuple(_NEXT_MOVE.split(text)), None


def read(lines: NumberedLines, source: str) -> Iterator[Draft]:
    previous, parser = None, _Parser(source)
    for number, text in lines:
        failure = None
        try:
            while not parser.read_line(number, text):
                previous, parser = parser, _Parser(source)
        except NotationError as error:
            failure = error
        # Headers below the last game are its own, so it waits until another game is certain.
        if previous and (failure or parser.is_a_game()):
            yield from previous.finish()
            previous = None
        if failure and parser.draft.fail(failure):
            yield parser.draft
    if previous:
        previous.draft.absorb(parser.draft)
        parser = previous
    if parser.draft.line:
        yield from parser.finish()


class _Parser:
    """Gathers one game."""

    def __init__(self, source: str) -> None:
        self.draft = Draft(source, dialects=(japanese.read,))
        self.diagram = Diagram()
        self.in_moves = False
        self.in_main_line = True
        self.closed: tuple[int, str] | None = None
        """The line and the word that closed the current line of play."""
        self.first_number: int | None = None
        self.plies = 0
        """Along the current line of play."""
        self.last_comment = ""
        """Of the main line, unless a move or a closing word has come since."""

    def is_a_game(self) -> bool:
        return self.in_moves or bool(self.diagram.rows) or SET_UP in self.draft.header_lines

    def read_line(self, number: int, text: str) -> bool:
        """Return False, having read nothing, if the line begins another game."""
        draft = self.draft
        draft.count(number, text)
        text = text.strip()
        if not text or text[0] == "#":
            return True
        if text[0] == "&":
            self._add_comment(number, text)  # A bookmark's name.
            return True
        if text[0] in "*＊":
            self._add_comment(number, text[1:])
            return True
        plain = _plain(text)
        numbered = _NUMBER.match(plain)
        rest = plain[numbered.end() :] if numbered else plain
        written = int(numbered[1]) if numbered else None
        is_move = _MOVE_START.match(rest) or _LETTERED_MOVE_START.match(rest)
        if is_move or (self.in_moves and _ORIGIN.search(rest)):
            self._add_entry(number, written, rest, text)
        elif Diagram.holds(plain):
            if self.in_moves or self.diagram.repeats(plain):
                return False
            with draft.at(number):
                self.diagram.add(plain)
            draft.line, draft.position_line = draft.line or number, draft.position_line or number
        elif rest in CLOSINGS or (numbered and self._expects(written)):
            self._add_entry(number, written, rest, text)
        elif _HEADING.match(plain):
            if self.in_moves:
                return False
            self.in_moves, draft.line = True, draft.line or number
        elif plain.startswith("変化") and self.in_moves:
            self._add_branch(number, plain)
        elif SUMMARY.match(plain):
            self._add_summary(number, plain)
        elif header := HEADER.fullmatch(text):
            if not header[1].isidentifier():  # A damaged move may have a colon in its time.
                draft.note_unread(number, text)
            return self._add_header(number, _plain(header[1]), header[2])
        elif self.in_moves and not self.closed:
            raise draft.error(number, f"expected a move or a * comment, found {quoted(text)}")
        else:
            draft.pass_over(number, text)
        return True

    def _expects(self, written: int | None) -> bool:
        """Whether a line that begins with this number is a move, and not a title with a year."""
        if self.closed:
            return written == (self.first_number or 1) + self.plies + 1
        return self.in_moves or (written == 1 and self.is_a_game())

    def _add_header(self, number: int, name: str, value: str) -> bool:
        name = usual_spelling(ENGLISH_HEADER_NAMES.get(name, name))
        if self.in_moves or (name == SET_UP and name in self.draft.header_lines):
            return False
        self.draft.add_header(number, name, value)
        return True

    def _add_comment(self, number: int, text: str) -> None:
        steps = self.draft.steps
        if self.draft.moves and (note := read_note(text)):
            steps.append(("first_players_evaluation", number, note))
            return
        if self.draft.moves and not self.closed and (remark := read_remark(text)):
            steps.append(("first_players_remark", number, remark))
        if self.in_main_line and self.in_moves and not self.closed:
            self.last_comment = text
        # The writer puts spaces before a comment that would pass for a score.
        is_escaped = is_note(text.lstrip(" "))
        steps.append(("comment", number, re.sub("^  ?", "", text) if is_escaped else text))

    def _add_entry(self, number: int, written: int | None, plain: str, line: str) -> None:
        """A move or a closing word, and any comment after it."""
        self._add_moves(number, written, _COMMENT_ON_THE_LINE.split(plain, 1)[0].rstrip())
        for comment in _COMMENT_ON_THE_LINE.split(line, 1)[1:]:
            self._add_comment(number, comment.strip())

    def _add_moves(self, number: int, written: int | None, text: str) -> None:
        draft = self.draft
        self.in_moves, draft.line = True, draft.line or number
        if self.closed:
            line, closing = self.closed
            raise draft.error(line, f"{quoted(closing)} is not a move, but line {number} plays on")
        if len(text) > _MAX_MOVE_LINE_LENGTH:
            raise draft.error(number, f"{quoted(text)} is too long for a move")
        self._check_number(number, written)
        if self.in_main_line:
            self.last_comment = ""
        moves, word, seconds = _read_entry(text)
        if word:
            self._close(number, word)
            return
        for move in moves:
            if not draft.add_move(number, move):
                raise draft.error(number, f"expected a move, found {quoted(text)}")
        self.plies += len(moves)
        if seconds is not None:
            draft.steps.append(("seconds", number, seconds))

    def _check_number(self, number: int, written: int | None) -> None:
        if self.first_number is None:
            self.first_number = max(1, written or 1) if self.diagram.rows else 1
        expected = self.first_number + self.plies
        if written not in (None, expected):
            raise self.draft.error(number, f"expected move number {expected}, found {written}")

    def _close(self, number: int, word: str) -> None:
        draft, self.closed = self.draft, (number, word)
        closing = CLOSINGS.get(word.lower())
        if closing is None:
            draft.warn(number, f"ignored the unknown closing word {quoted(word)}")
        elif self.in_main_line:
            close(draft, closing)

    def _add_summary(self, number: int, text: str) -> None:
        self.in_moves, self.closed = True, self.closed or (number, text)
        self.draft.line = self.draft.line or number
        if self.in_main_line:
            sum_up(self.draft, number, text)

    def _add_branch(self, number: int, text: str) -> None:
        match = BRANCH.fullmatch(text)
        if not match:
            raise self.draft.error(number, f"expected such as 変化：4手, found {quoted(text)}")
        self.plies = int(match[1]) - (self.first_number or 1)
        self.draft.steps.append(("branch", number, self.plies))
        self.in_main_line, self.closed = False, None

    def finish(self) -> Iterator[Draft]:
        """The game, unless it has failed before."""
        draft = self.draft
        if draft.failure:
            return
        # lishogi gives some endings only as a sentence.
        if not draft.summary and (verdict := verdict_in(self.last_comment)):
            draft.result = verdict.result
            if verdict.termination:
                draft.headers.setdefault("Termination", verdict.termination)
        try:
            with draft.at(draft.position_line):
                plies = max(self.diagram.plies or 0, (self.first_number or 1) - 1)
                draft.position = self.diagram.sfen(plies)
            settle_headers(draft)
        except NotationError as error:
            draft.fail(error)
        yield draft

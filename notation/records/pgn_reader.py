"""Reading PGN, as XBoard, pychess and people write it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from ..board import Board
from ..errors import quoted
from ..game import RESULTS
from ..moves import Move
from ..spelling import Reader, looks_like_a_move, parse_move, san
from .draft import Draft, NumberedLines, check_nesting
from .headers import settle_variant, usual_spelling
from .pgn_notes import read_notes

TAG_START = re.compile(r'\s*\[\s*(\w[\w+#=:-]*)\s*["“]')
GAME_START = re.compile(r'\s*\[Event "')
XBOARD_DIAGRAM = re.compile(r"-{14}\s.*to\splay\s+-{14}\s*", re.S)
UNKNOWN = ("?", "????.??.??")
_TAG = re.compile(r'\s*\[\s*(\w[\w+#=:-]*)\s*"((?:[^"\\]|\\.)*+)"\s*\]')
# XBoard does not escape the quotes and backslashes in a name.
_UNESCAPED_TAG = re.compile(TAG_START.pattern + r'(.*)["”]\s*\]\s*$')
_TOKEN = re.compile(r"\{[^}]*\}?|;.*|[()]|\$?[^\s{();$]+|\$")
NUMBERED = re.compile(r"\s*\d+\s*[.．]")
_MOVE_NUMBER = re.compile(r"[0-9]*\.+|[0-9]+$")
_NAG = re.compile(r"\$(25[0-5]|2[0-4][0-9]|1?[0-9]{1,2})")
_GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
_CHECK_OR_PROMOTION = re.compile(r"[PSC]?[a-e1-6x]+\+")


def is_movetext(text: str) -> bool:
    """Whether a line that has no tags above it begins a game's moves."""
    words = [move for word in text[:200].split() if (move := _read_word(word)[0])]
    return any(map(looks_like_a_move, words if NUMBERED.match(text) else words[:1]))


def read(lines: NumberedLines, source: str) -> Iterator[Draft]:
    parser = _Parser(lines, source)
    for number, text in lines:
        if parser.begins_a_game(text):
            yield parser.finish()
            parser = _Parser(lines, source)
        parser.read_line(number, text)
    if parser.draft.line:
        yield parser.finish()


@lru_cache(maxsize=8192)
def _read_short_word(word: str) -> tuple[str, int]:
    word = unicodedata.normalize("NFKC", word).replace("⁄", "/").replace("–", "-")
    if number := _MOVE_NUMBER.match(word):
        word = word[number.end() :]
    if nag := _NAG.fullmatch(word):
        return "", int(nag[1])
    move = word.rstrip("!?")
    glyph = word[len(move) :]
    return (move, _GLYPHS[glyph]) if glyph in _GLYPHS else (move or word, 0)


def _read_word(word: str) -> tuple[str, int]:
    """The move or result in a word, without its number, and its annotation; either may be empty."""
    return _read_short_word(word) if len(word) < 40 else (word, 0)


def _or_any_notation(dialect: Reader) -> Reader:
    def read_move(board: Board, text: str) -> Move:
        return dialect(board, text) if san.SHAPE.fullmatch(text) else parse_move(board, text)

    return read_move


_XBOARD, _PYCHESS = _or_any_notation(san.read_xboard), _or_any_notation(san.read_pychess)


class _Parser:
    """Gathers one game."""

    def __init__(self, lines: NumberedLines, source: str) -> None:
        self.lines = lines
        self.draft = Draft(source)
        self.open_variations: list[int] = []
        self.after_blank = False
        self.after_move = False
        self.number = 0

    def begins_a_game(self, text: str) -> bool:
        draft = self.draft
        if tag := TAG_START.match(text):
            repeated = self.after_blank and usual_spelling(tag[1]) in draft.header_lines
            return bool(draft.moves or draft.result or repeated)
        return bool(draft.result) and is_movetext(text)

    def read_line(self, number: int, text: str) -> None:
        draft, self.number = self.draft, number
        draft.count(number, text)
        text = text.strip()
        self.after_blank = not text
        if not text or text[0] in "%#":
            return
        if TAG_START.match(text):
            self._read_movetext(self._read_tags(text))
        elif (draft.line and not draft.result) or text[0] in "{;" or is_movetext(text):
            self._read_movetext(text)
        else:
            draft.pass_over(number, text)

    def _read_tags(self, text: str) -> str:
        """Return what follows them on the line."""
        start = 0
        while TAG_START.match(text, start):
            if match := _TAG.match(text, start):
                value = re.sub(r'\\(["\\])', r"\1", match[2])
            elif match := _UNESCAPED_TAG.match(text, start):
                value = match[2]
            else:
                raise self.draft.error(
                    self.number, f'expected a tag such as [White "name"], found {quoted(text)}'
                )
            name = usual_spelling(match[1])
            self.draft.add_header(self.number, name, value)
            start = match.end()
        return text[start:]

    def _read_movetext(self, text: str) -> None:
        steps = self.draft.steps
        while text:
            tokens, text = _TOKEN.findall(text), ""
            for token in tokens:
                if token[0] == "{":
                    comment = token[1:-1]
                    if token[-1] != "}":
                        comment, text = self._read_rest_of_comment(token[1:])
                    self._add_comment(comment)
                elif token[0] == ";":
                    steps.append(("comment", self.number, token[1:].removeprefix(" ")))
                elif token in "()":
                    self._add_bracket(token)
                else:
                    self._add_word(token)

    def _read_rest_of_comment(self, beginning: str) -> tuple[str, str]:
        """The whole comment, and what follows it on its last line."""
        opened, parts = self.number, [beginning]
        for number, text in self.lines:
            self.number = number
            self.draft.count(number, text)
            if GAME_START.match(text):
                break
            part, brace, rest = text.partition("}")
            parts.append(part)
            if brace:
                return "\n".join(parts), rest
        raise self.draft.error(opened, "the comment that opens here is never closed with }")

    def _add_comment(self, comment: str) -> None:
        draft = self.draft
        if self.after_move:
            notes, comment = read_notes(comment)
            for kind, value in notes:
                draft.steps.append((kind, self.number, value))
        elif not draft.steps and XBOARD_DIAGRAM.fullmatch(comment):
            return
        self.after_move = False
        if comment := comment.strip():
            draft.steps.append(("comment", self.number, comment))

    def _add_bracket(self, bracket: str) -> None:
        self.after_move = False
        if self.draft.result:
            raise self.draft.error(self.number, f"found {bracket} after the result")
        if bracket == "(":
            self.open_variations.append(self.number)
            with self.draft.at(self.number):
                check_nesting(len(self.open_variations))
        elif self.open_variations:
            self.open_variations.pop()
        else:
            raise self.draft.error(self.number, "found ) with no variation to close")
        self.draft.steps.append(("open" if bracket == "(" else "close", self.number, None))

    def _add_word(self, token: str) -> None:
        draft = self.draft
        word, nag = _read_word(token)
        if draft.result:
            raise draft.error(self.number, f"found {quoted(token)} after the result")
        if word in RESULTS:
            # Some programs close a variation with a result of its own.
            draft.result = None if self.open_variations else word
        elif word:
            draft.add_move(self.number, word)
            self.after_move = True
        if nag:
            draft.steps.append(("nag", self.number, nag))

    def finish(self) -> Draft:
        draft = self.draft
        if self.open_variations:
            opened = self.open_variations[-1]
            raise draft.error(opened, "the variation that opens here is never closed with )")
        headers = {name: value for name, value in draft.headers.items() if value not in UNKNOWN}
        draft.headers = headers
        fen, sfen = headers.get("FEN", ""), headers.get("SFEN", "")
        # An SFEN tag only adds the exact move number, so a FEN that was edited since overrules it.
        tag = "SFEN" if sfen and (not fen or fen.startswith(sfen.split()[0])) else "FEN"
        draft.position, draft.position_line = (
            headers.get(tag) or None,
            draft.header_lines.get(tag, 0),
        )
        if headers.get("SetUp") == "1" and not draft.position:
            raise draft.error(
                draft.header_lines["SetUp"], "the SetUp tag promises a missing FEN tag"
            )
        settle_variant(draft)
        self._settle_result()
        self._settle_dialect()
        return draft

    def _settle_result(self) -> None:
        draft = self.draft
        closing, written = draft.result, draft.headers.get("Result") or "*"
        tagged = _read_word("".join(written.split()))[0]
        if tagged not in RESULTS:
            draft.warn(
                draft.header_lines["Result"], f"ignored the unknown result {quoted(written)}"
            )
        elif tagged != "*":
            if closing is None and draft.moves:
                draft.warn(self.number, "no result follows the moves: the game may be cut short")
            elif closing not in (None, tagged):
                draft.warn(
                    self.number, f"the Result tag is {tagged}, but the moves end in {closing}"
                )
            draft.result = tagged if closing in (None, "*") else closing

    def _settle_dialect(self) -> None:
        draft = self.draft
        origin = draft.headers.get("Event", "") + draft.headers.get("Site", "")
        if "VariantMen" in draft.headers:
            draft.dialects = (_XBOARD,)
        elif "pychess" in origin.lower():
            draft.dialects = (_PYCHESS, _XBOARD)
        else:
            draft.dialects = (_XBOARD, _PYCHESS)
            moves = (value for kind, _, value in draft.steps if kind == "move")
            draft.dialects_can_clash = any(map(_CHECK_OR_PROMOTION.fullmatch, moves))

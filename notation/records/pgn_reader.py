"""Reading PGN, as XBoard, pychess and people write it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..errors import NotationError, quoted
from ..spelling import looks_like_a_move
from .algebraic import PYCHESS, XBOARD, leave_dialect_open
from .draft import Draft, NumberedLines, check_nesting
from .endings import RESULT, plain_word, result_in_header, result_of, split_result
from .glyphs import split_glyphs
from .headers import settle_variant, usual_spelling
from .pgn_notes import read_notes

TAG_START = re.compile(r'\s*\[\s*(\w[\w+#=:-]*)\s*["“]')
GAME_START = re.compile(r'\s*\[Event "')
XBOARD_DIAGRAM = re.compile(r"-{14}\s.*to\splay\s+-{14}\s*", re.S)
UNKNOWN = ("?", "????.??.??")
_TAG = re.compile(r'\s*\[\s*(\w[\w+#=:-]*)\s*"((?:[^"\\]|\\.)*+)"\s*\]')
# XBoard does not escape the quotes and backslashes in a name.
_UNESCAPED_TAG = re.compile(TAG_START.pattern + r'(.*)["”]\s*\]\s*$')
_TOKEN = re.compile(rf"\{{[^}}]*\}}?|;.*|[()]|{RESULT}(?![^\s{{();\[])|\$?[^\s{{();$]+|\$")
NUMBERED = re.compile(r"\s*\d+\s*[.．]")
_FIRST_MOVE = re.compile(r"\s*1\.(?!\.)")
_MOVE_NUMBER = re.compile(r"[0-9]*\.+|(?!0000)[0-9]+$")
_RESIGNATIONS = {f"resign{ending}{stop}" for ending in ("", "s", "ed") for stop in ("", ".")}


def is_movetext(text: str) -> bool:
    """Whether a line that has no tags above it begins a game's moves."""
    words = [move for word in text[:200].split() if (move := split_glyphs(_read_word(word)[0])[0])]
    return any(map(looks_like_a_move, words if NUMBERED.match(text) else words[:1]))


def read(lines: NumberedLines, source: str) -> Iterator[Draft]:
    parser = _Parser(lines, source)
    for line in lines:
        waiting: tuple[int, str] | None = line
        while waiting:
            number, text = waiting
            if parser.begins_a_game(text):
                yield from parser.finish()
                parser = _Parser(lines, source)
            try:
                parser.read_line(number, text)
            except NotationError as error:
                if parser.draft.fail(error):
                    yield parser.draft
            waiting, parser.next_games_line = parser.next_games_line, None
    if parser.draft.line:
        yield from parser.finish()


@lru_cache(maxsize=8192)
def _read_short_word(word: str) -> tuple[str, str | None]:
    word = plain_word(word)
    number = None if result_of(word) else _MOVE_NUMBER.match(word)
    return split_result(word[number.end() :] if number else word)


def _read_word(word: str) -> tuple[str, str | None]:
    """The word at ASCII's width, without its move number, and the result that it is or ends in."""
    return _read_short_word(word) if len(word) < 40 else (word, None)


def _is_remark(text: str) -> bool:
    """Whether the rest of a line is plain words, with no move, result or comment among them."""
    words = (_read_word(token[0]) for token in _TOKEN.finditer(text))
    return not any(
        result or word[:1] in ("{", "[") or looks_like_a_move(word) for word, result in words
    )


class _Parser:
    """Gathers one game."""

    def __init__(self, lines: NumberedLines, source: str) -> None:
        self.lines = lines
        self.draft = Draft(source)
        self.open_variations: list[int] = []
        self.after_blank = False
        self.after_move = False
        self.number = 0
        self.in_moves = False
        self.next_games_line: tuple[int, str] | None = None
        """Met in the search for the end of a comment, or after a result."""

    def begins_a_game(self, text: str) -> bool:
        draft = self.draft
        if tag := TAG_START.match(text):
            repeated = self._repeats_the_tags(usual_spelling(tag[1]))
            return bool(
                draft.moves or draft.result or repeated or (draft.failure and self.in_moves)
            )
        if draft.failure and _FIRST_MOVE.match(text):
            return self.in_moves
        return bool(draft.result or draft.presumed_result == "loss") and is_movetext(text)

    def _repeats_the_tags(self, name: str) -> bool:
        """Whether the tag begins the next of several games that have no moves."""
        seen = self.draft.header_lines
        is_whole = len(seen.keys() & {"White", "Black", "Result"}) > 1
        if name not in seen:
            return name == "Event" and self.after_blank and is_whole and "Result" in seen
        return self.after_blank or (is_whole and name in (next(iter(seen)), "White"))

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
        self.in_moves = self.in_moves or bool(text)
        while text:
            matches, text = _TOKEN.finditer(text), ""
            for match in matches:
                token = match[0]
                if token[0] == "{":
                    comment = token[1:-1]
                    if token[-1] != "}":
                        comment, text = self._read_rest_of_comment(token[1:])
                    self._add_comment(comment)
                elif token[0] == ";":
                    steps.append(("comment", self.number, token[1:].removeprefix(" ")))
                elif self.draft.result and TAG_START.match(match.string, match.start()):
                    # Files were joined, and the first had no line break at its end.
                    self.next_games_line = self.number, match.string[match.start() :]
                    break
                elif self.draft.result and _is_remark(rest := match.string[match.start() :]):
                    self._add_comment(rest)  # As in 1-0 (forfeit).
                    break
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
                self.next_games_line = number, text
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
        word, result = _read_word(token)
        # A game that was never played may repeat its tag's +/-, which elsewhere is a glyph.
        if not draft.moves and token == draft.headers.get("Result") and result_in_header(token):
            word, result = "", result_in_header(token)
        if draft.result and (word or not result):
            raise draft.error(self.number, f"found {quoted(token)} after the result")
        if word and draft.presumed_result == "loss":
            raise draft.error(self.number, f"found {quoted(token)} after the resignation")
        if word.lower() in _RESIGNATIONS and not self.open_variations:
            draft.headers.setdefault("Termination", "resign")
            draft.presumed_result = "loss"
        elif draft.add_move(self.number, word):
            self.after_move = True
        # Some programs close a variation with a result of its own.
        if result and not self.open_variations:
            draft.state_result(self.number, result)

    def finish(self) -> Iterator[Draft]:
        """The game, unless it has failed before."""
        if not self.draft.failure:
            try:
                self._settle()
            except NotationError as error:
                self.draft.fail(error)
            yield self.draft

    def _settle(self) -> None:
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

    def _settle_result(self) -> None:
        draft = self.draft
        closing, tagged = draft.result, draft.stated_result()
        if tagged:
            if closing is None and draft.moves:
                draft.warn(self.number, "no result follows the moves: the game may be cut short")
            elif closing not in (None, tagged):
                report = draft.warn if closing == "*" else draft.doubt
                report(self.number, f"the Result tag is {tagged}, but the moves end in {closing}")
            draft.result = tagged if closing in (None, "*") else closing

    def _settle_dialect(self) -> None:
        draft = self.draft
        origin = "".join(draft.headers.get(name, "") for name in ("Event", "Site", "Variant"))
        if "VariantMen" in draft.headers:
            draft.dialects = (XBOARD,)
        elif "pychess" in origin.lower() or "gorogoroplus" in origin.lower():
            draft.dialects = (PYCHESS, XBOARD)
        else:
            leave_dialect_open(draft)

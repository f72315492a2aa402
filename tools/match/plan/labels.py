"""Lists of openings as people type them: one a line, after a number, a bullet or a name."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, cast

from notation import NotationError, Variant, parse_games
from notation.records.endings import RESULT
from notation.records.usi import BOARD, words_of
from notation.spelling import looks_like_a_move

_LINES_TO_TELL = 100
_LABELS = [
    re.compile(r"\s*(?:\(?\d{1,9}(?:[.．):,]|\s+-?\s?)|[-*•]\s)\s*"),
    re.compile(r"[^#＃;/]{1,100}?(?:[:：]|\s[-–—=]\s)\s*"),
    # A first column, unless it could be a mistyped move.
    re.compile(r"(?:(?![a-z]\d|\d[a-z])[^#＃;/]){1,100}?[\t,]\s*"),
]
_HEADING = re.compile(r"[^#＃;/]{1,100}[:：]\s*")
_FIRST_WORD = re.compile(r"\s*([^\s,!?]*)")
_KEYWORDS = ("position", "startpos", "sfen", "fen", "moves")
_FIRST_MOVE = re.compile(r"\s*1\.")
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+")
_FINISHED = re.compile(rf"(?:{RESULT})\s*$")


def without_labels(
    lines: Iterator[str], name: str, variant: str | Variant, format: str | None
) -> IO[str]:
    """The file for the record reader, with each line where it was.

    Numbered lines may also be the moves of one game, so the first are tried both ways.
    """
    head = list(islice(lines, _LINES_TO_TELL))
    bare = list(map(_unlabelled, head))
    if bare == head:
        is_list = all(_begins_a_game(line) for line in head if words_of(line))
    else:
        listed, list_errors = _try(bare, variant, format)
        games, errors = _try(head, variant, format)
        is_list = listed > games and bool(errors or not list_errors)
        is_list |= listed == games and errors > list_errors == 0
        if is_list and not errors and any(map(_FIRST_MOVE.match, head)):
            is_list = not any(map(_FINISHED.search, head))
            if is_list:
                message = "warning: %s: each line is an opening; end them in * if they are one game"
                logging.getLogger(__name__).warning(message, name)
    text = chain(bare, map(_unlabelled, lines)) if is_list else chain(head, lines)
    return cast(IO[str], _Text(text, name))


class _Text:
    """As much of an open file as the reader needs."""

    def __init__(self, lines: Iterable[str], name: str) -> None:
        self._lines, self.name = (line + "\n" for line in lines), name

    def read(self, size: int) -> str:
        return next(self._lines, "")


def _try(lines: Sequence[str], variant: str | Variant, format: str | None) -> tuple[int, int]:
    """How many games they hold, and how many errors."""
    errors: list[NotationError] = []
    try:
        games = parse_games("\n".join(lines), variant, format=format, on_error=errors.append)
        return sum(1 for _ in games), len(errors)
    except NotationError:
        return 0, 1


def _unlabelled(line: str) -> str:
    if _begins_a_game(line):
        return line
    for rest in (line, *(line[found.end() :] for each in _LABELS if (found := each.match(line)))):
        moves = _MOVE_NUMBER.sub("", rest) if _FIRST_MOVE.match(rest) else rest
        if _begins_a_game(moves.lstrip('"')):
            return moves.replace('"', "") if moves.startswith('"') else moves
    return "" if _HEADING.fullmatch(line) else line


def _begins_a_game(text: str) -> bool:
    found = _FIRST_WORD.match(text[:200])
    word = found[1] if found else ""
    return word.lower() in _KEYWORDS or looks_like_a_move(word) or bool(BOARD.fullmatch(word))

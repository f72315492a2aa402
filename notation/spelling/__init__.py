"""Single moves in every notation, both ways."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from ..base_board import BaseBoard
from ..errors import MalformedError, quoted
from ..moves import Move
from . import japanese, san, western, words
from .pattern import malformed

MAX_MOVE_LENGTH = 200

Reader = Callable[[BaseBoard, str], Move]
_Writer = Callable[[BaseBoard, Move], str]
_NOTATIONS: dict[str, tuple[_Writer, Reader]] = {
    "usi": (lambda _, move: move.usi(), BaseBoard.parse_usi),
    "uci": (lambda _, move: move.uci(), BaseBoard.parse_uci),
    "san": (san.write, san.read),
    "western": (western.write, western.read),
    "japanese": (japanese.write, japanese.read),
    "english": (words.ENGLISH.write, words.read),
    "french": (words.FRENCH.write, words.read),
}
MOVE_NOTATIONS = tuple(_NOTATIONS)

_USI_SHAPE = re.compile(r"([1-9][a-i]|[a-z][*@])[1-9][a-i][+=]?", re.I)
_UCI_SHAPE = re.compile(r"([a-i][1-9]|[a-z][*@])[a-i][1-9][+=]?", re.I)
_JAPANESE_LETTER = re.compile("[\u3040-\u9fff▲△☗☖▽▼]")


def format_move(board: BaseBoard, move: Move, notation: str = "usi") -> str:
    """Write a move that is legal on the board, in one of `MOVE_NOTATIONS`."""
    return _notation(notation)[0](board, board._checked(move, Move.usi))


def play_and_format(board: BaseBoard, moves: Iterable[Move], notation: str) -> Iterator[str]:
    """Write a line's moves, each of which is then played on the board."""
    for move in moves:
        yield format_move(board, move, notation)
        board.push(move)


def parse_move(board: BaseBoard, text: str, notation: str | None = None) -> Move:
    """The legal move that the text names, in the given notation or else in any."""
    if len(text) > MAX_MOVE_LENGTH:
        raise malformed(text, f"a move has at most {MAX_MOVE_LENGTH} characters")
    text = unicodedata.normalize("NFKC", text).strip().rstrip("!?")
    return (_reader_for(text) if notation is None else _notation(notation)[1])(board, text)


def _notation(name: str) -> tuple[_Writer, Reader]:
    if name not in _NOTATIONS:
        raise MalformedError(f"unknown notation {quoted(name)}: use {', '.join(MOVE_NOTATIONS)}")
    return _NOTATIONS[name]


def looks_like_a_move(word: str) -> bool:
    """Whether a word has the shape of a move in one of the notations with Latin letters."""
    shapes = (_USI_SHAPE, _UCI_SHAPE, san.SHAPE, western.SHAPE)
    return any(shape.fullmatch(word) for shape in shapes)


@lru_cache(maxsize=8192)
def _reader_for(text: str) -> Reader:
    if _USI_SHAPE.fullmatch(text):
        return BaseBoard.parse_usi
    if san.SHAPE.fullmatch(text):
        return san.read
    if _UCI_SHAPE.fullmatch(text):
        return BaseBoard.parse_uci
    if western.SHAPE.fullmatch(text):
        return western.read
    if _JAPANESE_LETTER.search(text):
        return japanese.read
    if words.NAME.search(text):
        return words.read
    raise malformed(text, "expected a move such as 2c2b, b2b3, Gc2, G-13 or 'kodama to 2b'")

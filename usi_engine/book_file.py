"""YaneuraOu's text format for opening books.

A position's `sfen` line is followed by its moves, as `MOVE REPLY VALUE DEPTH COUNT`. What the
builder needs besides goes in comments, which other programs skip.
"""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from notation import Board, MalformedError, Move, NotationError, Score, Variant, get_variant
from notation.errors import located, quoted

HEADER = "#YANEURAOU-DB2016 1.00"
# The game that books are for, under either of its rule sets.
GAME = "gorogoro"
# As in YaneuraOu, a mate is worth this much less its plies.
MATE = 32_000
LOWEST_MATE = MATE - 246

# Bytes. Every move is checked, which takes some seconds for a book of this size.
LARGEST_BOOK = 20_000_000

_NO_MOVE = ("none", "resign")
_RULES = re.compile(r"# rules (\S+)")
_SEARCHED = re.compile(r"# nodes ([0-9]{1,15})(?: others (-?[0-9]{1,5}))?")
_NUMBER = re.compile(r"[-+]?[0-9]{1,20}")
_MAX_DEPTH = 10_000
_REVERSED_PROMOTION = re.compile(r"(.)\+")


class BookMove(NamedTuple):
    """A move, the expected reply, and its worth to the side that plays it."""

    move: Move
    reply: Move | None
    value: int
    depth: int
    plays: int = 1
    """The file's count: how often the move was chosen."""

    @property
    def score(self) -> Score:
        if abs(self.value) < LOWEST_MATE:
            return Score.from_centipawns(self.value)
        plies = max(MATE - abs(self.value), 1)
        return Score.from_mate(plies if self.value > 0 else -plies)

    def mirror(self) -> "BookMove":
        return BookMove(self.move.mirror(), self.reply and self.reply.mirror(), *self[2:])


class Entry:
    """What a book knows of one position."""

    __slots__ = ("moves", "nodes", "others", "ply")

    def __init__(self, ply: int) -> None:
        self.ply = ply
        self.moves: list[BookMove] = []
        self.nodes = 0
        """Of the smallest search behind the moves; 0 if the file does not say."""
        self.others: int | None = None
        """The most that the search allowed to any move that is not listed, if there is one."""


def value_of(score: Score) -> int:
    if score.mate is None:
        return score.centipawns or 0
    return (MATE if score.mate > 0 else -MATE) - score.mate


def mirror_key(key: str) -> str:
    """Done on the text, since `Board.mirror` replays the game and this runs at every move."""
    rows, rest = key.split(" ", 1)
    reversed_rows = "/".join([row[::-1] for row in rows.split("/")])
    return _REVERSED_PROMOTION.sub(r"+\1", reversed_rows) + " " + rest


def key_of(board: Board) -> tuple[str, bool]:
    """The SFEN, with no move number, that stands for a position and its mirror image.

    The flag says that it is the mirror image's, so that moves must be mirrored too.
    """
    key = board.sfen().rpartition(" ")[0]
    twin = mirror_key(key)
    return min(key, twin), twin < key


def read_book(path: str | os.PathLike[str]) -> tuple[Variant | None, dict[str, Entry]]:
    """The rules that it was built under, if it says, and its entries. Every move is checked."""
    from notation.files import read_lines

    name, reader = os.fspath(path), _Reader()
    if (size := os.path.getsize(path)) > LARGEST_BOOK:
        raise MalformedError(f"{name} has {size:,} bytes, and a book has at most {LARGEST_BOOK:,}")
    for number, line in enumerate(read_lines(path), 1):
        try:
            reader.read(line)
        except NotationError as error:
            raise located(error, name, number) from None
    if not reader.has_header and not reader.entries:
        raise MalformedError(f"{name}: there is no position in it, and no line {HEADER}")
    return reader.rules, {key: entry for key, entry in reader.entries.items() if entry.moves}


def format_book(
    rules: Variant, entries: Mapping[str, Entry], notes: Mapping[str, list[str]] | None = None
) -> Iterator[str]:
    """The file's lines. Positions are sorted, so that they can be found without reading it all.

    `notes` are comment lines by position, and those of the file's head under an empty key.
    """
    notes = notes or {}
    yield f"{HEADER}\n# rules {rules.name}\n"
    yield from (f"{note}\n" for note in notes.get("", ()))
    for key, entry in sorted(entries.items()):
        others = "" if entry.others is None else f" others {entry.others}"
        yield f"sfen {key} {entry.ply + 1}\n# nodes {entry.nodes}{others}\n"
        yield from (f"{note}\n" for note in notes.get(key, ()))
        for move, reply, value, depth, plays in best_first(entry.moves):
            yield f"{move.usi()} {reply.usi() if reply else 'none'} {value} {depth} {plays}\n"


def best_first(moves: Iterable[BookMove]) -> list[BookMove]:
    return sorted(moves, key=lambda known: (-known.value, -known.plays, known.move.usi()))


class SortedText:
    """The text of `format_book`, of which only the entries that are asked for are read."""

    _MARK = "\nsfen "

    def __init__(self, text: str) -> None:
        self._text = text

    def get(self, key: str) -> Entry | None:
        text, wanted = self._text, f"{self._MARK}{key} "

        def next_entry(offset: int) -> str:
            start = text.find(self._MARK, offset)
            return text[start : start + len(wanted)] if start >= 0 else "~"

        offset = bisect_left(range(len(text)), wanted, key=next_entry)
        if next_entry(offset) != wanted:
            return None
        start = text.index(wanted, offset)
        end = text.find(self._MARK, start + 1)
        reader = _Reader()
        for line in text[start : end if end >= 0 else None].splitlines():
            reader.read(line)
        return reader.entries[key]


class _Reader:
    """Takes a file's lines. A position that comes twice, or mirrored, is merged."""

    def __init__(self) -> None:
        self.has_header = False
        self.rules: Variant | None = None
        self.entries: dict[str, Entry] = {}
        self._board: Board | None = None
        self._entry = Entry(0)
        self._mirrored = False

    def read(self, line: str) -> None:
        words = line.split()
        text = " ".join(words)
        if match := _SEARCHED.fullmatch(text):
            self._entry.nodes = int(match[1])
            self._entry.others = int(match[2]) if match[2] else None
        elif self._board is None and (match := _RULES.fullmatch(text)):
            self.rules = get_variant(match[1])
            if self.rules.common_name != GAME:
                raise MalformedError(f"a book is for the 5x6 game, not {self.rules}")
        elif text.startswith("#YANEURAOU-"):
            if text != HEADER:
                raise MalformedError(f"expected the header {HEADER}, found {quoted(text)}")
            self.has_header = True
        elif not words or text.startswith(("#", "//")):
            return
        elif words[0] == "sfen":
            self._board = Board(GAME, " ".join(words[1:]))
            key, self._mirrored = key_of(self._board)
            self._entry = self.entries.setdefault(key, Entry(self._board.ply()))
        elif self._board is None:
            raise MalformedError(f"expected sfen and a position, found {quoted(text)}")
        elif words[0].lower() not in _NO_MOVE:
            found = _read_move(self._board, words)
            found = found.mirror() if self._mirrored else found
            kept = [known for known in self._entry.moves if known.move != found.move]
            self._entry.moves = [*kept, found]


def _read_move(board: Board, words: list[str]) -> BookMove:
    """All but the move may be left out. Anything after the count is of no use here."""
    move, reply, *fields = (*words, *["none"] * 4)[:5]
    for field in fields[:2]:
        if field.lower() != "none" and not _NUMBER.fullmatch(field):
            raise MalformedError(f"expected a value and a depth, found {quoted(field)}")
    value, depth, plays = (int(field) if _NUMBER.fullmatch(field) else None for field in fields)
    if abs(value or 0) > MATE:
        raise MalformedError(f"a value lies between -{MATE} and {MATE}, but this is {value}")
    if abs(depth or 0) > _MAX_DEPTH:
        raise MalformedError(f"a depth is at most {_MAX_DEPTH}, but this is {depth}")
    board.push_usi(move)
    try:
        expected = board.parse_usi(reply)
    except NotationError:
        expected = None  # It is only a hint for pondering, and books have stale ones.
    return BookMove(board.pop(), expected, value or 0, depth or 0, 1 if plays is None else plays)

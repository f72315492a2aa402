"""Game records in PGN, KIF and USI lines. The reader works out which it has been given."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from ..errors import MalformedError, located, quoted
from ..files import Source, atomic_writer, name_of, read_lines
from ..game import Game
from ..variants import Variant, get_variant
from . import kif_reader, kif_writer, pgn_reader, pgn_writer, usi
from .draft import MAX_GAME_LENGTH, Draft, NumberedLines
from .replay import replay

_WRITERS = {"usi": usi.write, "pgn": pgn_writer.write, "kif": kif_writer.write}
RECORD_FORMATS = tuple(_WRITERS)
FORMATS_BY_SUFFIX = {".usi": "usi", ".sfen": "usi", ".pgn": "pgn", ".kif": "kif", ".kifu": "kif"}
_LINES_TO_TELL_FORMAT = 500


def read_games(source: Source, variant: str | Variant | None = None) -> Iterator[Game]:
    """Stream the games of a path or an open file, in any format and encoding.

    `variant` replaces the rules that a record names, and refuses a game on the other board.
    Errors name the file and the line; a file with no game is an error too.
    """
    name, wanted = name_of(source), None if variant is None else get_variant(variant)
    with closing(read_lines(source)) as texts:
        lines = enumerate(texts, 1)
        read, head = _choose_reader(lines, name)
        found = False
        for draft in read(chain(head, lines), name):
            found = True
            yield replay(draft, wanted)
    if not found:
        raise MalformedError(f"{name}: there is no game in it")


def parse_games(text: str, variant: str | Variant | None = None) -> Iterator[Game]:
    """Like `read_games`, for a string: a record, an SFEN or FEN, or a line of moves."""
    return read_games(io.StringIO(text), variant)


def format_game(game: Game, format: str) -> str:
    """The game in one of `RECORD_FORMATS`. Join such texts to make a file of many games."""
    return _writer(format)(game)


def write_games(
    path: str | os.PathLike[str], games: Iterable[Game], format: str | None = None
) -> None:
    """Write a file whole or not at all. The format defaults to the one that the suffix names.

    By custom, KIF in a `.kif` file is cp932; everything else is UTF-8.
    """
    suffix = Path(path).suffix.lower()
    if format is None and suffix not in FORMATS_BY_SUFFIX:
        suffixes = ", ".join(FORMATS_BY_SUFFIX)
        raise MalformedError(f"{path}: name a format, or end the file's name in one of {suffixes}")
    format = format or FORMATS_BY_SUFFIX[suffix]
    write = _writer(format)
    encoding = "cp932" if (format, suffix) == ("kif", ".kif") else "utf-8"
    with atomic_writer(path, encoding=encoding) as stream:
        for number, game in enumerate(games, 1):
            try:
                stream.write(write(game))
            except UnicodeEncodeError as error:
                raise MalformedError(
                    f"{path}: game {number} has {quoted(error.object[error.start])}, which the "
                    "cp932 of a .kif file cannot hold; name the file .kifu to write UTF-8"
                ) from None


def _writer(format: str) -> Callable[[Game], str]:
    if format not in _WRITERS:
        raise MalformedError(f"unknown format {quoted(format)}: use {', '.join(RECORD_FORMATS)}")
    return _WRITERS[format]


def _choose_reader(
    lines: NumberedLines, name: str
) -> tuple[Callable[[NumberedLines, str], Iterator[Draft]], list[tuple[int, str]]]:
    """The reader for the file's format, and the lines that it took to tell."""
    head, length = [], 0
    for number, text in lines:
        length += len(text) + 1
        if text.strip():
            head.append((number, text))
        if pgn_reader.TAG_START.match(text):
            return pgn_reader.read, head
        if text and kif_reader.is_kif(text):
            return kif_reader.read, head
        if len(head) == _LINES_TO_TELL_FORMAT or length > MAX_GAME_LENGTH:
            break
    # With no header to go by, numbered moves are PGN and bare ones are USI lines.
    for _, text in head:
        if pgn_reader.NUMBERED.match(text) and pgn_reader.is_movetext(text):
            return pgn_reader.read, head
        if usi.is_game(text):
            return usi.read, head
    texts = [(number, text) for number, text in head if not text.lstrip().startswith("#")]
    if not texts:
        raise MalformedError(f"{name}: there is no game in it")
    number, text = texts[0]
    cause = (
        "cannot tell the format: found no PGN tag, KIF header, SFEN, FEN or move "
        f"in the text that begins {quoted(text.strip())}"
    )
    raise located(MalformedError(cause), name, number)

"""The formats of game records: which there are, and writing them.

A reader gives drafts, whose moves `notation.replay` then checks.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import MalformedError, quoted
from ..files import atomic_writer
from ..tree import GameTree
from . import (
    clausecker,
    epd,
    japanese,
    kif_reader,
    kif_writer,
    lishogi,
    pgn_reader,
    pgn_writer,
    tanaka,
    usi,
)
from .draft import DraftReader


class _Format(NamedTuple):
    read: DraftReader
    write: Callable[[GameTree], str] | None = None
    suffixes: tuple[str, ...] = ()
    separator: str = ""
    """What stands between two games."""


_FORMATS = {
    "usi": _Format(usi.read, usi.write, (".usi", ".sfen")),
    "pgn": _Format(pgn_reader.read, pgn_writer.write, (".pgn",)),
    "kif": _Format(kif_reader.read, kif_writer.write, (".kif", ".kifu")),
    "epd": _Format(epd.read, epd.write, (".epd",)),
    "japanese": _Format(japanese.read, japanese.write),
    "tanaka": _Format(tanaka.read, tanaka.write, (".csa",), tanaka.SEPARATOR),
    "clausecker": _Format(clausecker.read, clausecker.write),
    "lishogi": _Format(lishogi.read),
}
READABLE_FORMATS = tuple(_FORMATS)
WRITABLE_FORMATS = tuple(name for name, format in _FORMATS.items() if format.write)
FORMATS_BY_SUFFIX = {
    suffix: name for name, format in _FORMATS.items() for suffix in format.suffixes
}


def reader_of(format: str) -> DraftReader:
    return _format(format, READABLE_FORMATS).read


def format_game(game: GameTree, format: str) -> str:
    """The game in one of `WRITABLE_FORMATS`."""
    return "".join(format_games([game], format))


def format_games(games: Iterable[GameTree], format: str) -> Iterator[str]:
    """Each game's text, such that together they make a file."""
    _, write, _, separator = _format(format, WRITABLE_FORMATS)
    assert write
    return (separator * bool(index) + write(game) for index, game in enumerate(games))


def write_games(
    path: str | os.PathLike[str], games: Iterable[GameTree], format: str | None = None
) -> None:
    """Write a file whole or not at all. The format defaults to the one that the suffix names.

    By custom, KIF in a `.kif` file is cp932; everything else is UTF-8.
    """
    suffix = Path(path).suffix.lower()
    if format is None and suffix not in FORMATS_BY_SUFFIX:
        suffixes = ", ".join(FORMATS_BY_SUFFIX)
        raise MalformedError(f"{path}: name a format, or end the file's name in one of {suffixes}")
    format = format or FORMATS_BY_SUFFIX[suffix]
    texts = format_games(games, format)
    encoding = "cp932" if (format, suffix) == ("kif", ".kif") else "utf-8"
    with atomic_writer(path, encoding=encoding) as stream:
        for number, text in enumerate(texts, 1):
            try:
                stream.write(text)
            except UnicodeEncodeError as error:
                raise MalformedError(
                    f"{path}: game {number} has {quoted(error.object[error.start])}, which the "
                    "cp932 of a .kif file cannot hold; name the file .kifu to write UTF-8"
                ) from None


def _format(name: str, choices: tuple[str, ...]) -> _Format:
    if name not in choices:
        raise MalformedError(f"unknown format {quoted(name)}: use {', '.join(choices)}")
    return _FORMATS[name]

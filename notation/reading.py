"""Reading games from files and strings, in any format."""

import io
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain

from .errors import MalformedError, NotationError
from .files import Source, name_of, read_lines
from .game import Game
from .interpretation import game_of
from .records import clausecker, reader_of
from .records.recognition import choose_reader
from .variants import Variant, get_variant


def read_games(
    source: Source,
    variant: str | Variant | None = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    on_error: Callable[[NotationError], object] | None = None,
) -> Iterator[Game]:
    """Stream the games of a path or an open file. Its format and encoding need not be named.

    `variant` replaces the rules that a record names, and refuses a game on the other board.
    Errors name the file and the line; a file with no game is an error too. With `on_error`,
    a bad game's error goes to that function, and the games after it are still read.
    """
    name, wanted = name_of(source), None if variant is None else get_variant(variant)
    with closing(read_lines(source, encoding=encoding)) as texts:
        lines = enumerate(texts, 1)
        read, head = (reader_of(format), []) if format else choose_reader(lines, name)
        number, previous = 0, None
        for number, draft in enumerate(read(chain(head, lines), name), 1):
            if draft.squares_are_open and not format:
                clausecker.weigh_squares(draft)
            try:
                game = game_of(draft, wanted, previous)
            except NotationError as error:
                error.game = number
                if not on_error:
                    raise
                on_error(error)
            else:
                previous = game.variant
                yield game
    if not number:
        raise MalformedError(f"{name}: there is no game in it" + f" as {format}" * bool(format))


def parse_games(
    text: str,
    variant: str | Variant | None = None,
    *,
    format: str | None = None,
    on_error: Callable[[NotationError], object] | None = None,
) -> Iterator[Game]:
    """Like `read_games`, for a string: a record, a position, or a line of moves."""
    return read_games(io.StringIO(text), variant, format=format, on_error=on_error)

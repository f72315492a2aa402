"""What the options buy: a searcher with its memory, threads and network; table and book."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from notation import Variant
from notation.variants import RULEBOOK_VARIANTS

from . import options as known
from .book import Book
from .book_file import GAME
from .options import Option, OptionError, Value
from .search import NetworkError, Searcher

if TYPE_CHECKING:
    from .perfect.player import PerfectPlayer

_SEARCHER_OPTIONS = (known.HASH, known.THREADS, known.EVAL_FILE, *known.TUNABLE)


class Resources:
    """Keeps the searcher and the files in step with the variant and the options' `values`."""

    def __init__(
        self, variant: Variant, values: Mapping[str, Value], tell: Callable[[str], None]
    ) -> None:
        self.variant = variant
        self.searcher = Searcher(variant)
        self._values = values
        self._tell = tell
        self._perfect: PerfectPlayer | None = None
        self._book: Book | None = None

    def use_variant(self, variant: Variant) -> None:
        """Change the rules, and give the new searcher the old one's settings."""
        if variant is self.variant:
            return
        self.variant, self.searcher = variant, Searcher(variant)
        for option in _SEARCHER_OPTIONS:
            value = self._values[option.name]
            if value != option.default:
                try:
                    self.apply(option, value)
                except OptionError as error:
                    self._tell(str(error))

    def apply(self, option: Option, value: Value) -> None:
        """Put a new value into effect, or raise `OptionError` and change nothing."""
        if option is known.HASH:
            try:
                self.searcher.resize(int(value or 0))
            except (MemoryError, OverflowError):
                raise OptionError(
                    f"{value} MB of hash cannot be allocated; the old size stays"
                ) from None
        elif option is known.THREADS:
            self.searcher.set_threads(int(value or 0))
        elif option is known.CLEAR_HASH:
            self.searcher.clear()
        elif option is known.EVAL_FILE:
            self._load_network(_path(value))
        elif option in (known.TABLE_PATH, known.USE_TABLE):
            # Setting either again is also how a client picks up a table that was just solved.
            self._perfect = None
        elif option is known.BOOK_FILE:
            self._book = _read_book(path) if (path := _path(value)) else None
        elif option in known.TUNABLE:
            self.searcher.set_parameter(option.name, int(value or 0))

    def prepare(self, *, libraries: bool) -> None:
        """Open and start whatever is otherwise left to its first use."""
        self.searcher.prepare()
        self.perfect(libraries=libraries)
        self.book()

    def book(self) -> Book | None:
        """The opening book, if this variant has one and it is to be used."""
        if self.variant.common_name != GAME or not self._values[known.OWN_BOOK.name]:
            return None
        self._book = self._book or Book.shipped()
        return self._book

    def perfect(self, *, libraries: bool = True) -> "PerfectPlayer | None":
        """The solution of this variant, if it has one and it is to be used.

        Without `libraries`, a table that only platformdirs can find is left to a later call.
        """
        # The solved game is the one with the try; the other need not even import its table.
        if not (self.variant.try_rule and self._values[known.USE_TABLE.name]):
            return None
        if self._perfect is None:
            from .perfect.places import HOME_VARIABLE
            from .perfect.player import PerfectPlayer

            path = _path(self._values[known.TABLE_PATH.name])
            if path or libraries or os.environ.get(HOME_VARIABLE):
                self._perfect = PerfectPlayer(path, self._tell)
        return self._perfect

    def _load_network(self, path: Path | None) -> None:
        try:
            self.searcher.load_network(path)
        except NetworkError as error:
            # Clients set options in any order, so the file's board may be yet to come.
            if not any(_fits(path, variant) for variant in RULEBOOK_VARIANTS):
                raise OptionError(f"{known.EVAL_FILE.name} is refused: {error}") from None
            self.searcher.load_network(None)
            self._tell(f"{path} is for the other board, so {self.variant} uses its own network")


def _path(value: Value) -> Path | None:
    # If there is no such user the tilde is part of the name, where `Path.expanduser` would raise.
    return Path(os.path.expanduser(Path(str(value)))) if value else None


def _read_book(path: Path) -> Book:
    try:
        return Book.read(path)
    except OSError as error:
        cause = f"{path}: {error.strerror}"
    except ValueError as error:
        cause = str(error)
    raise OptionError(f"{known.BOOK_FILE.name} is refused: {cause}")


def _fits(path: Path | None, variant: Variant) -> bool:
    try:
        Searcher(variant).load_network(path)
    except NetworkError:
        return False
    return True

"""The arguments of `go` in USI and UCI."""

import math
from collections.abc import Callable, Iterator

from notation.errors import quoted

_FLAGS = ("infinite", "ponder")
_CLOCK = {"btime", "wtime", "binc", "winc", "byoyomi", "movetime", "movestogo"}
_NUMBERS = (*_CLOCK, "depth", "nodes", "mate", "perft")
_KEYWORDS = frozenset((*_FLAGS, *_NUMBERS, "searchmoves"))
# Beyond any real search, and still small enough for the core's integers and clocks.
_LARGEST = 10**12


class Go:
    """One `go` command. What cannot be read is reported to `complain` and left out."""

    def __init__(self, text: str, complain: Callable[[str], None]) -> None:
        self.words: set[str] = set()
        self.numbers: dict[str, float] = {}
        self.searchmoves: list[str] = []
        self.faulty = False
        for keyword, values in _clauses(text.split()):
            self.words.add(keyword)
            fault = self._read(keyword, values)
            if fault:
                self.faulty = True
                complain(fault)

    def take_times(self, later: "Go") -> None:
        """Change the times that a `ponderhit` gives, and keep the others."""
        self.numbers |= {word: later.numbers[word] for word in _CLOCK & later.numbers.keys()}

    def seconds(self, keyword: str) -> float | None:
        """A time. Clients send a clock that has run out as zero or less."""
        return max(self.numbers[keyword], 0) / 1000 if keyword in self.numbers else None

    def count(self, keyword: str) -> int | None:
        """A depth or the like, of which the least is one."""
        return max(int(self.numbers[keyword]), 1) if keyword in self.numbers else None

    def _read(self, keyword: str, values: list[str]) -> str | None:
        if keyword == "searchmoves":
            self.searchmoves += values
            return None
        # `go mate infinite` has a keyword for its value.
        if keyword in _NUMBERS and (values or keyword != "mate"):
            number = parse_number(values[0]) if values else None
            if number is None:
                return f"go {keyword} needs a number, not {quoted(' '.join(values))}"
            self.numbers[keyword] = number
            values = values[1:]
        return f"go does not know {quoted(' '.join(values))}" if values else None


def parse_number(text: str) -> float | None:
    """The number that `text` spells, if any, cut down to a size that a search can take."""
    try:
        number = float(text)
    except ValueError:
        return None
    return max(-_LARGEST, min(number, _LARGEST)) if math.isfinite(number) else None


def _clauses(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each keyword with the words up to the next; those before the first have an empty one."""
    keyword, start = "", 0
    for index, word in enumerate(words):
        if word in _KEYWORDS:
            yield keyword, words[start:index]
            keyword, start = word, index + 1
    yield keyword, words[start:]

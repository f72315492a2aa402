"""The engine's settings as data, which each protocol lists in its own words."""

import os
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from .search import PARAMETERS
from .search.searcher import DEFAULT_MEGABYTES
from .skill import FULL_STRENGTH

Value = bool | int | str | None

_TRUTHS = {"true": True, "1": True, "on": True, "false": False, "0": False, "off": False}


class OptionError(ValueError):
    """An unknown option, or a value that it cannot take. The old value stays."""


class Option(NamedTuple):
    """One setting: its kind, default and range."""

    name: str
    kind: Literal["spin", "check", "combo", "file", "button"]
    default: Value = None
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()
    clamps: bool = False
    """Whether a number out of range means the nearest one in it."""

    def parse(self, value: object, tell: Callable[[str], None]) -> Value:
        """Check `value`, which may be text as a client sends it, and give it its proper type."""
        text = "" if value is None else str(value).strip()
        match self.kind:
            case "button":
                return None
            case "file":
                # Windows' "Copy as path" adds the quotes.
                return "" if text.lower() == "<empty>" else text.strip('"')
            case "check":
                if text.lower() in _TRUTHS:
                    return _TRUTHS[text.lower()]
                wanted = "true or false"
            case "combo":
                if text.lower() in self.choices:
                    return text.lower()
                wanted = f"one of {', '.join(self.choices)}"
            case "spin":
                number = parse_integer(text)
                if number is not None and self.low <= number <= self.high:
                    return number
                wanted = f"a whole number from {self.low} to {self.high}"
                if number is not None and self.clamps:
                    nearest = max(self.low, min(number, self.high))
                    tell(f"{self.name} takes {wanted}, so {number} is taken as {nearest}")
                    return nearest
        raise OptionError(f"{self.name} takes {wanted}, not {text!r}")


def parse_integer(text: str) -> int | None:
    """The whole number that `text` spells, if any."""
    try:
        return int(text)
    except ValueError:
        return None


def find_option(options: Iterable[Option], name: str) -> Option:
    """Look up an option by any protocol's spelling: `USI_Hash`, `hash`, `Clear Hash`."""
    wanted = _plain(name)
    for option in options:
        if _plain(option.name) == wanted:
            return option
    raise OptionError(f"there is no option {name!r}")


def _plain(name: str) -> str:
    words = name.lower().replace("_", " ").split()
    return "".join(words[1:] if words[:1] in (["usi"], ["uci"]) else words)


HASH = Option("Hash", "spin", DEFAULT_MEGABYTES, 1, 65536)
THREADS = Option("Threads", "spin", 1, 1, 64)
PONDER = Option("Ponder", "check", False)
MOVE_OVERHEAD = Option("Move_Overhead", "spin", 30, 0, 10_000)
CLEAR_HASH = Option("Clear_Hash", "button")
# Some clients send other engines' levels, which go below zero.
SKILL_LEVEL = Option("Skill_Level", "spin", FULL_STRENGTH, 0, FULL_STRENGTH, clamps=True)
SEED = Option("Seed", "spin", 0, 0, 2**31 - 1)
EVAL_FILE = Option("Eval_File", "file", "")
USE_TABLE = Option("Use_Table", "check", True)
TABLE_PATH = Option("Table_Path", "file", "")
OWN_BOOK = Option("OwnBook", "check", True)
BOOK_FILE = Option("Book_File", "file", "")

# The search's constants are for tuning runs only, and no part of the interface.
TUNABLE = tuple(
    Option(name, "spin", *values)
    for name, values in (PARAMETERS if os.getenv("YOKAI_TUNE") == "1" else {}).items()
)
ENGINE_OPTIONS = (
    *(HASH, THREADS, PONDER, MOVE_OVERHEAD, CLEAR_HASH, SKILL_LEVEL, SEED),
    *(EVAL_FILE, USE_TABLE, TABLE_PATH, OWN_BOOK, BOOK_FILE, *TUNABLE),
)

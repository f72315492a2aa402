"""The Yōkaï no Mori engine, for use in your own process.

>>> from notation import Board
>>> from usi_engine import Engine, Limit
>>> board = Board("yokai5x6", "4k/5/4P/5/5/K4 b G 1")
>>> Engine("yokai5x6").play(board, Limit(depth=3)).move.usi()
'G*1b'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .engine import Engine, PlayResult
    from .fast_board import FastBoard
    from .limits import Limit
    from .mate import MateResult
    from .options import OptionError
    from .search import Control, Line, Score

__all__ = [
    "Control",
    "Engine",
    "FastBoard",
    "Limit",
    "Line",
    "MateResult",
    "OptionError",
    "PlayResult",
    "Score",
]
__version__ = "0.3.0"

_HOMES = {
    "Control": "search",
    "Engine": "engine",
    "FastBoard": "fast_board",
    "Limit": "limits",
    "Line": "search",
    "MateResult": "mate",
    "OptionError": "options",
    "PlayResult": "engine",
    "Score": "search",
}


def __getattr__(name: str) -> object:
    """Load the core on first use, so that `yokai-engine` can report an unbuilt one plainly."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__

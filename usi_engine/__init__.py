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
    from .engine import Engine as Engine
    from .engine import PlayResult as PlayResult
    from .fast_board import FastBoard as FastBoard
    from .limits import Limit as Limit
    from .mate import MateResult as MateResult
    from .options import OptionError as OptionError
    from .search import Control as Control
    from .search import Line as Line
    from .search import Score as Score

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
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    """Load the core on first use, so that `yokai-engine` can report an unbuilt one plainly."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__

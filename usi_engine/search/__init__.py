"""The search in terms of boards and moves. Internal: programs use `usi_engine.Engine`."""

from notation import Score

from .control import Control
from .network_file import NetworkError
from .parameters import PARAMETERS, default_parameters
from .results import Line
from .searcher import MAX_DEPTH, MAX_GAME_PLIES, Searcher

__all__ = [
    "MAX_DEPTH",
    "MAX_GAME_PLIES",
    "PARAMETERS",
    "Control",
    "Line",
    "NetworkError",
    "Score",
    "Searcher",
    "default_parameters",
]

"""Any engine that speaks USI, UCI or XBoard's protocol, at the far end of a pipe."""

from .client import EngineClient
from .connect import open_engine
from .errors import EngineError, MatchError
from .replies import Line, Reply, Score
from .spec import EngineSpec
from .time_control import TimeControl

__all__ = [
    "EngineClient",
    "EngineError",
    "EngineSpec",
    "Line",
    "MatchError",
    "Reply",
    "Score",
    "TimeControl",
    "open_engine",
]

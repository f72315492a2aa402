"""Any engine that speaks USI, UCI or XBoard's protocol, at the far end of a pipe."""

from typing import TYPE_CHECKING

from notation import Score

from ..errors import EngineError, MatchError
from ..players.replies import Identity, Line, Reply
from ..players.spec import EngineSpec
from ..players.time_control import TimeControl
from .analysis import Analysis
from .client import EngineClient
from .connect import open_engine

if TYPE_CHECKING:
    from .asynchronous import AsyncAnalysis, AsyncEngineClient, open_engine_async

__all__ = [
    "Analysis",
    "AsyncAnalysis",
    "AsyncEngineClient",
    "EngineClient",
    "EngineError",
    "EngineSpec",
    "Identity",
    "Line",
    "MatchError",
    "Reply",
    "Score",
    "TimeControl",
    "open_engine",
    "open_engine_async",
]


def __getattr__(name: str) -> object:
    """Only those who use `asyncio` pay for loading it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import asynchronous

    return getattr(asynchronous, name)

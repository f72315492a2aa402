"""Matches and tournaments between engines that speak USI, UCI or XBoard's protocol."""

from notation import Score

from ..engines.client import EngineClient
from ..engines.connect import open_engine
from ..engines.errors import EngineError, MatchError
from ..engines.replies import Line, Reply
from ..engines.spec import EngineSpec
from ..engines.time_control import TimeControl
from .openings import generate_openings, read_openings
from .record import GameRecord
from .referee import play_game
from .report import write_report
from .results import Pairing, Results, Standing
from .rules import DrawRule, GameRules, ResignRule
from .runner import run_tournament
from .statistics import Elo, Sprt, estimate_elo
from .store import load_results
from .tasks import GameTask, run_game
from .tournament import Tournament

Limit = TimeControl  # Its name in 0.1.0.

__all__ = [
    "DrawRule",
    "Elo",
    "EngineClient",
    "EngineError",
    "EngineSpec",
    "GameRecord",
    "GameRules",
    "GameTask",
    "Limit",
    "Line",
    "MatchError",
    "Pairing",
    "Reply",
    "ResignRule",
    "Results",
    "Score",
    "Sprt",
    "Standing",
    "TimeControl",
    "Tournament",
    "estimate_elo",
    "generate_openings",
    "load_results",
    "open_engine",
    "play_game",
    "read_openings",
    "run_game",
    "run_tournament",
    "write_report",
]

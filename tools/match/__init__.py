"""Matches and tournaments between engines that speak USI, UCI or XBoard's protocol."""

from notation import Score

from ..engines.client import EngineClient
from ..engines.connect import open_engine
from ..engines.errors import EngineError, MatchError
from ..engines.replies import Identity, Line, Reply
from ..engines.spec import EngineSpec
from ..engines.time_control import TimeControl
from .broadcast import MoveEvent
from .entrants import Decision, Entrant
from .formats import Stage
from .openings import generate_openings, read_openings
from .record import GameRecord
from .referee import play_game
from .report import write_report
from .results import Pairing, Results, Standing
from .rules import DrawRule, GameRules, ResignRule
from .runner import run_tournament
from .sources import read_results
from .statistics import Elo, Sprt, estimate_elo
from .store import Follower, load_results
from .tasks import GameTask, run_game
from .tournament import Tournament

Limit = TimeControl  # Its name in 0.1.0.

__all__ = [
    "Decision",
    "DrawRule",
    "Elo",
    "EngineClient",
    "EngineError",
    "EngineSpec",
    "Entrant",
    "Follower",
    "GameRecord",
    "GameRules",
    "GameTask",
    "Identity",
    "Limit",
    "Line",
    "MatchError",
    "MoveEvent",
    "Pairing",
    "Reply",
    "ResignRule",
    "Results",
    "Score",
    "Sprt",
    "Stage",
    "Standing",
    "TimeControl",
    "Tournament",
    "estimate_elo",
    "generate_openings",
    "load_results",
    "open_engine",
    "play_game",
    "read_openings",
    "read_results",
    "run_game",
    "run_tournament",
    "write_report",
]

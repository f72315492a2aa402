"""Matches and tournaments between engines that speak USI, UCI or XBoard's protocol."""

from .client import EngineClient
from .connect import open_engine
from .errors import EngineError, MatchError
from .limits import Limit
from .openings import generate_openings, read_openings
from .record import GameRecord
from .referee import play_game
from .replies import Line, Reply, Score
from .report import write_report
from .results import Pairing, Results, Standing
from .rules import DrawRule, GameRules, ResignRule
from .runner import run_tournament
from .spec import EngineSpec
from .statistics import Elo, Sprt, estimate_elo
from .store import load_results
from .tasks import GameTask, run_game
from .tournament import Tournament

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

"""Matches and tournaments between engines that speak USI, UCI or XBoard's protocol."""

from notation import Score

from ..engines.client import EngineClient
from ..engines.connect import open_engine
from ..errors import EngineError, MatchError
from ..players.player import GameView, Player
from ..players.replies import Identity, Line, Reply
from ..players.spec import EngineSpec
from ..players.time_control import TimeControl
from .field.entrants import Decision, Entrant
from .formats import Stage
from .game.adjudication import DrawRule, GameRules, ResignRule
from .game.record import GameRecord
from .game.referee import play_game
from .plan.openings import generate_openings, read_openings
from .plan.submissions import read_entrants
from .plan.tournament import Tournament
from .report import write_report
from .results.results import Pairing, Results, Standing
from .running.broadcast import MoveEvent
from .running.runner import run_tournament
from .running.tasks import GameTask, run_game
from .statistics import Elo, Sprt, estimate_elo
from .store import Follower, load_results
from .store.sources import read_results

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
    "GameView",
    "Identity",
    "Line",
    "MatchError",
    "MoveEvent",
    "Pairing",
    "Player",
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
    "read_entrants",
    "read_openings",
    "read_results",
    "run_game",
    "run_tournament",
    "write_report",
]

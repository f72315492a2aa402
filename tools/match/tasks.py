"""A game as a self-contained task."""

from dataclasses import dataclass, field, replace

from notation import Board

from ..engines.pool import EnginePool, process_pool
from ..engines.spec import EngineSpec
from ..engines.time_control import TimeControl
from .record import GameRecord
from .referee import play_game
from .rules import GameRules


@dataclass(frozen=True)
class GameTask:
    """All that is needed to play one game, in any process or on any machine."""

    first: EngineSpec
    second: EngineSpec
    limit: TimeControl | None = None
    opening: Board = field(default_factory=Board, kw_only=True)
    """It also says which variant is played."""
    rules: GameRules = field(default=GameRules(), kw_only=True)
    round: int = field(default=1, kw_only=True)
    log: str | None = field(default=None, kw_only=True)


def run_game(task: GameTask) -> GameRecord:
    """Plays the task; submit this to any executor.

    Each process keeps its engines for a few seconds, so a following task reuses them, also when
    it gives their options other values.
    """
    return run_game_in(process_pool(), task)


def run_game_in(pool: EnginePool, task: GameTask) -> GameRecord:
    variant = task.opening.variant
    with (
        pool.borrow(task.first, variant, task.log) as first,
        pool.borrow(task.second, variant, task.log) as second,
    ):
        record = play_game(first, second, task.limit, opening=task.opening, rules=task.rules)
        pool.check_open()  # Or our killing an engine would be recorded as its crash.
    return replace(record, round=task.round)

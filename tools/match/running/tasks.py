"""A game as a self-contained task, and all else that runs where the engines are."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from notation import Board, Side, Variant

from ...errors import EngineError
from ...players.replies import Identity, Reply
from ...players.spec import EngineSpec
from ...players.time_control import AnyLimit, Clock
from ...pool import EnginePool, process_pool
from ..field.entrants import Entrant
from ..field.identity import entered, rewritten
from ..field.resurvey import survey_again
from ..field.survey import Survey, survey
from ..game.adjudication import GameRules
from ..game.record import FORFEIT, GameRecord
from ..game.referee import Referee, forfeited_game
from .notes import Note, Reporter
from .suspension import Vigil


@dataclass(frozen=True)
class GameTask:
    """All that is needed to play one game, in any process or on any machine."""

    first: EngineSpec
    second: EngineSpec
    limit: AnyLimit | None = None
    opening: Board = field(default_factory=Board, kw_only=True)
    """It also says which variant is played."""
    rules: GameRules = field(default=GameRules(), kw_only=True)
    round: int = field(default=1, kw_only=True)
    log: str | None = field(default=None, kw_only=True)


def run_game(task: GameTask) -> GameRecord:
    """Plays the task; submit this to any executor.

    Each process keeps its engines for a few seconds, so a following task reuses them, also when
    it gives their options other values. If the process is suspended, the game starts over.
    """
    return run_game_in(process_pool(), task)


def run_game_in(
    pool: EnginePool, task: GameTask, reporter: Reporter | None = None, *, forfeits: bool = False
) -> GameRecord:
    """With `forfeits`, an engine that cannot start loses the game, which is otherwise an error."""
    while True:
        with Vigil() as vigil, contextlib.suppress(_SuspendedError):
            record = _attempt(pool, task, vigil, reporter, forfeits)
            pool.check_open()  # Or our killing an engine would be recorded as its crash.
            if not vigil.was_suspended(briefly=record.reason == "time"):
                return replace(record, round=task.round)


class Played(NamedTuple):
    record: GameRecord
    surveys: Sequence[Survey]
    """Of both, as they were at the end. There are none if no game was played."""
    notes: Sequence[Note]
    """Those that may not have reached the runner yet."""


def play_for_runner(
    task: GameTask, reporter: Reporter, run: float, forfeits: bool, pool: EnginePool | None = None
) -> Played:
    """`run` is when the runner began."""
    record = run_game_in(pool or process_pool(), task, reporter, forfeits=forfeits)
    specs = () if record.reason == FORFEIT else (task.first, task.second)
    return Played(record, [survey_again(spec, run) for spec in specs], reporter.finish())


class Examination(NamedTuple):
    spec: EngineSpec
    """With its name and protocol filled in, if it started."""
    identity: Identity = Identity()
    survey: Survey = Survey()
    written: Sequence[str] = ()
    error: str = ""

    def entrant(self, name: str, given: EngineSpec) -> Entrant:
        return entered(name, given, self.identity, self.survey, self.written)


def examine(
    spec: EngineSpec, variant: Variant, log: str | None, pool: EnginePool | None = None
) -> Examination:
    """Starts the engine to see that it can play, and which of its files it writes."""
    before, pool = survey(spec), pool or process_pool()
    try:
        started, identity = pool.identify(spec, variant, log)
    except EngineError as error:
        return Examination(spec, survey=before, error=str(error))
    if before.data:
        pool.close_idle()  # It may write as it ends.
    after = survey(spec, is_quick=True)
    found = replace(after, files=before.files | after.files)
    return Examination(started, identity, found, rewritten(before, after))


class _SuspendedError(Exception):
    pass


def _attempt(
    pool: EnginePool, task: GameTask, vigil: Vigil, reporter: Reporter | None, forfeits: bool
) -> GameRecord:
    def observe(reply: Reply | None, clocks: Sequence[Clock]) -> None:
        if vigil.is_spoilt:
            raise _SuspendedError
        if reporter:
            reporter.note(reply, clocks)

    vigil.on_tick = reporter.flush if reporter else None
    specs, variant = (task.first, task.second), task.opening.variant
    engines, referee = [], None
    try:
        with contextlib.ExitStack() as stack:
            for spec in specs:
                engines.append(stack.enter_context(pool.borrow(spec, variant, task.log)))
            referee = Referee(engines, task.limit, task.opening.copy(), task.rules)
            return referee.play(observe)
    except EngineError as error:
        absent = referee.side if referee else Side(len(engines))
        if not (forfeits or specs[absent].handed_in):
            raise
        return forfeited_game([spec.label for spec in specs], task.opening, absent, str(error))

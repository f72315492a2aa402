"""Hands a schedule's games to an executor, and stores each one as it ends."""

import contextlib
import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

from notation import Board, Side, Variant

from ...errors import MatchError, writing_to
from ...players.spec import EngineSpec
from ...pool import EnginePool
from ...workers.executors import Channel, open_channel
from ..field.entrants import Decision
from ..field.fingerprints import fingerprint
from ..formats import Fixture
from ..game.adjudication import GameRules
from ..game.record import FORFEIT, GameRecord
from ..game.referee import forfeited_game
from ..results.results import Results
from ..store import PGN
from ..store.ledger import Ledger
from ..store.pgn import append_pgn
from . import tasks
from .admission import Field, Orders
from .broadcast import INTERVAL, Broadcast
from .changes import changed_files, changed_message
from .notes import Reporter
from .tasks import GameTask, Played

_log = logging.getLogger(__name__)
_UPCOMING = 20


class Venue(NamedTuple):
    """Where the games are played. The engines may exist nowhere else."""

    executor: Executor
    concurrency: int
    channel: Channel
    log: str | None
    pool: EnginePool | None
    """On threads of our own we also own the engines, and can end them at once."""

    def examine(self, spec: EngineSpec, variant: Variant) -> tasks.Examination:
        if self.pool:
            return tasks.examine(spec, variant, self.log, self.pool)
        return self.executor.submit(tasks.examine, spec, variant, self.log).result()


@contextlib.contextmanager
def open_venue(
    executor: Executor | None, concurrency: int, log: str | None, broadcast: Broadcast
) -> Iterator[Venue]:
    with contextlib.ExitStack() as stack:
        pool = None
        if executor is None:
            executor, pool = stack.enter_context(ThreadPoolExecutor(concurrency)), EnginePool()
            stack.callback(pool.close)
        channel = stack.enter_context(open_channel(executor, broadcast.receive))
        yield Venue(executor, concurrency, channel, log, pool)


class Dispatcher:
    def __init__(
        self,
        folder: Path,
        results: Results,
        field: Field,
        orders: Orders,
        venue: Venue,
        broadcast: Broadcast,
    ) -> None:
        self._folder, self._results, self._orders = folder, results, orders
        self._venue, self._broadcast, self._ledger = venue, broadcast, Ledger(folder)
        self._specs, self._broken = field.specs, dict(field.broken)
        self._files = {entrant.name: entrant.files for entrant in field.entrants}
        self._allowed = {fingerprint(files) for files in self._files.values()}
        self._running: dict[Future[Played], tuple[int, Fixture]] = {}
        self._upcoming: deque[Fixture] = deque()
        self._numbers = count(results.games + 1)
        self._run = {"began": time.time(), "resumed": results.games}

    def play(self, opening: Callable[[int], Board], rules: GameRules) -> Iterator[GameRecord]:
        for name, cause in self._broken.items():
            _warn_of_forfeits(name, cause)
        for wave in self._results.scorebook.schedule.waves():
            self._upcoming.extend(islice(wave, _UPCOMING))
            while self._upcoming:
                yield from self._collect(until=self._venue.concurrency - 1)
                if self._results.decision:
                    return
                fixture = self._upcoming.popleft()
                self._upcoming.extend(islice(wave, 1))
                self._submit(fixture, opening(fixture.round), rules)
            yield from self._collect(until=0)
            if self._results.decision:
                return

    def finish(self) -> None:
        """Keeps what has ended meanwhile, and abandons the rest."""
        ended = [future for future in self._running if future.done() and not future.cancelled()]
        for future in self._running:
            future.cancel()
        if self._venue.pool:
            self._venue.pool.close()
        with writing_to(self._folder):
            self._ledger.mend()
        for future in ended:
            # What stops us, such as a shutdown, may have killed the engines first.
            if not future.exception() and future.result().record.reason not in ("crash", FORFEIT):
                with contextlib.suppress(_ChangedError):
                    self._store(future.result(), self._running[future][1])

    def _names(self, fixture: Fixture) -> list[str]:
        return [self._results.entrants[engine].name for engine in (fixture.first, fixture.second)]

    def _submit(self, fixture: Fixture, opening: Board, rules: GameRules) -> None:
        venue, number, names = self._venue, next(self._numbers), self._names(fixture)
        first, second = (self._specs[name] for name in names)
        task = GameTask(
            first, second, opening=opening, rules=rules, round=fixture.round, log=venue.log
        )
        self._broadcast.open(number, task, fixture.stage)
        future: Future[Played]
        if absent := [side for side in Side if names[side] in self._broken]:
            record = forfeited_game(names, opening, absent[0], self._broken[names[absent[0]]])
            future = Future()
            future.set_result(Played(replace(record, round=fixture.round), ({}, {}), ()))
        else:
            reporter = Reporter(number, venue.channel, self._broadcast.has_listener)
            arguments = task, reporter, self._orders.keep_going, venue.pool
            future = venue.executor.submit(tasks.play_for_runner, *arguments)
        self._running[future] = number, fixture

    def _collect(self, until: int) -> Iterator[GameRecord]:
        while len(self._running) > until and not self._results.decision:
            self._broadcast.deliver()
            self._broadcast.publish(self._progress)
            done = wait(self._running, INTERVAL, FIRST_COMPLETED).done
            for future in sorted(done, key=self._running.__getitem__):
                number, fixture = self._running.pop(future)
                game = self._store(future.result(), fixture)
                self._broadcast.close(number, game, future.result().notes)
                yield game

    def _store(self, played: Played, fixture: Fixture) -> GameRecord:
        names = self._names(fixture)
        with writing_to(self._folder):
            prints = tuple(map(self._fingerprint, names, played.programs))
            game = replace(played.record, stage=fixture.stage, fingerprints=prints)
            self._ledger.append(game)
            self._results.scorebook.add(game)
            append_pgn(self._folder / PGN, game, self._results)
        if game.reason == FORFEIT and (loser := min(names, key=game.points)) not in self._broken:
            self._broken[loser] = game.detail
            _warn_of_forfeits(loser, game.detail)
        return game

    def _fingerprint(self, name: str, program: Mapping[str, str]) -> str:
        """A program may be replaced while the match runs, too."""
        entered = self._files[name]
        files = {role: program.get(role, entered[role]) for role in entered}
        if (found := fingerprint(files)) != fingerprint(entered):
            changes = "; ".join(changed_files(entered, files))
            if not self._orders.allow_changed:
                raise _ChangedError(changed_message(name, changes))
            if found not in self._allowed:
                self._allowed.add(found)
                self._results.decisions.append(Decision.now("allow_changed", name, changes))
                self._ledger.append(self._results.decisions[-1])
        return found

    def _progress(self) -> dict[str, Any]:
        keys = ("round", "first", "second", "stage")
        games = ((game.round, *self._names(game), game.stage) for game in self._upcoming)
        upcoming = [dict(zip(keys, game, strict=True)) for game in games]
        return {**self._run, "total": self._results.total_games, "upcoming": upcoming}


class _ChangedError(MatchError):
    pass


def _warn_of_forfeits(name: str, cause: str) -> None:
    _log.warning("warning: %s forfeits its games: %s", name, cause)

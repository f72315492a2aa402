"""Hands a schedule's games to an executor, and stores each one as it ends."""

import contextlib
import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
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
from ..field.identity import FileWatch
from ..field.survey import Survey, survey
from ..formats import Fixture
from ..game.adjudication import GameRules
from ..game.record import FORFEIT, GameRecord
from ..game.referee import forfeited_game
from ..results.results import Results
from ..store import PGN
from ..store.folder import read_setup, write_setup
from ..store.ledger import Ledger
from ..store.pgn import append_pgn
from . import tasks
from .admission import Field, Orders
from .broadcast import INTERVAL, Broadcast
from .changes import changed_message
from .notes import Reporter
from .round_openings import Book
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
        book: Book,
    ) -> None:
        self._folder, self._results, self._orders, self._book = folder, results, orders, book
        self._venue, self._broadcast, self._ledger = venue, broadcast, Ledger(folder)
        self._specs, self._broken = field.specs, dict(field.broken)
        self._watches = {
            each.name: FileWatch(each, found, venue.concurrency, is_local=bool(venue.pool))
            for each in results.entrants
            if (found := field.surveys.get(each.name))
        }
        self._allowed: set[tuple[str, str]] = set()
        self._running: dict[Future[Played], tuple[int, Fixture]] = {}
        self._upcoming: deque[Fixture] = deque()
        self._numbers = count(results.games + 1)
        self._run = {"began": time.time(), "resumed": results.games}

    def play(self, rules: GameRules) -> Iterator[GameRecord]:
        for name, cause in self._broken.items():
            _warn_of_forfeits(name, cause)
        for wave in self._results.scorebook.schedule.waves():
            self._upcoming.extend(islice(wave, _UPCOMING))
            while self._upcoming:
                yield from self._collect(until=self._venue.concurrency - 1)
                if self._is_over():
                    return
                fixture = self._upcoming.popleft()
                self._upcoming.extend(islice(wave, 1))
                self._submit(fixture, self._book.opening(fixture.round), rules)
            yield from self._collect(until=0)
            if self._is_over():
                return

    def finish(self) -> None:
        """Keeps what has ended meanwhile, and abandons the rest."""
        ended = [future for future in self._running if future.done() and not future.cancelled()]
        for future in self._running:
            future.cancel()
        if self._venue.pool:
            before = self._surveys()
            self._venue.pool.close()
            after = self._surveys()
        with writing_to(self._folder):
            self._ledger.mend()
        for future in ended:
            # What stops us, such as a shutdown, may have killed the engines first.
            if not future.exception() and future.result().record.reason not in ("crash", FORFEIT):
                with contextlib.suppress(_ChangedError):
                    self._store(future.result(), self._running[future][1])
        if self._venue.pool:
            for name, watch in self._watches.items():
                watch.see_exit(before[name], after[name])
            self._store_entrants()

    def _is_over(self) -> bool:
        """Whether an SPRT has its verdict, or can get none."""
        results, reason = self._results, self._results.undecided_reason
        if reason == "repeats":
            return self._book.is_spent_after(results.scorebook.evidence[0, 1].streak)
        return bool(results.decision or reason)

    def _surveys(self) -> dict[str, Survey]:
        return {name: survey(self._specs[name], is_quick=True) for name in self._watches}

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
            future.set_result(Played(replace(record, round=fixture.round), (), ()))
        else:
            reporter = Reporter(number, venue.channel, self._broadcast.has_listener)
            arguments = task, reporter, self._run["began"], self._orders.keep_going, venue.pool
            future = venue.executor.submit(tasks.play_for_runner, *arguments)
        self._running[future] = number, fixture

    def _collect(self, until: int) -> Iterator[GameRecord]:
        while len(self._running) > until and not self._is_over():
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
            self._look(names, played.surveys)
            prints = tuple(self._results.fingerprints[name] for name in names)
            game = replace(played.record, stage=fixture.stage, fingerprints=prints)
            self._ledger.append(game)
            self._results.scorebook.add(game)
            append_pgn(self._folder / PGN, game, self._results)
        if game.reason == FORFEIT and (loser := min(names, key=game.points)) not in self._broken:
            self._broken[loser] = game.detail
            _warn_of_forfeits(loser, game.detail)
        return game

    def _look(self, names: Sequence[str], surveys: Sequence[Survey]) -> None:
        """A program may be replaced while the match runs, too."""
        found = zip(names, surveys, strict=False)
        changed = {name: self._watches[name].changes(each) for name, each in found}
        self._store_entrants()
        for name, changes in changed.items():
            if changes and not self._orders.allow_changed:
                raise _ChangedError(changed_message(name, changes))
            if changes and (name, changes) not in self._allowed:
                self._allowed.add((name, changes))
                self._results.decisions.append(Decision.now("allow_changed", name, changes))
                self._ledger.append(self._results.decisions[-1])

    def _store_entrants(self) -> None:
        """If it has shown which files they write."""
        watches, known = self._watches, self._results.entrants
        now = tuple(watches[each.name].entrant if each.name in watches else each for each in known)
        if any(new.written != old.written for new, old in zip(now, known, strict=True)):
            self._results.entrants, setup = now, read_setup(self._folder)
            with writing_to(self._folder):
                write_setup(self._folder, setup._replace(event=replace(setup.event, entrants=now)))

    def _progress(self) -> dict[str, Any]:
        keys = ("round", "first", "second", "stage")
        games = ((game.round, *self._names(game), game.stage) for game in self._upcoming)
        upcoming = [dict(zip(keys, game, strict=True)) for game in games]
        return {**self._run, "total": self._results.total_games, "upcoming": upcoming}


class _ChangedError(MatchError):
    pass


def _warn_of_forfeits(name: str, cause: str) -> None:
    _log.warning("warning: %s forfeits its games: %s", name, cause)

"""Runs a tournament: hands games to an executor, and stores each one as it ends."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from notation import get_variant

from ..engines.errors import MatchError, writing_to
from ..engines.pool import EnginePool, check_engine
from ..engines.spec import EngineSpec, printable
from ..engines.values import option_text
from . import store, tasks
from .book import FixedBook, GeneratedBook
from .journal import Journal
from .pgn import append_pgn, mend_pgn
from .record import GameRecord, encode_record
from .report import write_report
from .results import Results
from .schedule import pairings_by_round
from .tasks import GameTask
from .tournament import Tournament


def run_tournament(
    tournament: Tournament,
    folder: str | os.PathLike[str],
    *,
    concurrency: int = 1,
    executor: Executor | None = None,
    log: str | os.PathLike[str] | None = None,
    on_start: Callable[[Results], object] | None = None,
    on_game: Callable[[GameRecord, Results], object] | None = None,
) -> Results:
    """Plays the games that the folder lacks, `concurrency` at a time, on threads or the executor.

    The callbacks run on the calling thread: `on_start` with what the folder already holds, and
    `on_game` once a game is on the disk. An exception in one, like Ctrl-C, stops the tournament
    with every finished game kept.
    """
    if concurrency < 1:
        raise MatchError("concurrency must be 1 or more")
    with contextlib.ExitStack() as stack:
        runner = _Runner(tournament, Path(folder), os.path.abspath(log) if log else None)
        runner.open(stack, concurrency, executor)
        try:
            if on_start:
                on_start(runner.results)
            for game in runner.play(concurrency):
                if on_game:
                    on_game(game, runner.results)
        finally:
            runner.finish()
    return runner.results


class _Runner:
    def __init__(self, tournament: Tournament, folder: Path, log: str | None) -> None:
        self.tournament, self.folder, self.log = tournament, folder, log
        self.variant = get_variant(tournament.variant)
        self.games = store.games_journal(folder)
        self.pool = EnginePool()
        self.running: set[Future[GameRecord]] = set()

    def open(
        self, stack: contextlib.ExitStack, concurrency: int, executor: Executor | None
    ) -> None:
        """Nothing is written until every engine has shown that it can play."""
        tournament, folder = self.tournament, self.folder
        fixed = None if tournament.openings is None else FixedBook(tournament)
        settings = tournament._settings(fixed.fingerprint if fixed else None)
        with writing_to(folder):
            store.check_folder(folder, settings)

        # On threads of our own we also own the engines, and can end them at once.
        self.executor = executor or stack.enter_context(ThreadPoolExecutor(concurrency))
        self.run_game = tasks.run_game if executor else partial(tasks.run_game_in, self.pool)
        stack.callback(self.pool.close)
        entrants = tournament._entrants()
        specs = [self._check(spec, executor) for spec in entrants]

        with writing_to(folder):
            stack.enter_context(store.claim_folder(folder, settings, _names(entrants, specs)))
            self.results = store.load_results(folder)
            mend_pgn(folder / store.PGN, self.results)
            self.book = fixed or GeneratedBook(Journal(folder / store.OPENINGS), tournament)
        stack.callback(self.book.close)
        named = zip(specs, self.results.names, strict=True)
        self.specs = [replace(spec, name=name) for spec, name in named]

    def play(self, concurrency: int) -> Iterator[GameRecord]:
        tournament, results = self.tournament, self.results
        schedule = pairings_by_round(tournament.format, len(self.specs), results._half_points)
        for number in range(1, tournament._rounds() + 1):
            if tournament.format == "swiss":
                yield from self._collect(until=0)
            for first, second in (game for a, b in next(schedule) for game in ((a, b), (b, a))):
                if results._half_points(number, first, second) is None:
                    yield from self._collect(until=concurrency - 1)
                    if results.decision:
                        return
                    self._submit(number, first, second)
        yield from self._collect(until=0)

    def finish(self) -> None:
        """Keeps what has ended meanwhile, abandons the rest, and derives the other files."""
        ended = [future for future in self.running if future.done() and not future.cancelled()]
        for future in self.running:
            future.cancel()
        self.pool.close()
        with writing_to(self.folder):
            self.games.mend()
            for future in ended:
                # What stops us, such as a shutdown, may have killed the engines first.
                if not future.exception() and future.result().reason != "crash":
                    self._store(future.result())
            # From the disk, since an interrupt may have come between storing and counting a game.
            stored = store.load_results(self.folder)
            mend_pgn(self.folder / store.PGN, stored)
            write_report(self.folder, stored)

    def _check(self, spec: EngineSpec, executor: Executor | None) -> EngineSpec:
        """Where the games will be played, since the engine may exist nowhere else."""
        if executor:
            return executor.submit(check_engine, spec, self.variant, self.log).result()
        return self.pool.check_engine(spec, self.variant, self.log)

    def _submit(self, number: int, first: int, second: int) -> None:
        task = GameTask(
            self.specs[first],
            self.specs[second],
            opening=self.book.opening(number),
            rules=self.tournament.rules,
            round=number,
            log=self.log,
        )
        self.running.add(self.executor.submit(self.run_game, task))

    def _collect(self, until: int) -> Iterator[GameRecord]:
        while len(self.running) > until and not self.results.decision:
            # With a timeout, because Windows delivers no Ctrl-C to an endless wait.
            for future in wait(self.running, 1, FIRST_COMPLETED).done:
                self.running.remove(future)
                game = future.result()
                self._store(game)
                yield game

    def _store(self, game: GameRecord) -> None:
        with writing_to(self.folder):
            self.games.append(encode_record(game))
            self.results._add(game)
            append_pgn(self.folder / store.PGN, game)


def _names(entrants: Sequence[EngineSpec], checked: Sequence[EngineSpec]) -> list[str]:
    """The user's names stand. The engines' own, where they clash, get what sets them apart."""
    taken = {spec.name for spec in entrants}
    names = []
    for entrant, spec in zip(entrants, checked, strict=True):
        namesakes = [_traits(other) for other in checked if other.label == spec.label]
        own = [trait for trait in _traits(spec) if not all(trait in each for each in namesakes)]
        label = printable(f"{spec.label} ({' '.join(own)})") if own else spec.label
        choices = (label if n == 1 else f"{label} #{n}" for n in count(1))
        names.append(entrant.name or next(name for name in choices if name not in taken))
        taken.add(names[-1])
    return names


def _traits(spec: EngineSpec) -> list[str]:
    options = (f"{name}={option_text(value)}" for name, value in spec.options.items())
    return [*spec.command, *str(spec.limit).split(), *options]

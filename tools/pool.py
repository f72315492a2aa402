"""Keeps engines alive between tasks, and lends them out."""

import atexit
import contextlib
import os
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate

from notation import Board, Side, Variant

from .connections.patrol import patrol
from .engines.client import EngineClient
from .engines.connect import new_client
from .errors import BreachError, EngineError, MatchError
from .players.player import GameView
from .players.replies import Identity
from .players.spec import EngineSpec
from .players.time_control import Clock

_START_ATTEMPTS = 3
_SPARE_ENGINES = 6
_IDLE_SECONDS = 10
# A sandbox is slow to start and costs nothing while it is paused, so a whole class is kept.
_SPARE_SANDBOXES = 100
_SPARE_MEMORY = 2 << 30


class EnginePool:
    """Lends running engines to any number of threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[tuple[float, EngineClient]] = []  # Longest idle first.
        self._busy: set[EngineClient] = set()
        self._most_busy = 0
        self._closed = False

    def identify(
        self, spec: EngineSpec, variant: Variant, log: str | None
    ) -> tuple[EngineSpec, Identity]:
        """Starts the engine to see that it can play, and fills in its name and protocol."""
        with self.borrow(spec, variant, log, attempts=1) as engine:
            if spec.limit:
                game = GameView(Board(variant), Side.FIRST, [Clock(spec.limit, 0)] * 2)
                try:
                    engine.new_game(game)
                except BreachError:
                    engine.abandon_game()
            engine.spec = replace(engine.spec, name=engine.name)
            return engine.spec, engine.identity

    def close_idle(self, seconds: float = 0, keep: int = 0) -> None:
        """Closes engines that have been idle this long, except the `keep` most recent."""
        while True:
            with self._lock:
                if len(self._idle) <= keep or time.monotonic() - self._idle[0][0] < seconds:
                    return
                _, engine = self._idle.pop(0)
            engine.close()

    def close(self) -> None:
        """Abandons the games in progress."""
        with self._lock:
            self._closed = True
            for engine in self._busy:
                engine.abort()
        self.close_idle()

    def check_open(self) -> None:
        """Raises once the pool is closed, when its engines fail through no fault of theirs."""
        if self._closed:
            raise MatchError("the match was stopped")

    @contextlib.contextmanager
    def borrow(
        self, spec: EngineSpec, variant: Variant, log: str | None, attempts: int = _START_ATTEMPTS
    ) -> Iterator[EngineClient]:
        engine = self._take_idle(spec, variant, log) or new_client(spec, variant, log)
        with self._lock:
            self._busy.add(engine)
            self._most_busy = max(self._most_busy, len(self._busy))
        try:
            self._prepare(engine, spec, attempts)
            yield engine
        except BaseException:
            engine.abandon_game()
            raise
        finally:
            if engine.connection:
                engine.connection.pause(between_games=True)
            with self._lock:
                self._busy.remove(engine)
                self._idle.append((time.monotonic(), engine))
                room = 0 if self._closed else self._most_busy + _SPARE_ENGINES + self._sandboxes()
            self.close_idle(keep=room)

    def _sandboxes(self) -> int:
        """How many of the idle ones are worth their memory."""
        pipes = (engine.connection for _, engine in reversed(self._idle) if engine.spec.sandbox)
        totals = accumulate(each.warden().memory if each else 0 for each in pipes)
        return min(_SPARE_SANDBOXES, sum(total <= _SPARE_MEMORY for total in totals))

    def _take_idle(
        self, spec: EngineSpec, variant: Variant, log: str | None
    ) -> EngineClient | None:
        with self._lock:
            for index, (_, engine) in reversed(list(enumerate(self._idle))):
                if (engine.variant, engine.log) == (variant, log) and _can_become(engine, spec):
                    return self._idle.pop(index)[1]
        return None

    def _prepare(self, engine: EngineClient, spec: EngineSpec, attempts: int) -> None:
        old = engine.spec.options
        changes = {name: value for name, value in spec.options.items() if old.get(name) != value}
        if spec != engine.spec:
            engine.spec = replace(spec, protocol=engine.spec.protocol)
        for attempts_left in reversed(range(attempts)):
            self.check_open()
            try:
                return engine.configure(changes) if changes else engine.start()
            except BreachError:
                return  # The game starts it again, and gives the reason.
            except EngineError:
                if not attempts_left:
                    raise


def _can_become(engine: EngineClient, spec: EngineSpec) -> bool:
    """An option can be given another value, but not be unset."""
    own = engine.spec
    if own == spec or own.command != spec.command:
        return own == spec
    alike = replace(spec, protocol=spec.protocol or own.protocol, options=own.options)
    return replace(alike, limit=own.limit) == own and own.options.keys() <= spec.options.keys()


_pool_lock = threading.Lock()


def process_pool() -> EnginePool:
    with _pool_lock:
        return _pool_of(os.getpid())


@cache
def _pool_of(process: int) -> EnginePool:
    """One for each process, since a forked child must not talk to its parent's engines."""
    pool = EnginePool()
    patrol(_IDLE_SECONDS / 2).add(lambda: pool.close_idle(_IDLE_SECONDS))
    atexit.register(lambda: pool.close() if os.getpid() == process else None)
    return pool

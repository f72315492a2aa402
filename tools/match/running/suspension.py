"""Notices that this process was suspended, or that the machine slept, during a game."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

_TICK_SECONDS, _QUICK_TICK_SECONDS = 0.25, 0.08
# A busy machine may cause the shorter gap, so that excuses only a loss on time.
_SHORT_GAP, _LONG_GAP = 0.5, 2


class Vigil:
    """Kept over one game."""

    def __init__(self) -> None:
        self.on_tick: Callable[[], object] | None = None
        """Called from another thread, about ten times a second."""
        self.is_spoilt = False
        """Whether a long suspension has been noticed so far."""
        self._has_paused = False
        self._seen = time.monotonic(), time.time()

    def was_suspended(self, *, briefly: bool = False) -> bool:
        self._look()  # After a suspension, the game's thread may wake before the watcher's.
        return self._has_paused if briefly else self.is_spoilt

    def _look(self) -> None:
        # On some systems the monotonic clock stands still during sleep.
        before, now = self._seen, (time.monotonic(), time.time())
        if (gap := max(now[0] - before[0], now[1] - before[1])) > _SHORT_GAP:
            self._has_paused, self.is_spoilt = True, self.is_spoilt or gap > _LONG_GAP
        self._seen = now


@contextmanager
def keep_vigil() -> Iterator[Vigil]:
    vigil, watcher = Vigil(), _watcher_of(os.getpid())
    watcher.add(vigil)
    try:
        yield vigil
    finally:
        watcher.remove(vigil)


class _Watcher:
    """One thread for all games, which lasts as long as there are any."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._vigils: set[Vigil] = set()
        self._is_awake = False

    def add(self, vigil: Vigil) -> None:
        with self._lock:
            self._vigils.add(vigil)
            if not self._is_awake:
                self._is_awake = True
                threading.Thread(target=self._watch, daemon=True).start()

    def remove(self, vigil: Vigil) -> None:
        with self._lock:
            self._vigils.remove(vigil)

    def _watch(self) -> None:
        vigils: list[Vigil] = []
        while True:
            is_quick = not vigils or any(vigil.on_tick for vigil in vigils)
            time.sleep(_QUICK_TICK_SECONDS if is_quick else _TICK_SECONDS)
            with self._lock:
                if not (vigils := list(self._vigils)):
                    self._is_awake = False
                    return
            for vigil in vigils:
                vigil._look()
                if vigil.on_tick:
                    vigil.on_tick()


@cache
def _watcher_of(process: int) -> _Watcher:
    """One for each process, since a forked child has none of its parent's threads."""
    return _Watcher()

"""Notices that this process was suspended, or that the machine slept, during a game."""

import time
from collections.abc import Callable
from typing import Self

from ...connections.patrol import patrol

_TICK_SECONDS = 0.08
# A busy machine may cause the shorter gap, so that excuses only a loss on time.
_SHORT_GAP, _LONG_GAP = 0.5, 2


class Vigil:
    """Kept over one game, in a `with`."""

    def __init__(self) -> None:
        self.on_tick: Callable[[], object] | None = None
        """Called from another thread, about ten times a second."""
        self.is_spoilt = False
        """Whether a long suspension has been noticed so far."""
        self._has_paused = False
        self._patrol = patrol(_TICK_SECONDS)
        self._seen = time.monotonic(), time.time()

    def __enter__(self) -> Self:
        self._patrol.add(self._tick)
        return self

    def __exit__(self, *_: object) -> None:
        self._patrol.remove(self._tick)

    def was_suspended(self, *, briefly: bool = False) -> bool:
        self._look()  # After a suspension, the game's thread may wake before the patrol's.
        return self._has_paused if briefly else self.is_spoilt

    def _tick(self) -> None:
        self._look()
        if self.on_tick:
            self.on_tick()

    def _look(self) -> None:
        # On some systems the monotonic clock stands still during sleep.
        before, now = self._seen, (time.monotonic(), time.time())
        if (gap := max(now[0] - before[0], now[1] - before[1])) > _SHORT_GAP:
            self._has_paused, self.is_spoilt = True, self.is_spoilt or gap > _LONG_GAP
        self._seen = now

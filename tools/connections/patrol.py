"""A thread that makes the same calls again and again, for all who need watching."""

import os
import threading
import time
from collections.abc import Callable
from functools import cache


class Patrol:
    """It sleeps while it has nobody to visit."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._changed = threading.Condition()
        self._visits: set[Callable[[], None]] = set()
        threading.Thread(target=self._go_round, daemon=True).start()

    def add(self, visit: Callable[[], None]) -> None:
        with self._changed:
            self._visits.add(visit)
            self._changed.notify()

    def remove(self, visit: Callable[[], None]) -> None:
        with self._changed:
            self._visits.discard(visit)

    def _go_round(self) -> None:
        while True:
            time.sleep(self._seconds)
            with self._changed:
                visits = self._changed.wait_for(lambda: list(self._visits))
            for visit in visits:
                visit()


def patrol(seconds: float) -> Patrol:
    """The one that goes round so often. A forked child has no thread of its parent's."""
    return _patrol_of(os.getpid(), seconds)


@cache
def _patrol_of(process: int, seconds: float) -> Patrol:
    return Patrol(seconds)

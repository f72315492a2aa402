"""The threads beside the first. They wait between searches, so that none starts on the clock."""

import os
import threading
import weakref
from queue import SimpleQueue

from ..core.worker import Worker
from .calls import search_beside

_Task = tuple[Worker, Worker, int, int]


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _serve(tasks: SimpleQueue[_Task | None], depths: SimpleQueue[int]) -> None:
    while task := tasks.get():
        depths.put(search_beside(*task))


class Helper:
    """One thread, which ends when this object does."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.depth = 0
        """The last depth that its last search finished."""
        self._tasks: SimpleQueue[_Task | None] = SimpleQueue()
        self._depths: SimpleQueue[int] = SimpleQueue()
        self._is_busy = False
        self._thread = threading.Thread(
            target=_serve, args=[self._tasks, self._depths], daemon=True
        )
        self._thread.start()
        weakref.finalize(self, self._tasks.put, None)

    def is_alive(self) -> bool:
        """Not so in a process that was forked."""
        return self._thread.is_alive()

    def begin(self, leader: Worker, lead: int, last_depth: int) -> None:
        self._tasks.put((self.worker, leader, lead, last_depth))
        self._is_busy = True

    def wait(self) -> None:
        if self._is_busy:
            self.depth = self._depths.get()
            self._is_busy = False

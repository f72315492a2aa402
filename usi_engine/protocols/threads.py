"""The protocols' one thread, which searches so that the other is free to read `stop`."""

import threading
from collections.abc import Callable

from .jobs import Job, JobQueue


class ThreadedJobQueue(JobQueue):
    """Runs the jobs as they come, on a thread of its own."""

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        super().__init__(on_error)
        self._changed = threading.Condition(self.lock)
        self._closed = False
        threading.Thread(target=self._serve, name="search", daemon=True).start()

    def close(self) -> None:
        super().close()
        self._closed = True
        self._wake()

    def _wake(self) -> None:
        self._changed.notify_all()

    def _wait_until(self, condition: Callable[[], bool], timeout: float | None = None) -> None:
        self._changed.wait_for(condition, timeout)

    def _run(self, job: Job) -> None:
        self.lock.release()
        try:
            super()._run(job)
        finally:
            self.lock.acquire()

    def _serve(self) -> None:
        with self.lock:
            while not self._closed:
                if self.step():
                    self._wake()
                else:
                    self._changed.wait()

"""The one thread that searches, so that the other is always free to read `stop`."""

import threading
from collections import deque
from collections.abc import Callable

from ..search import Control


class Job:
    """One piece of work for the engine. Subclasses say what to do and what to answer."""

    def __init__(self) -> None:
        self.control = Control()
        # A held job keeps its answer until it is released or stopped.
        self.held = False
        # An endless job runs until it is stopped, so nothing should wait for it.
        self.endless = False
        # Whether a script that has sent its last command still wants this answer.
        self.outlives_input = True
        self.stopped = False
        self.done = False

    def run(self) -> None:
        """Do the slow part, while commands keep coming."""

    def finish(self) -> None:
        """Answer. No command is being handled meanwhile, and the job has left the queue."""


class Task(Job):
    """A call that only has to wait its turn."""

    def __init__(self, action: Callable[[], object]) -> None:
        super().__init__()
        self._action = action

    def run(self) -> None:
        self._action()


class Worker:
    """Runs jobs in order. Every method must be called with `lock` held."""

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self.lock = threading.Condition()
        self.jobs: deque[Job] = deque()
        self._on_error = on_error
        self._closed = False
        threading.Thread(target=self._serve, name="search", daemon=True).start()

    def submit(self, job: Job) -> None:
        """Queue `job` behind the others."""
        self.jobs.append(job)
        self.lock.notify_all()

    def when_free(self, action: Callable[[], object]) -> None:
        """Call `action` now, or after the jobs that are under way."""
        if self.jobs:
            self.submit(Task(action))
        else:
            action()

    def release(self, job: Job) -> None:
        """Let a held job answer when it is ready."""
        job.held = False
        self.lock.notify_all()

    def interrupt(self, which: Callable[[Job], bool]) -> None:
        """Tell some jobs to answer as soon as they can."""
        for job in filter(which, self.jobs):
            job.stopped = True
            job.control.stop()
            self.release(job)

    def stop(self) -> None:
        """Make every job answer now, and wait until they have."""
        self.interrupt(lambda job: True)
        self.wait()

    def wait(self, timeout: float | None = None) -> None:
        """Wait for the jobs now in the queue, but not for those that they start."""
        if self.jobs:
            last = self.jobs[-1]
            self.lock.wait_for(lambda: last.done, timeout)

    def wait_for_turn(self, job: Job) -> None:
        """Wait until the jobs ahead of `job` are done."""
        self.lock.wait_for(lambda: job.done or self.jobs[0] is job)

    def close(self) -> None:
        """Stop every job, and end the thread."""
        while self.jobs:
            self.stop()
        self._closed = True
        self.lock.notify_all()

    def _serve(self) -> None:
        while True:
            with self.lock:
                self.lock.wait_for(lambda: self.jobs or self._closed)
                if not self.jobs:
                    return
                job = self.jobs[0]
            self._guard(job.run)
            with self.lock:
                while job.held:
                    self.lock.wait()
                self.jobs.popleft()
                self._guard(job.finish)
                job.done = True
                self.lock.notify_all()

    def _guard(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as error:  # The client is owed an answer whatever went wrong.
            self._on_error(error)

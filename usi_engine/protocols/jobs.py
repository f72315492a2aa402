"""The queue of searches and of all that must wait for them."""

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
        self.begun = self.running = self.done = False

    def is_brief(self) -> bool:
        """Whether it is sure to answer so soon that commands can wait for it."""
        return False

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


class JobQueue:
    """Runs jobs in order. Every method must be called with `lock` held.

    This class needs no thread: its host calls `step` between commands, and whoever waits for a job
    runs it. A command that is handled from inside a job can stop that job, but not wait for it.
    """

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self.lock = threading.RLock()
        self.jobs: deque[Job] = deque()
        self._on_error = on_error

    def submit(self, job: Job) -> None:
        """Queue `job` behind the others. A brief one is done at once, if nothing is ahead."""
        if self.jobs or not job.is_brief():
            self.jobs.append(job)
            self._wake()
        else:
            # Waking another thread can take longer than the move, on a busy machine.
            self._guard(job.run)
            self._answer(job)

    def step(self) -> bool:
        """Run the first job and let it answer, as far as it can. Returns whether it has."""
        if not self.jobs:
            return False
        job = self.jobs[0]
        if not job.begun:
            job.begun = job.running = True
            self._run(job)
            job.running = False
        if job.running or job.held:
            return False
        self._answer(self.jobs.popleft())
        return True

    def when_free(self, action: Callable[[], object]) -> None:
        """Call `action` now, or after the jobs that are under way."""
        if self.jobs:
            self.submit(Task(action))
        else:
            action()

    def release(self, job: Job) -> None:
        """Let a held job answer when it is ready."""
        job.held = False
        self._wake()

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
            self._wait_until(lambda: last.done, timeout)

    def wait_for_turn(self, job: Job) -> None:
        """Wait until the jobs ahead of `job` are done."""
        self._wait_until(lambda: job.done or self.jobs[0] is job)

    def close(self) -> None:
        """Stop every job, and those that they start."""
        while self.jobs:
            last = self.jobs[-1]
            self.stop()
            if not last.done:
                break

    def _wake(self) -> None:
        """There may be something new to do."""

    def _wait_until(self, condition: Callable[[], bool], timeout: float | None = None) -> None:
        while not condition() and self.step():
            pass

    def _run(self, job: Job) -> None:
        self._guard(job.run)

    def _answer(self, job: Job) -> None:
        self._guard(job.finish)
        job.done = True

    def _guard(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as error:  # The client is owed an answer whatever went wrong.
            self._on_error(error)

"""One thread that both searches and listens.

A worker hears a message only while none of its code runs. So the core calls `sys.share_thread`
every few milliseconds of a search, and that suspends the whole stack until the messages are in.
"""

import sys
import time
from abc import ABC, abstractmethod
from typing import Protocol

# A browser that cannot suspend a stack is deaf during a search, so none may go on for long.
DEAF_SECONDS = 2


class Port(Protocol):
    """The script's side."""

    can_pause: bool

    def take(self) -> str | None:
        """The oldest message that is waiting."""

    def post(self, message: str) -> None: ...

    def pause(self) -> None:
        """Let the messages that have been sent arrive."""

    def close(self) -> None: ...


class Host(ABC):
    def __init__(self, port: Port) -> None:
        self.port = port
        self._began: float | None = None
        vars(sys)["share_thread"] = self._share_thread

    def serve(self) -> None:
        """Work until there is nothing to do."""
        while self._obey_next() or self._work_and_listen():
            pass

    @abstractmethod
    def obey(self, message: str) -> None:
        """This may be called from inside `work`."""

    @abstractmethod
    def work(self) -> bool:
        """Do one long job. False if none could be finished."""

    @abstractmethod
    def cut_short(self) -> None:
        """End the job's search, if it would otherwise wait to be stopped."""

    def is_listening(self) -> bool:
        """Whether the job that is running may be interrupted by a message."""
        return True

    def _obey_next(self) -> bool:
        if (message := self.port.take()) is None:
            return False
        # A message may run a brief search of its own, inside which no other may be obeyed.
        began, self._began = self._began, None
        self.obey(message)
        self._began = began
        return True

    def _work_and_listen(self) -> bool:
        self._began = time.monotonic()
        has_finished = self.work()
        self._began = None
        return has_finished

    def _share_thread(self) -> None:
        if self._began is None or not self.is_listening():
            return
        if self.port.can_pause:
            self.port.pause()
            while self.is_listening() and self._obey_next():
                pass
        elif time.monotonic() - self._began > DEAF_SECONDS:
            self.cut_short()

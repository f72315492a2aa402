"""Writes to a process's input, and gives up on one that has stopped reading."""

import math
import os
import threading
from collections.abc import Callable
from time import perf_counter, sleep
from typing import IO

_WRITE_SECONDS = 10


class Writer:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        os.set_blocking(stream.fileno(), False)

    def write(self, data: bytes) -> None:
        """Raises TimeoutError if the pipe stays full."""
        deadline = 0.0
        while data := data[self._stream.write(data) or 0 :]:
            deadline = deadline or perf_counter() + _WRITE_SECONDS
            if perf_counter() > deadline:
                raise TimeoutError
            sleep(0.001)

    def close(self) -> None:
        self._stream.close()


class WatchedWriter:
    """As `Writer`, for Windows, where only the end of the process frees a write that waits."""

    def __init__(self, stream: IO[bytes], kill: Callable[[], None]) -> None:
        self._stream, self._kill = stream, kill
        self._deadline = math.inf
        self._closed = threading.Event()

    def watch(self) -> None:
        while not self._closed.wait(_WRITE_SECONDS / 10):
            if perf_counter() > self._deadline:
                self._kill()

    def write(self, data: bytes) -> None:
        self._deadline = perf_counter() + _WRITE_SECONDS
        try:
            while data:
                data = data[self._stream.write(data) :]
        except OSError:
            if perf_counter() > self._deadline:
                raise TimeoutError from None
            raise
        finally:
            self._deadline = math.inf

    def close(self) -> None:
        self._closed.set()
        self._stream.close()

"""Reads a process's output, and knows when it came, however late we are in looking.

A thread that wakes must wait for the GIL before it can read the clock, and that wait is no part
of an engine's thinking. Linux says how long a `select` slept, which leaves it out. Elsewhere only
what we do after waking is left out.
"""

import contextlib
import ctypes
import io
import select
import sys
import threading
from collections.abc import Callable
from functools import cache
from time import perf_counter

CHUNK = 1 << 16
# A process that has said this much since we last listened is made to wait.
_LONGEST_BACKLOG = 1 << 20
# A wait shorter than this found the output there already.
_NO_SLEEP = 0.0001
# Such output came at some time since our last look, and is dated at most this long after it.
_DOUBT = 0.0005
_PUMP_SECONDS = 0.25

_Wait = Callable[[float], float | None]
"""Waits so long, under a second, for output. Says how long it slept if some came, or None."""


class Reader:
    """Reads on its caller's thread."""

    def __init__(self, stream: io.RawIOBase) -> None:
        self.moment = self.last_look = perf_counter()
        """When the latest output came, or up to when there is known to have been none."""
        self._stream, self._wait = stream, _wait_for(stream.fileno())
        # `read` takes a whole buffer for each short line and shrinks it, which fragments the heap.
        self._buffer = memoryview(bytearray(CHUNK))

    def take(self, seconds: float) -> bytes | None:
        """Waits for less than a second. None if nothing came in time, and empty at the end."""
        began = perf_counter()
        slept = self._wait(seconds)
        if slept is None:
            self.moment = self.last_look = min(began + seconds, perf_counter())
            return None
        self.moment = began + slept
        if slept < _NO_SLEEP and self.moment > self.last_look + _DOUBT:
            self.moment = self.last_look + _DOUBT
        self.last_look = perf_counter()
        chunk = self._buffer[: self._stream.readinto(self._buffer) or 0].tobytes()
        if sys.platform == "win32":
            self.moment = perf_counter()  # There it is the read that waits.
        return chunk


class Backlog:
    """As `Reader`, with a thread that reads while nobody is waiting."""

    def __init__(self, reader: Reader) -> None:
        self.moment = self._latest = reader.moment
        self._reader = reader
        self._changed = threading.Condition()
        self._bytes = bytearray()
        self._ended = False

    def pump(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            while not self._ended and (chunk := self._reader.take(_PUMP_SECONDS)) != b"":
                with self._changed:
                    self._changed.wait_for(self._has_room)
                    self._bytes += chunk or b""
                    self._latest = self._reader.moment
                    self._changed.notify_all()
        self.end()

    def take(self, seconds: float) -> bytes | None:
        began = perf_counter()
        with self._changed:
            if not self._changed.wait_for(lambda: self._ended or self._bytes, seconds):
                self.moment = began + seconds
                return None
            chunk, self.moment = bytes(self._bytes[:CHUNK]), self._latest
            del self._bytes[:CHUNK]
            self._changed.notify_all()
            return chunk

    def end(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _has_room(self) -> bool:
        return self._ended or len(self._bytes) < _LONGEST_BACKLOG


def _wait_for(descriptor: int) -> _Wait:
    if sys.platform == "win32":
        return lambda seconds: 0
    if timed_select := _timed_select():
        word, bit = divmod(descriptor, 8 * ctypes.sizeof(ctypes.c_ulong))
        wanted = (ctypes.c_ulong * (word + 1))(*[0] * word, 1 << bit)
        timeout = (ctypes.c_long * 2)()
        # Arguments that are ready-made cost half as much to pass.
        arguments = descriptor + 1, ctypes.byref(wanted), None, None, ctypes.byref(timeout)
        left = memoryview(timeout).cast("B").cast("l")

        def wait_in_select(seconds: float) -> float | None:
            left[1] = microseconds = int(1e6 * seconds)
            if timed_select(*arguments) > 0:
                return (microseconds - left[1]) / 1e6
            wanted[word] = 1 << bit
            return None

        return wait_in_select
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)

    def wait_in_poll(seconds: float) -> float | None:
        began = perf_counter()
        return perf_counter() - began if poller.poll(1000 * seconds) else None

    return wait_in_poll


@cache
def _timed_select() -> Callable[..., int] | None:
    """The C library's `select`, if it leaves the unused time in its timeout, as glibc's does."""
    function, left = ctypes.CDLL(None).select, (ctypes.c_long * 2)(0, 1)
    function(0, None, None, None, left)
    return None if left[1] else function

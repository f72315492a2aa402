"""Lines of text to and from an engine's process, with deadlines."""

import contextlib
import io
import os
import re
import select
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from datetime import datetime
from time import perf_counter, sleep
from typing import IO, cast

from ..errors import EngineError, ForfeitError, writing_to
from ..players.spec import EngineSpec, find_command
from ..values import printable
from .process import ChildProcess

_CHUNK = 1 << 16
_LONGEST_LINE = 1 << 20
# An engine that has said this much since we last listened is made to wait.
_LONGEST_BACKLOG = 1 << 20
_QUIT_SECONDS = 2
_WRITE_SECONDS = 10
# A child of a dead engine may hold its pipe open, so a wait also looks at the process this often.
_LOOK_SECONDS = 0.5

_Reader = Callable[[float], bytes | None]  # None if nothing came in time; empty at the end.


class Pipes:
    """A running engine. One thread talks to it; any thread may `kill` it."""

    def __init__(self, spec: EngineSpec, log: str | os.PathLike[str] | None = None) -> None:
        self.label = spec.label
        command = find_command(spec)
        self._log = _open_log(log) if log else None
        try:
            self._process = ChildProcess(command, spec.directory, spec.environment)
        except (OSError, ValueError) as error:
            if self._log:
                self._log.close()
            raise EngineError(f"cannot start {spec.label}: {error}") from None
        popen = self._popen = self._process.popen
        assert popen.stdin and popen.stdout and popen.stderr
        self._input, self._output = popen.stdin, cast(io.RawIOBase, popen.stdout)
        self._buffer = memoryview(bytearray(_CHUNK))
        self._lines: deque[str] = deque()
        self._unfinished = b""
        self._last_errors = b""
        self._threads = [_in_background(lambda: self._drain_errors(popen.stderr))]
        self._backlog = _Backlog()
        self._read: _Reader
        if sys.platform == "win32":
            self._read = self._threaded_reader()
        else:
            os.set_blocking(self._input.fileno(), False)
            # Nobody waits on a pondering engine, whose pipe would fill up and stall it.
            threaded = spec.ponder or not hasattr(select, "poll")
            self._read = self._threaded_reader() if threaded else self._polling_reader()

    @property
    def alive(self) -> bool:
        return self._popen.poll() is None

    @property
    def pid(self) -> int:
        return self._popen.pid

    def send(self, text: str) -> None:
        if self._log:
            self._write_log("<", text)
        data = f"{text}\n".encode(errors="replace")
        deadline = 0.0
        try:
            while data := data[self._input.write(data) or 0 :]:
                deadline = deadline or perf_counter() + _WRITE_SECONDS
                if perf_counter() > deadline:
                    raise ForfeitError("crash", f"{self.label} stopped reading its input")
                sleep(0.001)
        except OSError:
            raise self._crash() from None

    def read_line(self, deadline: float) -> str | None:
        """The next line, stripped, or None once `perf_counter` passes the deadline."""
        while not self._lines:
            wait = deadline - perf_counter()
            if wait <= 0:
                return None
            chunk = self._read(wait if wait < _LOOK_SECONDS else _LOOK_SECONDS)
            if chunk:
                whole, _, rest = (self._unfinished + chunk).rpartition(b"\n")
                self._unfinished = rest[:_LONGEST_LINE]
                if whole:
                    text = whole.decode(errors="replace").lstrip("\ufeff")
                    self._lines.extend(text.split("\n"))
                    if self._log:
                        self._write_log(">", text)
            elif chunk is not None or not self.alive:
                raise self._crash()
        return self._lines.popleft().strip()

    def close_input(self) -> None:
        self._input.close()

    def exits_within(self, seconds: float) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._popen.wait(seconds)
        return not self.alive

    def kill(self) -> None:
        self._process.kill()

    def close(self, *, politely: bool) -> None:
        try:
            if politely and self.alive:
                with contextlib.suppress(EngineError):
                    self.send("quit")
                    self.close_input()
                    self.exits_within(_QUIT_SECONDS)
        finally:
            self.kill()
            self._popen.wait()
            self._backlog.end()
            for thread in self._threads:
                thread.join(_LOOK_SECONDS)
            for stream in (self._input, self._output, self._log):
                if stream:
                    stream.close()

    def _crash(self) -> ForfeitError:
        try:
            status = self._popen.wait(_LOOK_SECONDS)
            cause = f"exited with status {status}" if status >= 0 else f"died of signal {-status}"
            self._threads[0].join(_LOOK_SECONDS)
        except subprocess.TimeoutExpired:
            cause = "closed its pipes"
        if errors := self._last_errors.decode(errors="replace").strip():
            cause += f" ({printable(errors.splitlines()[-1])})"
        return ForfeitError("crash", f"{self.label} {cause}")

    def _next_chunk(self) -> bytes:
        # `read` takes a whole buffer for each short line and shrinks it, which fragments the heap.
        return self._buffer[: self._output.readinto(self._buffer) or 0].tobytes()

    def _polling_reader(self) -> _Reader:
        assert sys.platform != "win32"
        poller = select.poll()
        poller.register(self._output, select.POLLIN)
        return lambda wait: self._next_chunk() if poller.poll(1000 * wait) else None

    def _threaded_reader(self) -> _Reader:
        def pump() -> None:
            with contextlib.suppress(OSError, ValueError):
                while (chunk := self._next_chunk()) and self._backlog.put(chunk):
                    pass
            self._backlog.end()

        self._threads.append(_in_background(pump))
        return self._backlog.take

    def _drain_errors(self, stream: IO[bytes] | None) -> None:
        assert stream
        with stream, contextlib.suppress(OSError, ValueError):
            while chunk := stream.read(_CHUNK):
                self._last_errors = (self._last_errors + chunk)[-300:]
                if self._log:
                    self._write_log("!", chunk.decode(errors="replace"))

    def _write_log(self, direction: str, text: str) -> None:
        assert self._log
        head = f"{datetime.now():%Y-%m-%d %H:%M:%S.%f} {self.label} [{self.pid}]"
        entry = "".join(f"{head} {direction} {line}\n" for line in text.splitlines() if line)
        # One unbuffered append, so engines that share the file never split each other's lines.
        # A full disk must not be taken for an engine's crash.
        with contextlib.suppress(OSError):
            self._log.write(entry.encode(errors="replace"))


class _Backlog:
    """Output that one thread has read and another has yet to take."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._bytes = bytearray()
        self._ended = False

    def put(self, chunk: bytes) -> bool:
        """Waits for room. False if nobody will take any more."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or len(self._bytes) < _LONGEST_BACKLOG)
            self._bytes += chunk
            self._changed.notify_all()
            return not self._ended

    def take(self, wait: float) -> bytes | None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._ended or self._bytes, wait):
                return None
            chunk = bytes(self._bytes[:_CHUNK])
            del self._bytes[:_CHUNK]
            self._changed.notify_all()
            return chunk

    def end(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify_all()


def logged_exchange(log: str, label: str) -> list[str]:
    """The log's lines to and from one engine, each after its direction: `< ` or `> `."""
    return re.findall(rf"^\S+ \S+ {re.escape(label)} \[\d+\] ([<>] .*)$", log, re.MULTILINE)


def _open_log(path: str | os.PathLike[str]) -> IO[bytes]:
    with writing_to(path):
        os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
        return open(path, "ab", buffering=0)


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread

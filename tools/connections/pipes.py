"""Lines of text to and from a process, with deadlines."""

import contextlib
import io
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter, sleep
from typing import IO, TYPE_CHECKING, cast

from ..errors import EngineError, ForfeitError
from ..values import printable
from .log import TrafficLog
from .process import ChildProcess, Program
from .reading import CHUNK, Backlog, Reader
from .writing import WatchedWriter, Writer

if TYPE_CHECKING:
    from .warden import Warden

_LONGEST_LINE = 1 << 20
_NEWLINE = ord("\n")
_KEPT_ERRORS = 4000
_QUIT_SECONDS = 2
_UNSEEN_START_SECONDS = 2
# A child of a dead engine may hold its pipe open, so a wait also looks at the process this often.
_LOOK_SECONDS = 0.5


class Pipes:
    """A running program. One thread talks to it; any thread may `kill` it."""

    def __init__(
        self,
        program: Program,
        log: str | os.PathLike[str] | None = None,
        *,
        always_read: bool = False,
    ) -> None:
        """`always_read` is for one that talks while nobody waits, as a full pipe stalls it."""
        self.label = program.label
        self._log = TrafficLog(log) if log else None
        try:
            self._process = ChildProcess(program)
        except (OSError, ValueError) as error:
            if self._log:
                self._log.close()
            raise EngineError(f"cannot start {self.label}: {error}") from None
        self._program = program
        self._warden: Warden | None = None
        self._guard = self.warden() if program.guards else None
        popen = self._popen = self._process.popen
        assert popen.stdin and popen.stdout and popen.stderr
        self._output = cast(io.RawIOBase, popen.stdout)
        self._text, self._start = "", 0
        """Whole lines, and where the unread ones begin."""
        self._unfinished = b""
        self._last_errors = b""
        self._threads = [_in_background(partial(self._drain_errors, popen.stderr))]
        self._direct = Reader(self._output)
        self._reader: Reader | Backlog = self._direct
        self.asked = 0.0
        """When the last question was sent, by `perf_counter`."""
        self.seconds = 0.0
        """From then to the last line read or wait ended, without our own delays."""
        self.is_guarded = bool(program.guards)
        self._input: Writer | WatchedWriter
        if sys.platform == "win32":
            self._input = WatchedWriter(popen.stdin, self.kill)
            _in_background(self._input.watch)
        else:
            self._input = Writer(popen.stdin)
        if always_read or sys.platform == "win32":
            self._reader = Backlog(self._direct)
            self._threads.append(_in_background(self._reader.pump))

    @property
    def alive(self) -> bool:
        return self._popen.poll() is None

    @property
    def pid(self) -> int:
        return self._popen.pid

    @property
    def last_errors(self) -> str:
        """The end of what it has written to standard error."""
        return self._last_errors.decode(errors="replace").strip()

    def time_from_reading(self, question: str, patience: float) -> None:
        """Dates the question from when the program begins to read it, to leave out its start.

        Only Linux shows that. Elsewhere the program is granted a fixed time to start.
        """
        if sys.platform != "linux":
            self.asked += _UNSEEN_START_SECONDS
            return
        import fcntl
        import termios

        assert self._popen.stdin
        deadline = self.asked + patience
        while self.alive and perf_counter() < deadline:
            unread = fcntl.ioctl(self._popen.stdin, termios.FIONREAD, bytes(4))
            if int.from_bytes(unread, sys.byteorder) <= len(question):  # Its newline is one more.
                break
            sleep(0.002)
        self.asked = self._direct.last_look = perf_counter()

    def warden(self) -> "Warden":
        """A program without guards gets one only if somebody asks what it uses."""
        from .warden import Warden

        self._warden = self._warden or Warden(self._program, self._process)
        return self._warden

    def pause(self, *, between_games: bool = False) -> None:
        """If it is guarded, and until it is next spoken to. Raises if it has broken a limit."""
        if self._guard and (guards := self._program.guards):
            if between_games or not guards.may_ponder:
                self._guard.pause(rests=between_games)
            if self._guard.breach and not between_games:
                raise self._guard.breach

    def send(self, text: str, *, is_question: bool = False) -> None:
        """A question starts the time that `seconds` gives."""
        if self._log:
            self._write_log("<", text)
        data = f"{text}\n".encode("utf-8", "replace")
        if self._guard:
            self._guard.resume(is_asked=is_question)
        if is_question:
            self.asked = self._direct.last_look = perf_counter()
        try:
            self._input.write(data)
        except TimeoutError:
            raise ForfeitError("crash", f"{self.label} stopped reading its input") from None
        except OSError:
            raise self._crash() from None

    def read_line(self, deadline: float, through: str = "") -> str | None:
        """The next line, stripped, or None if none came before that time of `perf_counter`.

        With `through`, all the lines that have come, as far as the first that holds that word.
        """
        text, start, reader = self._text, self._start, self._reader
        while start == len(text):
            if reader.moment >= deadline:
                self.seconds = max(reader.moment - self.asked, 0)
                return None
            wait = deadline - perf_counter()
            chunk = reader.take(_LOOK_SECONDS if wait > _LOOK_SECONDS else wait if wait > 0 else 0)
            if chunk:
                if self._guard:
                    self._guard.note_output(len(chunk))
                chunk, self._unfinished = self._unfinished + chunk, b""
                if chunk[-1] != _NEWLINE:
                    cut = chunk.rfind(_NEWLINE) + 1
                    chunk, self._unfinished = chunk[:cut], chunk[cut : cut + _LONGEST_LINE]
                if len(chunk) > 1:
                    text = self._text = chunk.decode("utf-8", "replace").removeprefix("\ufeff")
                    start = 0
                    if self._log:
                        self._write_log(">", text[:-1])
            elif chunk is not None or not self.alive:
                raise self._crash()
        self.seconds = reader.moment - self.asked if reader.moment > self.asked else 0
        found = text.find(through, start)
        self._start = len(text) if found < 0 else text.find("\n", found) + 1
        return text[start : self._start].strip()

    def lines_within(self, seconds: float) -> Iterator[str]:
        """The lines that come in so long from now."""
        return iter(partial(self.read_line, perf_counter() + seconds), None)

    def close_input(self) -> None:
        if self._guard:
            self._guard.resume()
        self._input.close()

    def exits_within(self, seconds: float) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._popen.wait(seconds)
        return not self.alive

    def kill(self) -> None:
        if self._warden:
            self._warden.end()
        self._process.kill()

    def close(self, farewell: str = "") -> None:
        """After a farewell the process gets a moment to end by itself."""
        try:
            if farewell and self.alive:
                with contextlib.suppress(EngineError):
                    self.send(farewell)
                    self.close_input()
                    self.exits_within(_QUIT_SECONDS)
        finally:
            self.kill()
            self._popen.wait()
            if isinstance(self._reader, Backlog):
                self._reader.end()
            for thread in self._threads:
                thread.join(_LOOK_SECONDS)
            for stream in (self._input, self._output, self._log):
                if stream:
                    stream.close()

    def _crash(self) -> ForfeitError:
        if self._guard and self._guard.breach:
            return self._guard.breach
        try:
            status = self._popen.wait(_LOOK_SECONDS)
            cause = f"exited with status {status}" if status >= 0 else f"died of signal {-status}"
            self._threads[0].join(_LOOK_SECONDS)
        except subprocess.TimeoutExpired:
            cause = "closed its pipes"
        if errors := self.last_errors:
            cause += f" ({printable(errors.splitlines()[-1][-300:])})"
        return ForfeitError("crash", f"{self.label} {cause}")

    def _drain_errors(self, stream: IO[bytes]) -> None:
        unfinished = b""
        with stream, contextlib.suppress(OSError, ValueError):
            while chunk := stream.read(CHUNK):
                if self._guard:
                    self._guard.note_output(len(chunk))
                self._last_errors = (self._last_errors + chunk)[-_KEPT_ERRORS:]
                if self._log:
                    whole, _, rest = (unfinished + chunk).rpartition(b"\n")
                    unfinished = rest[:_LONGEST_LINE]
                    self._write_log("!", whole.decode(errors="replace"))
            if unfinished:
                self._write_log("!", unfinished.decode(errors="replace"))

    def _write_log(self, direction: str, text: str) -> None:
        assert self._log
        self._log.write(self.label, self.pid, direction, text)


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread

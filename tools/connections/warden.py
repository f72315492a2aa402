"""Holds a running program to its share of memory, processes, output and time.

Memory is watched, not reserved: a limit on address space would stop NumPy, Node and Java, which
map gigabytes that they never touch.
"""

import contextlib
import threading
import time

import psutil

from ..errors import BreachError
from .family import Family, Usage
from .patrol import patrol
from .process import MEGABYTE, ChildProcess, Program

MOST_PROCESSES = 32
MOST_OUTPUT = 4 * MEGABYTE
"""From one question to the next."""
_MOST_STOLEN_SECONDS = 0.5
_CLOSE_WATCH_SECONDS = 0.05
_LOOSE_WATCH_SECONDS = 1
# No program gains much memory in this time, and fast games would spend theirs on looking.
_FRESH_SECONDS = 0.01
# Games without guards that end within so long share one reading of the memory.
_RACING_SECONDS = 0.2


class Warden:
    """A program without guards is only measured. Any thread may call."""

    def __init__(self, program: Program, process: ChildProcess) -> None:
        self.breach: BreachError | None = None
        """Why the program was killed."""
        self.memory = 0
        """At the last look."""
        self._label, self._guards, self._process = program.label, program.guards, process
        is_wrapped = bool(self._guards and self._guards.sandbox)
        self._family = Family(process.popen.pid, process.group, is_wrapped=is_wrapped)
        self._lock = threading.RLock()
        self._looked = self._seconds = self._counted_seconds = self._stolen_seconds = 0.0
        self._weighed = self._asked = 0.0
        self._peak = self._output = 0
        self._is_paused = self._was_paused = self._is_resting = self._has_ended = False
        self._patrol = patrol(_CLOSE_WATCH_SECONDS if self._guards else _LOOSE_WATCH_SECONDS)
        self._patrol.add(self.look_if_due)

    def pause(self, *, rests: bool = False) -> None:
        """Until `resume`. One that rests is between games, and is seldom looked at."""
        with self._lock:
            self._is_resting = rests
            if self._guards and not self._is_paused:
                self._is_paused = True
                self._family.tell(psutil.Process.suspend)
                # A look in the middle of a longer move has not seen how it ended.
                is_quick = time.monotonic() - self._asked < _FRESH_SECONDS
                self.look(_FRESH_SECONDS if len(self._family) and (is_quick or rests) else 0)

    def resume(self, *, is_asked: bool = False) -> None:
        with self._lock:
            self._is_resting = False
            if is_asked:
                self._output, self._asked = 0, time.monotonic()
            if self._is_paused:
                self._is_paused = self._was_paused = False
                self._family.tell(psutil.Process.resume)

    def signal(self, number: int) -> None:
        """To the program and its children, and not to what wraps them."""
        with self._lock:
            self.look()
            self._family.tell(lambda process: process.send_signal(number))

    def note_output(self, size: int) -> None:
        self._output += size
        if self._output > MOST_OUTPUT:
            self._convict("output", f"wrote over {MOST_OUTPUT // MEGABYTE} MB for one move")

    def take_usage(self) -> Usage:
        """The processor time and the most memory since this was last called."""
        with self._lock:
            if self._guards or not self._looked:
                self.look()
            elif not self._has_ended:
                # Seeking its children costs as much as several moves, and the patrol does that.
                if time.monotonic() - self._weighed < _RACING_SECONDS:
                    self._seconds = self._family.seconds()
                else:
                    self._seconds, self.memory = self._family.measure()
                    self._weighed = time.monotonic()
                self._peak = max(self._peak, self.memory)
            usage = Usage(self._seconds - self._counted_seconds, self._peak)
            self._counted_seconds, self._peak, self._stolen_seconds = self._seconds, 0, 0
            return usage

    def look_if_due(self) -> None:
        is_playing = self._guards and not self._is_resting
        self.look(_FRESH_SECONDS if is_playing else _LOOSE_WATCH_SECONDS)

    def look(self, unless_within: float = 0) -> None:
        with self._lock:
            if self._has_ended or time.monotonic() - self._looked < unless_within:
                return
            # A process may have begun another just before it was paused.
            while (newborn := self._family.update()) and self._is_paused:
                for process in newborn:
                    with contextlib.suppress(psutil.Error):
                        process.suspend()
                if len(self._family) > MOST_PROCESSES:
                    break
            seconds, self.memory = self._family.measure()
            if self._guards:
                self.memory += self._family.memory_files()
            if self._was_paused and seconds > self._seconds:
                self._stolen_seconds += seconds - self._seconds
                self._family.tell(psutil.Process.suspend)
            self._seconds, self._was_paused = seconds, self._is_paused
            if self._guards:
                self._judge(self._guards.memory)
            self._peak, self._looked = max(self._peak, self.memory), time.monotonic()

    def end(self) -> None:
        """Kills what it knows of, even what has left the program's process group."""
        with self._lock:
            if not self._has_ended:
                self._has_ended = True
                self._patrol.remove(self.look_if_due)
                self._seconds, memory = self._family.measure()
                self._peak = max(self._peak, memory)
                self._family.end()
        self._process.kill()

    def _judge(self, megabytes: int | None) -> None:
        if len(self._family) > MOST_PROCESSES:
            self._convict("processes", f"ran over {MOST_PROCESSES} processes")
        elif self._stolen_seconds > _MOST_STOLEN_SECONDS:
            self._convict("time", "kept waking itself on its opponent's time")
        elif megabytes and self.memory > megabytes * MEGABYTE:
            self.memory -= self._family.shared_twice()
            if self.memory > megabytes * MEGABYTE:
                used = -(-self.memory // MEGABYTE)
                self._convict("memory", f"used {used} MB of memory, and may use {megabytes}")

    def _convict(self, reason: str, deed: str) -> None:
        breach = BreachError(reason, f"{self._label} {deed}")
        breach.usage = Usage(self._seconds - self._counted_seconds, max(self._peak, self.memory))
        self.breach = self.breach or breach
        self.end()

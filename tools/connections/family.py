"""A process with all that it has started: finding, measuring and signalling them."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import psutil

# After this long a number may belong to a new process.
_STALE_SECONDS = 5
_DYING_SECONDS = 1


class Usage(NamedTuple):
    cpu_seconds: float
    memory: int
    """Resident, in bytes."""


class Family:
    """One thread at a time may use it."""

    def __init__(self, root: int, group: int | None, *, is_wrapped: bool) -> None:
        """A wrapped program is started by the root's child, and those two are left alone."""
        self._root, self._group, self._is_wrapped = root, group, is_wrapped
        self._known: dict[int, psutil.Process] = {}
        self._members: dict[int, psutil.Process] = {}
        self._seconds: dict[int, float] = {}
        self._seconds_of_the_dead = self._total_seconds = 0.0

    def __len__(self) -> int:
        return len(self._members)

    def update(self) -> list[psutil.Process]:
        """Forgets the dead, and returns the newborn."""
        everyone, newborn = _census.take(), []
        for pid in self._known.keys() - everyone.keys():
            del self._known[pid]
            self._members.pop(pid, None)
            self._seconds_of_the_dead += self._seconds.pop(pid, 0)
        for pid, (parent, group) in everyone.items():
            is_kin = pid == self._root or parent in self._known or group == self._group != pid
            if is_kin and pid not in self._known:
                with contextlib.suppress(psutil.Error):
                    process = self._known[pid] = psutil.Process(pid)
                    if not (self._is_wrapped and self._root in (pid, parent)):
                        self._members[pid] = process
                        newborn.append(process)
        return newborn

    def measure(self) -> Usage:
        """The processor time so far, and the memory now."""
        memory = 0
        for process in self._members.values():
            with contextlib.suppress(psutil.Error, OSError):
                memory += process.memory_info().rss
        return Usage(self.seconds(), memory)

    def seconds(self) -> float:
        with_children = 0.0
        for pid, process in self._members.items():
            with contextlib.suppress(psutil.Error, OSError):
                times = process.cpu_times()
                self._seconds[pid] = times.user + times.system
                with_children += sum(times[:4])
        # The first misses children that lived between two looks, the second those not waited for.
        seen = self._seconds_of_the_dead + sum(self._seconds.values())
        self._total_seconds = max(self._total_seconds, seen, with_children)
        return self._total_seconds

    def memory_files(self) -> int:
        """What is written to a file made by `memfd_create` is in nobody's resident memory."""
        total = 0
        for pid in self._members if sys.platform == "linux" else ():
            with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as files:
                for file in files:
                    if os.readlink(file).startswith("/memfd:"):
                        total += 512 * file.stat().st_blocks
        return total

    def shared_twice(self) -> int:
        """How much of the measured memory is pages that are shared. Slow; 0 outside Linux."""
        excess = 0
        for process in self._members.values() if sys.platform == "linux" else ():
            with contextlib.suppress(psutil.Error):
                memory = process.memory_full_info()
                excess += memory.rss - memory.pss
        return excess

    def tell(self, order: Callable[[psutil.Process], object]) -> None:
        for process in self._members.values():
            with contextlib.suppress(psutil.Error):
                order(process)

    def end(self) -> None:
        self.update()
        self.tell(psutil.Process.kill)
        deadline = time.monotonic() + _DYING_SECONDS
        # The wrappers wait for what is inside, so they leave no zombie if they end by themselves.
        last = self._known.get(self._root) if self._is_wrapped and self._members else None
        with contextlib.suppress(psutil.Error):
            while last and last.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.002)


class _Census:
    """Each process's parent and group. Asking only about new processes makes it quick."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._relations: dict[int, tuple[int, int]] = {}
        self._taken = 0.0

    def take(self) -> dict[int, tuple[int, int]]:
        with self._lock:
            old = self._relations if time.monotonic() - self._taken < _STALE_SECONDS else {}
            living = psutil.pids()
            parents, new = {0, *living}, {}
            for pid in living:
                if pid in old and old[pid][0] in parents:
                    new[pid] = old[pid]
                    continue
                with contextlib.suppress(psutil.Error, OSError):
                    group = 0 if sys.platform == "win32" else os.getpgid(pid)
                    new[pid] = psutil.Process(pid).ppid(), group
            self._relations, self._taken = new, time.monotonic()
            return new


_census = _Census()

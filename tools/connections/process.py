"""Starts a program so that it and its children die with us, even if we are killed outright."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from subprocess import DEVNULL, PIPE
from typing import Any, NamedTuple

from .sandbox import Sandbox

MEGABYTE = 1 << 20


class Guards(NamedTuple):
    """Any guarded program is also paused between its turns, and bounded in processes and output."""

    memory: int | None = None
    """In megabytes, with its children's."""
    sandbox: Sandbox | None = None
    may_ponder: bool = False


class Program(NamedTuple):
    """All that decides how a process is started."""

    label: str
    """What messages and logs call it."""
    command: Sequence[str]
    folder: str | None
    variables: Mapping[str, str]
    """Added to our environment, or to the sandbox's."""
    guards: Guards | None = None


_Launch = Callable[..., "subprocess.Popen[bytes]"]

if sys.platform == "win32":
    import ctypes

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    _SET_QUOTA_TERMINATE_AND_RESUME = 0x0901
    _CREATE_SUSPENDED = 0x4

    class _Group:
        """A job object, which Windows ends when its last handle closes."""

        number = None

        def __init__(self) -> None:
            self._job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION as 32-bit words; LimitFlags is the fifth.
            limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
            limits[4] = _KILL_ON_JOB_CLOSE
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, limits, ctypes.sizeof(limits)
            )

        def start(self, launch: _Launch) -> subprocess.Popen[bytes]:
            # It must be in the job before it runs, or its first children would not be.
            process = launch(creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED)
            rights = _SET_QUOTA_TERMINATE_AND_RESUME
            handle = ctypes.c_void_p(_kernel.OpenProcess(rights, 0, process.pid))
            _kernel.AssignProcessToJobObject(self._job, handle)
            # Popen has closed the handle that ResumeThread would need.
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)
            _kernel.CloseHandle(handle)
            return process

        def end(self) -> None:
            _kernel.CloseHandle(self._job)

else:

    class _Group:
        """A process group led by a shell, which kills the group when its pipe from us closes."""

        def __init__(self) -> None:
            self._leader = subprocess.Popen(
                ["/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"],
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                process_group=0,
            )
            self.number = self._leader.pid

        def start(self, launch: _Launch) -> subprocess.Popen[bytes]:
            return launch(process_group=self._leader.pid)

        def end(self) -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._leader.pid, signal.SIGKILL)
            self._leader.communicate()


class ChildProcess:
    """A child with three pipes, in a group of its own, so Ctrl-C reaches only us."""

    def __init__(self, program: Program) -> None:
        command, folder = program.command, program.folder
        environment = {**os.environ, **program.variables} if program.variables else None
        if sandbox := program.guards and program.guards.sandbox:
            command, folder, environment = sandbox.wrap(command, folder, program.variables), "/", {}

        def launch(**grouping: Any) -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                command,
                0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=environment,
                **grouping,
            )

        self._lock = threading.Lock()
        self._killed = False
        self._group = _Group()
        self.group: int | None = self._group.number
        try:
            self.popen = self._group.start(launch)
        except BaseException:
            self._group.end()
            raise

    def kill(self) -> None:
        """Safe from any thread, and more than once."""
        with self._lock:
            if not self._killed:
                self._killed = True
                self._group.end()
                self.popen.kill()  # In case it has left its group.

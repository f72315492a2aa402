"""The file in which every line to and from a process is kept."""

import logging
import os
import re
from datetime import datetime

from ..errors import writing_to

_failures: dict[str, OSError] = {}
"""The first of each file, which many connections may share."""


class TrafficLog:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.path.abspath(path)
        with writing_to(path):
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            self._stream = open(path, "ab", buffering=0)  # noqa: SIM115 (it outlives this call)

    def write(self, label: str, pid: int, direction: str, text: str) -> None:
        """One unbuffered append, so engines that share the file never split each other's lines."""
        head = f"{datetime.now():%Y-%m-%d %H:%M:%S.%f} {label} [{pid}]"
        entry = "".join(f"{head} {direction} {line}\n" for line in text.splitlines() if line)
        data = entry.encode(errors="replace")
        try:
            while data:
                data = data[self._stream.write(data) :]
        except OSError as error:
            # A full disk must not be taken for an engine's crash.
            if _failures.setdefault(self._path, error) is error:
                message = "warning: cannot write to %s: %s. The log will lack lines"
                logging.getLogger(__name__).warning(message, self._path, error.strerror)

    def close(self) -> None:
        self._stream.close()


def logged_exchange(log: str, label: str) -> list[str]:
    """The log's lines to and from one engine, each after its direction: `< ` or `> `."""
    return re.findall(rf"^\S+ \S+ {re.escape(label)} \[\d+\] ([<>] .*)$", log, re.MULTILINE)

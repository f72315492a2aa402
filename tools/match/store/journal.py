"""A file that only grows, by whole lines that are on the disk before anything relies on them."""

import os
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

_BLOCK = 1 << 16
_TAIL = 4096


class Mark(NamedTuple):
    """The state of a journal, by which to tell later whether somebody has edited it."""

    inode: int = 0
    modified: int = 0
    size: int = 0
    tail: bytes = b""


class Journal:
    """`is_whole` tells whether a last line that lacks only its line break is worth keeping."""

    def __init__(self, path: Path, is_whole: Callable[[bytes], bool] = lambda line: False) -> None:
        self.path = path
        self._is_whole = is_whole

    def lines(self, start: int = 0) -> Iterator[tuple[int, bytes]]:
        """Each line from an offset on, with its own, leaving out blank ones and a torn last one."""
        if not self.path.exists():
            return
        with self.path.open("rb") as stream:
            offset = stream.seek(start)
            for line in stream:
                if not (line.endswith(b"\n") or self._is_whole(line)):
                    return  # Or the rest of a line that is being written would pass for another.
                if line.strip():
                    yield offset, line
                offset += len(line)

    def mark(self, end: int | None = None) -> Mark:
        """With the bytes before that offset, or else the last ones."""
        try:
            with self.path.open("rb") as stream:
                status = os.fstat(stream.fileno())
                end = status.st_size if end is None else end
                tail = stream.read(end - stream.seek(max(0, end - _TAIL)))
        except FileNotFoundError:
            return Mark()
        return Mark(status.st_ino, status.st_mtime_ns, status.st_size, tail)

    def was_edited(self, since: Mark) -> bool:
        """Whether anything but an append has changed it."""
        now = self.mark(since.size)
        is_touched = now.size == since.size and now.modified != since.modified
        is_other = now.inode != since.inode or now.tail != since.tail
        return since.size > 0 and (is_other or is_touched)

    def line_number(self, offset: int) -> int:
        with self.path.open("rb") as stream:
            starts = accumulate(map(len, stream), initial=0)
            return next(number for number, start in enumerate(starts, 1) if start >= offset)

    def mend(self) -> None:
        """Ends or cuts off the last line, where a kill or a full disk left it unfinished."""
        with self.path.open("a+b") as stream:
            start, tail = stream.seek(0, os.SEEK_END), b""
            while start and b"\n" not in tail:
                start = stream.seek(max(0, start - _BLOCK))
                tail = stream.read()
            unfinished = tail.rpartition(b"\n")[2]
            if unfinished and self._is_whole(unfinished):
                stream.write(b"\n")
            elif unfinished:
                stream.truncate(start + len(tail) - len(unfinished))

    def append(self, lines: bytes) -> None:
        with self.path.open("ab") as stream:
            stream.write(lines)
            stream.flush()
            os.fsync(stream.fileno())

"""A file that only grows, by whole lines that are on the disk before anything relies on them."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

_BLOCK = 1 << 16


class Journal:
    """`is_whole` tells whether a last line that lacks only its line break is worth keeping."""

    def __init__(self, path: Path, is_whole: Callable[[bytes], bool] = lambda line: False) -> None:
        self.path = path
        self._is_whole = is_whole

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line with its number, leaving out blank ones and a torn last one."""
        if not self.path.exists():
            return
        with self.path.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                if line.strip() and (line.endswith(b"\n") or self._is_whole(line)):
                    yield number, line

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

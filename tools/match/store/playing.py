"""playing.json: the games in progress, for any process that cares to read it."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..game.record import encode_line
from .folder import PLAYING

_VERSION = 1
_WATCHED_SECONDS, _UNWATCHED_SECONDS, _STALE_SECONDS = 0.09, 1.5, 5
_UNREAD = 1e9
"""An access time long past, which any read replaces."""


class PlayingWriter:
    """Writing often costs more than refereeing, so it is done only while somebody reads.

    Readers may not write to the folder, so the file's access time tells of them. Where the
    file system keeps none, there is taken to be a reader.
    """

    def __init__(self, folder: Path) -> None:
        self._path, self._draft = folder / PLAYING, folder / f".{PLAYING}.next.tmp"
        self._written = self._last_read = -float("inf")
        self._shows_reads: bool | None = None

    @property
    def is_watched(self) -> bool:
        return not self._shows_reads or time.monotonic() - self._last_read < _STALE_SECONDS

    def is_due(self, *, has_news: bool) -> bool:
        now = time.monotonic()
        if now - self._written < (_WATCHED_SECONDS if has_news else _UNWATCHED_SECONDS):
            return False
        if _was_read(self._path):
            self._last_read = now
        return self.is_watched or now - self._written >= _UNWATCHED_SECONDS

    def write(self, state: dict[str, Any]) -> bool:
        """False on a failure, which is no reason to stop a match."""
        self._written = time.monotonic()
        with suppress(OSError):  # Windows, for one, replaces no file that is being read.
            self._draft.write_bytes(encode_line({"version": _VERSION, **state}))
            if self._shows_reads is None:
                _mark_unread(self._draft)
                self._draft.read_bytes()
                self._shows_reads = _was_read(self._draft)
            _mark_unread(self._draft)
            os.replace(self._draft, self._path)
            return True
        return False

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()


class PlayingReader:
    def __init__(self, folder: Path) -> None:
        self._path, self._text = folder / PLAYING, b""
        self._state: Any = None

    def read(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError), self._path.open("rb") as stream:
            if time.time() - os.fstat(stream.fileno()).st_mtime < _STALE_SECONDS:
                if (text := stream.read()) != self._text:
                    self._state, self._text = json.loads(text), text
                if isinstance(self._state, dict) and self._state.get("version") == _VERSION:
                    return self._state
        return None


def _mark_unread(path: Path) -> None:
    with suppress(OSError):
        os.utime(path, (_UNREAD, time.time()))


def _was_read(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_atime > _UNREAD
    return False

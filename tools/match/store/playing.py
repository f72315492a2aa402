"""playing.json: the games in progress, for any process that cares to read it."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...connections.patrol import patrol
from ..game.record import encode_line
from .folder import PLAYING

_VERSION = 1
_NEWS_SECONDS, _RACING_SECONDS, _QUIET_SECONDS, _STALE_SECONDS = 0.09, 0.4, 1.5, 5


class PlayingWriter:
    def __init__(self, folder: Path) -> None:
        self._path, self._draft = folder / PLAYING, folder / f".{PLAYING}.next.tmp"
        self._written = -float("inf")

    @contextmanager
    def kept_fresh(self) -> Iterator[None]:
        """The file's age shows that the runner lives, even while an engine is slow to start."""

        def touch() -> None:
            with suppress(OSError):
                os.utime(self._path)

        run = {"began": time.time(), "resumed": 0, "total": 0, "upcoming": [], "games": []}
        self.write({"starting": True, **run})
        self._written = -float("inf")
        patrol(_QUIET_SECONDS).add(touch)
        try:
            yield
        finally:
            patrol(_QUIET_SECONDS).remove(touch)
            with suppress(OSError):
                self._path.unlink()

    def is_due(self, *, is_racing: bool) -> bool:
        """Nobody can follow games that begin and end between two writes."""
        return time.monotonic() - self._written >= (_RACING_SECONDS if is_racing else _NEWS_SECONDS)

    def write(self, state: dict[str, Any]) -> bool:
        """False on a failure, which is no reason to stop a match."""
        self._written = time.monotonic()
        with suppress(OSError):  # Windows, for one, replaces no file that is being read.
            self._draft.write_bytes(encode_line({"version": _VERSION, **state}))
            os.replace(self._draft, self._path)
            return True
        return False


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

"""How a game in progress tells the runner of its moves, from any thread or machine."""

import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from ...players.replies import Reply
from ...players.time_control import Clock
from ...workers.executors import Channel, Send

_RACING_SECONDS = 0.01


@dataclass(slots=True)
class Note:
    game: int
    began: float
    """Tells a game from a second attempt at it."""
    played: int
    """Moves since the opening. The note of the start has none, and no reply."""
    reply: Reply | None
    clocks: tuple[float | None, ...]
    """The seconds that each side has left, if it has a clock."""


class Reporter:
    """Travels with a task. Its notes wait for a `flush` if they go to another process, or if the
    moves race by with nobody listening for `every_line`.

    Reading a reply's line costs more than refereeing its move, so then only the last two of a
    batch carry theirs.
    """

    def __init__(self, game: int, channel: Channel, every_line: bool) -> None:
        self._game, self._channel, self._every_line = game, channel, every_line
        self._is_remote = not channel.is_local
        self._send: Send | None = None
        self._replies: list[Reply | None] = []
        self._clocks: Sequence[Clock] = ()
        self._notes: list[Note] = []
        self._sent, self._began = 0, 0.0
        self._lock: AbstractContextManager[object] = nullcontext()
        """Made once the game starts, as a lock cannot travel."""

    def note(self, reply: Reply | None, clocks: Sequence[Clock]) -> None:
        if reply is None:
            self._lock = self._lock if self._replies else threading.Lock()
            with self._lock:
                self._replies, self._clocks, self._notes = [], clocks, []
                self._sent, self._began = 0, time.time()
                self._send = self._channel.connect() if self._channel.connect else None
        self._replies.append(reply)
        if self._every_line or reply is None or not 0 < reply.seconds < _RACING_SECONDS:
            self.flush(sends=not self._is_remote)

    def flush(self, *, sends: bool = True) -> None:
        """Any thread may call."""
        if not self._replies:
            return
        with self._lock:
            left = tuple(clock.remaining if clock.is_running else None for clock in self._clocks)
            for reply in self._replies[len(self._notes) :]:
                self._notes.append(Note(self._game, self._began, len(self._notes), reply, left))
            batch = self._notes[self._sent :] if sends else []
            self._sent += len(batch)
            if self._send and not self._is_remote:
                self._send(batch)
        if self._send and self._is_remote and batch:
            bare = 0 if self._every_line else max(0, len(batch) - 2)
            self._send([*map(_without_line, batch[:bare]), *batch[bare:]])

    def finish(self) -> Sequence[Note]:
        """A batch may be overtaken by the game's result, so that carries them all."""
        return self._notes if self._every_line and self._is_remote else ()


def _without_line(note: Note) -> Note:
    reply = note.reply
    return replace(note, reply=reply and Reply(reply.move, reply.score, reply.depth, reply.seconds))

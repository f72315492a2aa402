"""How a game in progress tells the runner of its moves, from any thread or machine."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...players.replies import Reply
from ...players.time_control import Clock
from ...workers.executors import Channel, Send

_RACING_SECONDS = 0.01
# One for all, as a reporter could not travel with its own.
_lock = threading.Lock()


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

    Reading a reply's line costs more than refereeing its move, so without `every_line` only the
    last two of a batch for another process carry theirs.
    """

    def __init__(self, game: int, channel: Channel, every_line: bool) -> None:
        self._game, self._channel, self._every_line = game, channel, every_line
        self._is_remote = not channel.is_local
        self._send: Send | None = None
        self._replies: list[Reply | None] = []
        self._clocks: Sequence[Clock] = ()
        self._notes: list[Note] = []
        self._sent, self._began = 0, 0.0

    def note(self, reply: Reply | None, clocks: Sequence[Clock]) -> None:
        if reply is None:
            self._send = self._channel.connect() if self._channel.connect else None
            with _lock:
                self._replies, self._clocks, self._notes = [], clocks, []
                self._sent, self._began = 0, time.time()
        self._replies.append(reply)
        if self._every_line or reply is None or not 0 < reply.seconds < _RACING_SECONDS:
            with _lock:
                self._catch_up()

    def flush(self) -> None:
        """Any thread may call."""
        with _lock:
            self._catch_up()
            batch, self._sent = self._notes[self._sent :], len(self._notes)
        if self._send and self._is_remote and batch:
            bare = 0 if self._every_line else max(0, len(batch) - 2)
            self._send([*map(_without_line, batch[:bare]), *batch[bare:]])

    def _catch_up(self) -> None:
        known = len(self._notes)
        left = tuple(clock.remaining if clock.is_running else None for clock in self._clocks)
        for reply in self._replies[known:]:
            self._notes.append(Note(self._game, self._began, len(self._notes), reply, left))
        if self._send and not self._is_remote:
            self._send(self._notes[known:])

    def finish(self) -> Sequence[Note]:
        """A batch may be overtaken by the game's result, so that carries them all."""
        return self._notes if self._every_line and self._is_remote else ()


def _without_line(note: Note) -> Note:
    reply = note.reply
    return replace(note, reply=reply and Reply(reply.move, reply.score, reply.depth, reply.seconds))

"""How a game in progress tells the runner of its moves, from any thread or machine."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from ...players.replies import Reply
from ...players.time_control import Clock
from ...workers.executors import Channel, Send


class Note(NamedTuple):
    game: int
    began: float
    """Tells a game from a second attempt at it."""
    played: int
    """Moves since the opening. The note of the start has none, and no reply."""
    reply: Reply | None
    clocks: tuple[float | None, ...]
    """The seconds that each side has left, if it has a clock."""


class Reporter:
    """Travels with a task. From another process it sends its notes in batches, at each `flush`.

    Reading a reply's line costs more than refereeing its move, so without `every_line` only the
    last two of a batch carry theirs.
    """

    def __init__(self, game: int, channel: Channel, every_line: bool) -> None:
        self._game, self._channel, self._every_line = game, channel, every_line
        self.is_remote = not channel.is_local
        self._send: Send | None = None
        self._notes: list[Note] = []
        self._sent, self._began = 0, 0.0

    def note(self, reply: Reply | None, clocks: Sequence[Clock]) -> None:
        if reply is None:
            self._send = self._channel.connect() if self._channel.connect else None
            self._notes, self._sent, self._began = [], 0, time.time()
        first, second = clocks
        left = (
            first.remaining if first.is_running else None,
            second.remaining if second.is_running else None,
        )
        note = Note(self._game, self._began, len(self._notes), reply, left)
        self._notes.append(note)
        if self._send and not self.is_remote:
            self._send((note,))

    def flush(self) -> None:
        if self._send and (batch := self._notes[self._sent :]):
            self._sent += len(batch)
            bare = 0 if self._every_line else max(0, len(batch) - 2)
            self._send([*map(_without_line, batch[:bare]), *batch[bare:]])

    def finish(self) -> Sequence[Note]:
        """A batch may be overtaken by the game's result, so that carries them all."""
        return self._notes if self._every_line and self.is_remote else ()


def _without_line(note: Note) -> Note:
    reply = note.reply
    return note._replace(reply=reply and Reply(reply.move, reply.score, reply.depth, reply.seconds))

"""Server-sent events that keep no queue: a spectator who falls behind skips to the present."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncIterator, Collection

_HEARTBEAT_SECONDS = 10


class Channel:
    """The newest event on each topic. A topic is an event's name, and perhaps a blank and a key."""

    def __init__(self) -> None:
        self._events: dict[str, bytes] = {}
        self._changed = asyncio.Event()
        self._closed = False

    def publish(self, topic: str, data: object) -> None:
        event = _event(topic.split()[0], data)
        if self._events.get(topic) != event:
            self._events[topic] = event
            self._wake()

    def withdraw(self, topics: Collection[str]) -> None:
        for topic in topics:
            del self._events[topic]

    def close(self) -> None:
        """Each stream ends once it is up to date."""
        self._closed = True
        self._wake()

    async def stream(self) -> AsyncIterator[bytes]:
        """The present state, then what has changed each time that more is asked for."""
        sent: dict[str, bytes] = {}
        yield _heartbeat()
        while True:
            changed, closed = self._changed, self._closed
            news = [event for topic, event in self._events.items() if sent.get(topic) is not event]
            sent = self._events.copy()
            if news:
                yield b"".join(news)
            if closed:
                return
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_HEARTBEAT_SECONDS):
                    await changed.wait()
            if not changed.is_set():
                yield _heartbeat()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


def _heartbeat() -> bytes:
    """It shows both ends that the line is alive, and sets the page's clocks by ours."""
    return _event("time", time.time())


def _event(name: str, data: object) -> bytes:
    return f"event: {name}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n".encode()

"""One tab's questions, each answered in a thread so that a stop is heard at once."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor

from usi_engine.perfect import TableError, default_table_path
from usi_engine.perfect.solve import solve
from usi_engine.search.helpers import usable_cores

from . import rules
from .guests import Guest, GuestRoom
from .messages import Message, RefusalError, field, reply
from .thinking import Steering, Thinker

# Of a busy tab's searches, all but the last have been stopped and will soon end.
_MOST_WAITING = 64
# Nobody reads lines faster, and the page would spend its time on drawing them.
_NEWS_SECONDS = 0.1
_solving = threading.Lock()


class Session:
    def __init__(self, guests: dict[str, Guest], send: Callable[[Message], Awaitable[None]]):
        self._send = send
        self._room = GuestRoom(guests)
        self._thinker: Thinker | None = None
        self._had_table = False
        self._searching = ThreadPoolExecutor(1)
        self._searching.submit(self._own_engine)  # It is ready by the first question.
        self._jobs: dict[int, tuple[Message, Steering, asyncio.Task[None]]] = {}

    async def hear(self, message: Message) -> None:
        """Raises `RefusalError` at a message to which no reply can be addressed."""
        if "stop" in message:
            if job := self._jobs.get(field(message, "stop", int)):
                job[1].stop()
            return
        number, ask = field(message, "id", int), field(message, "ask", str)
        if ask in rules.QUESTIONS:
            await self._send(await asyncio.to_thread(reply, message, rules.answer))
            return
        if number in self._jobs:
            raise RefusalError("an id is used twice")
        for question, steering, _ in self._jobs.values():
            if "solve" not in (ask, question["ask"]):
                steering.stop()
        if len(self._jobs) >= _MOST_WAITING:
            await asyncio.wait(
                [job[2] for job in self._jobs.values()], return_when="FIRST_COMPLETED"
            )
        self._begin(number, message)

    def close(self) -> None:
        for _, steering, task in self._jobs.values():
            steering.stop()
            task.cancel()
        self._searching.submit(self._room.close)
        self._searching.shutdown(wait=False)

    def _begin(self, number: int, question: Message) -> None:
        loop, changed = asyncio.get_running_loop(), asyncio.Event()
        news: list[Message] = []

        def report(latest: Message) -> None:
            news[:] = [latest]
            with contextlib.suppress(RuntimeError):  # The server has ended.
                loop.call_soon_threadsafe(changed.set)

        async def follow() -> None:
            threads = None if question["ask"] == "solve" else self._searching
            done = loop.run_in_executor(threads, reply, question, lambda _: work())
            done.add_done_callback(lambda _: changed.set())
            try:
                while await changed.wait() and not done.done():
                    changed.clear()
                    if news:
                        await self._send({"id": number, "news": news.pop()})
                        await asyncio.wait([done], timeout=_NEWS_SECONDS)
                await self._send(await done)
            finally:
                del self._jobs[number]

        def work() -> Message:
            if steering.is_stopped:
                raise RefusalError("it was stopped")
            if question["ask"] == "solve":
                return _solve(steering)
            answerer = self._room if question.get("engine") else self._own_engine()
            return answerer.answer(question, steering)

        steering = Steering(report)
        self._jobs[number] = question, steering, asyncio.create_task(follow())

    def _own_engine(self) -> Thinker:
        """An engine looks for the table once, so a new table needs a new engine."""
        has_table = default_table_path().exists()
        if not self._thinker or has_table != self._had_table:
            self._thinker, self._had_table = Thinker(), has_table
        return self._thinker


def _solve(steering: Steering) -> Message:
    def progress(share: float) -> None:
        if steering.is_stopped:
            raise RefusalError("it was stopped")
        steering.report({"share": share})

    if not _solving.acquire(blocking=False):
        raise RefusalError("another tab is solving it already")
    try:
        solve(default_table_path(), usable_cores(), progress)
    except TableError as error:
        raise RefusalError(str(error)) from None
    finally:
        _solving.release()
    return {}

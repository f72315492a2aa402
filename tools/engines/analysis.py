"""An analysis that is read line by line while it runs."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from ..players.replies import Line, Reply
from .search import Watch

# A reader that falls further behind misses the oldest lines.
_UNREAD_LINES = 4096
# On Windows, only a wait with a limit hears Ctrl-C.
_WAIT_SECONDS = 0.2


class Analysis:
    """A running search, as `EngineClient.analysis` returns it. Iterating gives each new `Line`.

    It runs whether or not it is read, and any thread may stop it. So does leaving its `with`.
    """

    def __init__(self, search: Callable[[Watch], Reply], count: int, *, endless: bool) -> None:
        self._watch = Watch(count, endless=endless, on_line=self._add)
        self._changed = threading.Condition()
        self._unread: deque[Line] = deque(maxlen=_UNREAD_LINES)
        self._outcome: Reply | BaseException | None = None
        self._on_change: Callable[[], object] | None = None
        threading.Thread(target=self._run, args=[search], daemon=True).start()

    @property
    def lines(self) -> list[Line]:
        """The best lines so far, best first."""
        return self._watch.lines()

    def stop(self) -> None:
        """Asks the engine to end the search, and returns at once."""
        self._watch.stop.set()

    def wait(self) -> Reply:
        """The engine's move, once the search is over. Raises `EngineError` if the engine failed."""
        self._wait_for(self._is_over)
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        assert self._outcome
        return self._outcome

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Line:
        with self._changed:
            self._wait_for(self._has_news)
            if self._unread:
                return self._unread.popleft()
        self.wait()
        raise StopIteration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self.stop()
        if kind is None:
            self.wait()

    def _finish(self) -> None:
        self.stop()
        self._wait_for(self._is_over)

    def _is_over(self) -> bool:
        return self._outcome is not None

    def _has_news(self) -> bool:
        return bool(self._unread) or self._is_over()

    def _announce(self) -> None:
        self._changed.notify_all()
        if self._on_change:
            with suppress(RuntimeError):  # The event loop that listened may be closed.
                self._on_change()

    def _wait_for(self, condition: Callable[[], bool]) -> None:
        with self._changed:
            while not condition():
                self._changed.wait(_WAIT_SECONDS)

    def _add(self, line: Line) -> None:
        with self._changed:
            self._unread.append(line)
            if len(self._unread) == 1:  # Nobody waits for a line while there is one.
                self._announce()

    def _run(self, search: Callable[[Watch], Reply]) -> None:
        outcome: Reply | BaseException
        try:
            outcome = search(self._watch)
        except BaseException as error:
            outcome = error
        with self._changed:
            self._outcome = outcome
            self._announce()

"""Several analysts at work on one stream of games, with the answers in the games' order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import LifoQueue
from typing import Generic, TypeVar

from notation import Game

from .analyst import WAIT_SECONDS, Progress
from .guest import AnyAnalyst

Answer = TypeVar("Answer")
Work = Callable[[AnyAnalyst, Game, Progress], Answer]
# So many games wait for each further analyst, so that a long one leaves none idle.
_QUEUED_GAMES = 4


class Job(Generic[Answer]):
    def __init__(self, game: Game, start: Callable[[Progress], Future[Answer]]) -> None:
        self.game, self._share = game, 0.0
        self._future = start(self._note)

    def answer(self, progress: Progress) -> Answer:
        """Waits for it, or for its error."""
        while not wait([self._future], WAIT_SECONDS).done:
            progress(self._share)
        return self._future.result()

    def _note(self, share: float) -> None:
        self._share = share


class Staff:
    """Searches run outside Python, so a thread for each analyst is enough."""

    def __init__(self, analysts: Sequence[AnyAnalyst]) -> None:
        self._analysts = analysts
        self._idle = LifoQueue[AnyAnalyst]()
        for analyst in analysts:
            self._idle.put(analyst)
        self._threads = ThreadPoolExecutor(len(analysts))

    def jobs(self, games: Iterable[Game], work: Work[Answer]) -> Iterator[Job[Answer]]:
        """If a game cannot be read, those before it come first, and then the error."""
        queue = deque[Job[Answer]]()
        try:
            for game in games:
                queue.append(self._job(game, work))
                if len(queue) > _QUEUED_GAMES * (len(self._analysts) - 1):
                    yield queue.popleft()
        except Exception:
            yield from queue
            raise
        yield from queue

    def stop(self) -> None:
        """Ends every search, and all that are still to come."""
        for analyst in self._analysts:
            analyst.stop()

    def close(self) -> None:
        self.stop()
        self._threads.shutdown(cancel_futures=True)
        for analyst in self._analysts:
            analyst.close()

    def _job(self, game: Game, work: Work[Answer]) -> Job[Answer]:
        def run(progress: Progress) -> Answer:
            analyst = self._idle.get()
            try:
                analyst.new_game()
                return work(analyst, game, progress)
            finally:
                self._idle.put(analyst)

        return Job(game, lambda progress: self._threads.submit(run, progress))

"""`go perft` and `bench`: counts for people, printed as Stockfish prints them."""

import time
from collections.abc import Callable

from notation import Board, Move

from ..bench import run_bench
from .jobs import Job
from .session import Session


class Measurement(Job):
    """A count that is printed only if it is complete."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def _report(self, rows: list[str]) -> None:
        if self.stopped:
            self._session.tell("stopped before the count was complete")
        else:
            self._session.write("\n".join(rows))


class Perft(Measurement):
    """The move sequences of one length, by first move."""

    def __init__(
        self, session: Session, board: Board, depth: int, spell: Callable[[Move], str]
    ) -> None:
        super().__init__(session)
        self._board, self._depth, self._spell = board, depth, spell

    def run(self) -> None:
        if self._depth == 0:
            self._report(["Nodes searched: 1"])
            return
        engine = self._session.engine_for(self._board)
        counts = engine.perft(self._board, self._depth, control=self.control)
        rows = [f"{self._spell(move)}: {count}" for move, count in counts.items()]
        self._report([*rows, f"Nodes searched: {sum(counts.values())}"])


class Bench(Measurement):
    """The nodes that a fixed set of searches takes."""

    def __init__(self, session: Session, depth: int) -> None:
        super().__init__(session)
        self._depth = depth

    def run(self) -> None:
        started = time.perf_counter()
        counts = list(run_bench(self._depth, self.control))
        seconds = time.perf_counter() - started
        total = sum(nodes for _, nodes in counts)
        self._report(
            [
                *(f"{board.sfen()}: {nodes}" for board, nodes in counts),
                f"Total time (ms): {seconds * 1000:.0f}",
                f"Nodes searched: {total}",
                f"Nodes/second: {total / seconds:.0f}",
            ]
        )

"""The mate solver's turns between a search's depths. It sees long series of checks far sooner."""

from ..core.mate.solver import MateSolver
from ..core.signals import StopSignal
from ..core.worker import MATE_SCORE, Worker

# A briefer search would spend too much of its time on making the solver.
LEAST_NODES = 1500
# The search's nodes for each of the solver's. A side that is far ahead first goes halves.
NODES_FOR_EACH = 64
QUICK_START = 20_000
AHEAD = 300


class MateHunt:
    """Looks for a mate by checks alone from the worker's root."""

    def __init__(self, worker: Worker, stop_signal: StopSignal) -> None:
        self._worker, self._stop_signal = worker, stop_signal
        self._solver: MateSolver | None = None
        self._mate: list[int] | None = None

    def take_turn(self) -> None:
        nodes, score = self._worker.nodes(), self._worker.score(0)
        if self._mate is None and nodes >= LEAST_NODES:
            self._solver = self._solver or MateSolver(self._worker, self._stop_signal)
            share = nodes // NODES_FOR_EACH
            if score >= AHEAD:
                share += min(nodes, QUICK_START)
            self._mate = self._solver.solve(share, MATE_SCORE - score - 1)

    def better_of(self, score: int, moves: list[int]) -> tuple[int, list[int]]:
        """The search's best line, or the solver's mate if that is quicker."""
        if self._mate and MATE_SCORE - len(self._mate) > score:
            return MATE_SCORE - len(self._mate), self._mate
        return score, moves

"""Iterative deepening on one or more threads that share a table."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from notation import Board, Move, Variant, get_variant

from ..core.search.transposition import TranspositionTable
from ..core.search.worker import GAME_PLY_LIMIT, StopSignal, Worker
from .control import Control, target_share
from .network_file import read_network, shipped_network
from .parameters import default_parameters, tunable_parameters
from .results import Line
from .translation import decode_score, translation_for

MAX_DEPTH = 100
MAX_GAME_PLIES: int = GAME_PLY_LIMIT
DEFAULT_MEGABYTES = 16
# Pruning can hide a shorter mate, so a timed search goes this many depths past the one that it has.
MATE_CONFIRMATION_DEPTH = 6


class Searcher:
    """Holds the table, the network and the threads' states. One call runs at a time."""

    def __init__(self, variant: str | Variant) -> None:
        self._variant = get_variant(variant)
        self._translation = translation_for(self._variant)
        self._network = shipped_network(self._variant)
        self._table = TranspositionTable(DEFAULT_MEGABYTES << 20)
        self._parameters = default_parameters()
        self._workers: list[Worker] = []
        self.set_threads(1)

    def resize(self, megabytes: int) -> None:
        """On MemoryError the old table stays."""
        self._table = TranspositionTable(megabytes << 20)
        self._equip(StopSignal())

    def clear(self) -> None:
        """Forget all that earlier searches learned."""
        self._table.clear()
        for worker in self._workers:
            worker.clear()

    def set_threads(self, count: int) -> None:
        added = [Worker(self._translation.rules) for _ in range(len(self._workers), count)]
        for worker in added:
            worker.set_parameters(self._parameters)
        self._workers = (self._workers + added)[:count]

    def load_network(self, path: str | os.PathLike[str] | None) -> None:
        """None is the shipped network. On NetworkError the old one stays."""
        variant = self._variant
        self._network = shipped_network(variant) if path is None else read_network(path, variant)[1]
        self.clear()

    def set_parameter(self, name: str, value: int) -> None:
        _, low, high = tunable_parameters()[name]
        if not low <= value <= high:
            raise ValueError(f"{name} must be from {low} to {high}")
        self._parameters[name] = value
        for worker in self._workers:
            worker.set_parameters(self._parameters)

    def evaluate(self, board: Board) -> int:
        """The network's score for the side to move, with no search."""
        return self._prepare(board, StopSignal()).evaluate()

    def perft(self, board: Board, depth: int, control: Control | None = None) -> dict[Move, int]:
        """How many lines of `depth` plies begin with each move. Stopping leaves it too low."""
        worker = self._prepare(board, control.stop_signal if control else StopSignal())
        decode = self._translation.decode
        return {decode(move): worker.count_leaves(move, depth - 1) for move in worker.legal_moves()}

    def search(
        self,
        board: Board,
        control: Control,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        multipv: int = 1,
        root_moves: Iterable[Move] | None = None,
        on_lines: Callable[[list[Line]], None] | None = None,
    ) -> list[Line]:
        """The best lines, best first; none only if no move is legal. Depth 1 always finishes.

        `on_lines` gets the lines after each depth. The last depth, if cut short, adds to the result
        only what it had proved.
        """
        main = self._prepare(board, control.stop_signal)
        moves = main.legal_moves()
        if root_moves is not None:
            allowed = set(map(self._translation.encode, root_moves))
            moves = [move for move in moves if move in allowed] or moves
        if not moves:
            return []
        count = min(multipv, len(moves))
        last_depth = MAX_DEPTH if depth is None else max(1, min(depth, MAX_DEPTH))
        self._table.start_search()
        for worker in self._workers:
            worker.begin(moves, None if nodes is None else nodes // len(self._workers))

        lines: list[Line] = []
        scores: list[int] = []
        with self._helpers(last_depth):
            for current in range(1, last_depth + 1):
                if not main.deepen(current, count):
                    break
                lines = self._lines(current, count)
                scores.append(main.line(0)[0])
                if on_lines:
                    on_lines(lines)
                if control.is_stopped() or self._has_thought_enough(control, lines, scores, moves):
                    break
        if count == 1:
            return [self._lines(lines[0].depth, 1)[0]._replace(seldepth=lines[0].seldepth)]
        return [line._replace(nodes=self._nodes()) for line in lines]

    def _has_thought_enough(
        self, control: Control, lines: list[Line], scores: Sequence[int], moves: Sequence[int]
    ) -> bool:
        mates = [abs(line.score.mate) for line in lines if line.score.mate is not None]
        settled = len(mates) == len(lines) and max(mates) + MATE_CONFIRMATION_DEPTH <= len(scores)
        if settled or len(moves) == 1:
            return control.has_used(0)
        share = target_share(self._parameters, self._workers[0].best_move_share(), scores)
        return control.has_used(share)

    def _equip(self, stop_signal: StopSignal) -> None:
        for worker in self._workers:
            worker.equip(self._network, self._table, stop_signal)

    def _prepare(self, board: Board, stop_signal: StopSignal) -> Worker:
        self._equip(stop_signal)
        self._translation.load(board, *self._workers)
        return self._workers[0]

    @contextmanager
    def _helpers(self, last_depth: int) -> Iterator[None]:
        """The other threads search the same position, and help through the table alone."""
        stop_signal = StopSignal()

        def assist(worker: Worker) -> None:
            worker.equip(self._network, self._table, stop_signal)
            for depth in range(1, last_depth + 1):
                if stop_signal.is_set() or not worker.deepen(depth, 1):
                    break

        threads: list[threading.Thread] = []
        try:
            for worker in self._workers[1:]:
                thread = threading.Thread(target=assist, args=[worker], daemon=True)
                thread.start()
                threads.append(thread)
            yield
        finally:
            stop_signal.stop()
            for thread in threads:
                thread.join()

    def _nodes(self) -> int:
        return sum(worker.nodes() for worker in self._workers)

    def _lines(self, depth: int, count: int) -> list[Line]:
        main = self._workers[0]
        statistics = depth, max(main.seldepth(), 1), self._nodes(), self._table.permille_full()
        decode = self._translation.decode
        return [
            Line(decode_score(score), tuple(map(decode, moves)), *statistics)
            for score, moves in map(main.line, range(count))
        ]

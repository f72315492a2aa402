"""Iterative deepening on one or more threads that share a transposition table."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from notation import Board, Move, Score, Variant, get_variant

from ..core.search.transposition import TranspositionTable
from ..core.signals import StopSignal
from ..core.worker import GAME_PLY_LIMIT, LOWEST_MATE_SCORE, MATE_SCORE, Worker
from ..translation import translation_for
from .calls import perft_after, search_depth
from .control import Control, target_share
from .helpers import Helper, usable_cores
from .mating import MateHunt
from .network_file import read_network, shipped_network
from .parameters import PARAMETERS, default_parameters
from .results import Line

MAX_DEPTH = 100
MAX_GAME_PLIES: int = GAME_PLY_LIMIT
DEFAULT_MEGABYTES = 16
# Pruning can hide a shorter mate, so a timed search goes this many depths past the one that it has.
MATE_CONFIRMATION_DEPTH = 6
# A win by perpetual check scores so much, and no gain may raise a score past it.
LARGEST_CENTIPAWNS = 20_000


class Searcher:
    """Holds the transposition table, the network and the threads. One call runs at a time."""

    def __init__(self, variant: str | Variant) -> None:
        self._variant = get_variant(variant)
        self._translation = translation_for(self._variant)
        self._network = shipped_network(self._variant)
        self._transpositions = TranspositionTable(DEFAULT_MEGABYTES << 20)
        self.parameters = default_parameters()
        self._leader = self._new_worker()
        self._helpers: list[Helper] = []
        self._helper_count = 0

    def resize(self, megabytes: int) -> None:
        """On MemoryError the old table stays."""
        self._transpositions = TranspositionTable(megabytes << 20)
        self._equip()

    def clear(self) -> None:
        """Forget all that earlier searches learned, in a time that no table's size affects."""
        self._transpositions.clear()
        for worker in self._workers():
            worker.clear()

    def set_threads(self, count: int) -> None:
        """No more run than there are cores: the others would only keep the first from its move."""
        self._helper_count = min(count, usable_cores()) - 1
        del self._helpers[self._helper_count :]

    def prepare(self) -> None:
        """Do now what would slow the next search: take the table's memory, start the threads."""
        self._transpositions.touch()
        self._start_threads()

    def load_network(self, path: str | os.PathLike[str] | None) -> None:
        """None is the shipped network. On NetworkError the old one stays."""
        variant = self._variant
        self._network = shipped_network(variant) if path is None else read_network(path, variant)[1]
        self._equip()
        self.clear()

    def set_parameter(self, name: str, value: int) -> None:
        _, low, high = PARAMETERS[name]
        if not low <= value <= high:
            raise ValueError(f"{name} must be from {low} to {high}")
        self.parameters[name] = value
        for worker in self._workers():
            worker.set_parameters(self.parameters)

    def evaluate(self, board: Board) -> int:
        """The network's score for the side to move, with no search."""
        self._translation.load(board, self._leader)
        return self._centipawns(self._leader.evaluate())

    def perft(self, board: Board, depth: int, control: Control | None = None) -> dict[Move, int]:
        """How many lines of `depth` plies begin with each move. Stopping leaves it too low."""
        leader = self._leader
        self._translation.load(board, leader)
        leader.listen((control or Control()).stop_signal, StopSignal())
        decode = self._translation.decode
        return {decode(move): perft_after(leader, move, depth - 1) for move in leader.legal_moves()}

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
        self._start_threads()
        leader, workers = self._leader, self._workers()
        self._translation.load(board, *workers)
        moves = leader.legal_moves()
        if root_moves is not None:
            allowed = set(map(self._translation.encode, root_moves))
            moves = [move for move in moves if move in allowed] or moves
        if not moves:
            return []
        count = min(multipv, len(moves))
        last_depth = MAX_DEPTH if depth is None else max(1, min(depth, MAX_DEPTH))
        self._transpositions.start_search()
        for worker in workers:
            worker.begin(moves, None if nodes is None else nodes // len(workers))

        hunt = MateHunt(leader, control.stop_signal)
        may_hunt = self._variant.check_rule and count == 1 and root_moves is None
        lines: list[Line] = []
        scores: list[int] = []
        favourite = steady = 0
        with self._teamwork(control, last_depth):
            for current in range(1, last_depth + 1):
                if not search_depth(leader, current, count):
                    break
                move = leader.best_move()
                scores.append(leader.score(0))
                favourite, steady = move, steady + 1 if move == favourite else 0
                seldepth = leader.seldepth()
                if may_hunt:
                    hunt.take_turn()
                if on_lines or count > 1:
                    lines = self._lines(leader, hunt, current, count)
                if on_lines:
                    on_lines(lines)
                if control.is_stopped() or self._is_done(control, count, scores, steady, moves):
                    break
        if count > 1:
            return [line._replace(nodes=self._nodes()) for line in lines]
        best, best_depth = leader, len(scores)
        for helper in self._helpers:
            if helper.depth > best_depth:
                best, best_depth = helper.worker, helper.depth
        seldepth = max(seldepth, 1 if best is leader else best_depth)
        return [self._lines(best, hunt, best_depth, 1)[0]._replace(seldepth=seldepth)]

    def _is_done(
        self, control: Control, count: int, scores: Sequence[int], steady: int, moves: Sequence[int]
    ) -> bool:
        longest = MATE_SCORE - min(abs(self._leader.score(index)) for index in range(count))
        settled = longest + MATE_CONFIRMATION_DEPTH <= len(scores)
        if settled or len(moves) == 1:
            return control.has_used(0)
        share = target_share(self.parameters, self._leader.best_move_share(), scores, steady)
        return control.has_used(share)

    def _workers(self) -> list[Worker]:
        return [self._leader, *(helper.worker for helper in self._helpers)]

    def _new_worker(self) -> Worker:
        worker = Worker(self._translation.rules)
        worker.set_parameters(self.parameters)
        worker.equip(self._network, self._transpositions)
        worker.clear()
        return worker

    def _equip(self) -> None:
        for worker in self._workers():
            worker.equip(self._network, self._transpositions)

    def _start_threads(self) -> None:
        self._helpers = [helper for helper in self._helpers if helper.is_alive()]
        while len(self._helpers) < self._helper_count:
            self._helpers.append(Helper(self._new_worker()))

    @contextmanager
    def _teamwork(self, control: Control, last_depth: int) -> Iterator[None]:
        """The other threads search the same position, every other one a depth ahead."""
        finished = StopSignal()
        for worker in self._workers():
            worker.listen(control.stop_signal, finished)
        try:
            for number, helper in enumerate(self._helpers, 1):
                helper.begin(self._leader, number % 2, last_depth)
            yield
        finally:
            finished.stop()
            for helper in self._helpers:
                helper.wait()

    def _nodes(self) -> int:
        return sum(worker.nodes() for worker in self._workers())

    def _lines(self, worker: Worker, hunt: MateHunt, depth: int, count: int) -> list[Line]:
        fullness = self._transpositions.permille_full()
        statistics = depth, max(worker.seldepth(), 1), self._nodes(), fullness
        decode = self._translation.decode
        return [
            Line(self._score(score), tuple(map(decode, moves)), *statistics)
            for score, moves in (hunt.better_of(*worker.line(index)) for index in range(count))
        ]

    def _score(self, value: int) -> Score:
        if abs(value) < LOWEST_MATE_SCORE:
            return Score.from_centipawns(self._centipawns(value))
        return Score.from_mate(MATE_SCORE - value if value > 0 else -MATE_SCORE - value)

    def _centipawns(self, value: int) -> int:
        """From the search's own unit, which its margins are tuned to, to what is true in play."""
        shown: int = round(value * self._network.gain / 100)
        return max(-LARGEST_CENTIPAWNS, min(shown, LARGEST_CENTIPAWNS))

# cython: infer_types=True
"""One search thread's state, as Python sees it."""

import math
from collections.abc import Mapping, Sequence

import cython
from cython.cimports.libc.stdint import UINT64_MAX, uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board.movegen import count_leaves, legal_moves
from cython.cimports.usi_engine.core.board.position import (
    add_to_reserve,
    clear_position,
    make_move,
    put_piece,
    set_turn,
)
from cython.cimports.usi_engine.core.board.rules import Rules
from cython.cimports.usi_engine.core.board.types import MAX_MOVES, PAWN, Position
from cython.cimports.usi_engine.core.intrinsics import (
    allocate_large,
    free_large,
    load_shared,
    monotonic_seconds,
    store_shared,
)
from cython.cimports.usi_engine.core.network.evaluation import Network, evaluate
from cython.cimports.usi_engine.core.search.node import descend, set_root
from cython.cimports.usi_engine.core.search.repetition import forget_past, remember
from cython.cimports.usi_engine.core.search.root import begin_search, deepen
from cython.cimports.usi_engine.core.search.state import (
    HUGE_PAGE,
    MATE,
    MATE_BOUND,
    MAX_GAME_PLIES,
    MAX_PLY,
    Histories,
    State,
    root_frame,
    says_stop,
)
from cython.cimports.usi_engine.core.search.transposition import TranspositionTable

MATE_SCORE = MATE
LOWEST_MATE_SCORE = MATE_BOUND
GAME_PLY_LIMIT = MAX_GAME_PLIES


class StopSignal:
    """Ends searches from another thread, now or at a deadline."""

    def stop(self) -> None:
        store_shared(cython.address(self.signals.stop), 1)

    def stop_after(self, seconds: float) -> None:
        deadline = (monotonic_seconds() + max(0.0, min(seconds, 1e9))) * 1e6
        store_shared(cython.address(self.signals.deadline), cython.cast(uint64_t, deadline))

    def is_set(self) -> bool:
        return says_stop(cython.address(self.signals))


class Worker:
    """Positions and moves given to it must be legal: `notation.Board` has checked them."""

    def __init__(self, rules: Rules) -> None:
        self.state = cython.cast(cython.pointer[State], allocate_large(state_bytes()))
        if not self.state:
            raise MemoryError
        self.rules = rules
        for number in range(1, MAX_MOVES):
            self.state.logarithms[number] = round(32 * math.log(number))

    def __dealloc__(self) -> None:
        free_large(self.state, state_bytes())

    def equip(self, network: Network, table: TranspositionTable, stop_signal: StopSignal) -> None:
        self.network = network
        self.table = table
        self.stop_signal = stop_signal
        self.state.weights = network.weights
        self.state.weights.view_sums = self.state.view_sums
        self.state.weights.summed = self.state.summed
        memset(self.state.summed, 0, cython.sizeof(self.state.summed))
        self.state.table = cython.address(table.table)
        self.state.signals = cython.address(stop_signal.signals)

    def set_parameters(self, parameters: Mapping[str, int]) -> None:
        self.state.parameters = parameters

    def clear(self) -> None:
        memset(cython.address(self.state.histories), 0, cython.sizeof(Histories))

    def set_game(
        self,
        pieces: Sequence[int],
        reserves: Sequence[Sequence[int]],
        side: int,
        moves: Sequence[int],
    ) -> None:
        """Set the game's first position, with each side's reserve from PAWN up, and its moves."""
        if len(moves) > MAX_GAME_PLIES:
            raise ValueError(f"a game may have at most {MAX_GAME_PLIES} plies")
        position = cython.address(root_frame(self.state).position)
        clear_position(position, self.rules.tables)
        for square, piece in enumerate(pieces):
            if piece:
                put_piece(position, piece, square)
        for owner, reserve in enumerate(reserves):
            for kind, count in enumerate(reserve, PAWN):
                add_to_reserve(position, owner, kind, count)
        set_turn(position, side)
        forget_past(cython.address(self.state.past))
        remember(cython.address(self.state.past), position)
        for move in moves:
            advance_root(self.state, move)

    def key(self) -> int:
        return root_frame(self.state).position.key

    def legal_moves(self) -> list[int]:
        moves = cython.declare(cython.int[MAX_MOVES])
        count = legal_moves(cython.address(root_frame(self.state).position), moves)
        return [moves[index] for index in range(count)]

    def count_leaves(self, move: int, depth: int) -> int:
        """Perft to `depth` more plies after `move`."""
        child = cython.declare(Position)
        make_move(cython.address(root_frame(self.state).position), move, cython.address(child))
        plies: cython.int = min(depth, MAX_PLY)
        stop = cython.address(self.state.signals.stop)
        with cython.nogil:
            leaves = count_leaves(cython.address(child), plies, stop)
        return leaves

    def evaluate(self, line: Sequence[int] = ()) -> int:
        """The network's score after `line`, reached by updates from the root as in a search."""
        set_root(self.state)
        frame = root_frame(self.state)
        for move in line:
            frame = descend(self.state, frame, move)
        return evaluate(cython.address(self.state.weights), frame)

    def begin(self, moves: Sequence[int], node_limit: int | None) -> None:
        array = cython.declare(cython.int[MAX_MOVES])
        for index, move in enumerate(moves):
            array[index] = move
        limit: uint64_t = UINT64_MAX if node_limit is None else min(node_limit, 1 << 62)
        begin_search(self.state, array, len(moves), limit)

    def deepen(self, depth: cython.int, lines: cython.int) -> bool:
        with cython.nogil:
            finished = deepen(self.state, depth, lines)
        return finished

    def line(self, index: cython.int) -> tuple[int, list[int]]:
        """The score and moves of the best line, or of the `index`-th after it."""
        candidate = self.state.root_moves + index
        return candidate.score, [candidate.pv[ply] for ply in range(candidate.pv_length)]

    def best_move_share(self) -> float:
        """The part of all nodes that went into the best move."""
        return self.state.root_moves[0].nodes / cython.cast(cython.double, self.state.nodes or 1)

    def nodes(self) -> int:
        return load_shared(cython.address(self.state.nodes))

    def seldepth(self) -> int:
        return self.state.seldepth


def state_bytes() -> cython.size_t:
    return (cython.sizeof(State) // HUGE_PAGE + 1) * HUGE_PAGE


def advance_root(state: cython.pointer[State], move: cython.int) -> cython.void:
    position = cython.address(root_frame(state).position)
    before: Position = position[0]
    make_move(cython.address(before), move, position)
    remember(cython.address(state.past), position)

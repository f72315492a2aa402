# cython: infer_types=True
"""One search thread's state, as Python sees it."""

import math
from collections.abc import Mapping, Sequence

import cython
from cython.cimports.libc.stdint import UINT64_MAX, uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board.exchange import exchange_reaches
from cython.cimports.usi_engine.core.board.movegen import legal_moves
from cython.cimports.usi_engine.core.board.position import set_up
from cython.cimports.usi_engine.core.board.rules import Rules
from cython.cimports.usi_engine.core.board.types import MAX_MOVES
from cython.cimports.usi_engine.core.intrinsics import (
    allocate_large,
    free_large,
    load_shared,
    suits_amalgamation,
    whole_pages,
)
from cython.cimports.usi_engine.core.network.accumulator import use_weights
from cython.cimports.usi_engine.core.network.evaluation import evaluate
from cython.cimports.usi_engine.core.network.weights import Network
from cython.cimports.usi_engine.core.search.node import advance_root, descend, set_root
from cython.cimports.usi_engine.core.search.picker import (
    ALL_QUIETS,
    Picker,
    next_move,
    start_picking,
)
from cython.cimports.usi_engine.core.search.repetition import begin_past
from cython.cimports.usi_engine.core.search.root import begin_search
from cython.cimports.usi_engine.core.search.scores import MATE, MATE_BOUND
from cython.cimports.usi_engine.core.search.state import (
    MAX_GAME_PLIES,
    Histories,
    State,
    root_frame,
)
from cython.cimports.usi_engine.core.search.transposition import TranspositionTable
from cython.cimports.usi_engine.core.signals import StopSignal

MATE_SCORE = MATE
LOWEST_MATE_SCORE = MATE_BOUND
GAME_PLY_LIMIT = MAX_GAME_PLIES


def cpu_suits_amalgamation() -> bool:
    return suits_amalgamation()


class Worker:
    """Positions and moves given to it must be legal: `notation.Board` has checked them."""

    def __init__(self, rules: Rules) -> None:
        self.state = cython.cast(
            cython.pointer[State], allocate_large(whole_pages(cython.sizeof(State)))
        )
        if not self.state:
            raise MemoryError
        self.rules = rules
        self.listen(StopSignal(), StopSignal())
        for number in range(1, MAX_MOVES):
            self.state.logarithms[number] = round(32 * math.log(number))

    def __dealloc__(self) -> None:
        free_large(self.state, whole_pages(cython.sizeof(State)))

    def equip(self, network: Network, table: TranspositionTable) -> None:
        self.network = network
        self.table = table
        memset(self.state.recent, 0, cython.sizeof(self.state.recent))
        use_weights(cython.address(self.state.evaluator), cython.address(network.weights))
        self.state.transpositions = cython.address(table.transpositions)

    def listen(self, stop_signal: StopSignal, team_signal: StopSignal) -> None:
        """Either signal ends this worker's searches."""
        self.stop_signal = stop_signal
        self.team_signal = team_signal
        self.state.signals = cython.address(stop_signal.signals)
        self.state.team_signals = cython.address(team_signal.signals)

    def set_parameters(self, parameters: Mapping[str, int]) -> None:
        self.state.parameters = parameters

    def clear(self) -> None:
        memset(cython.address(self.state.histories), 0, cython.sizeof(Histories))
        memset(self.state.recent, 0, cython.sizeof(self.state.recent))
        memset(self.state.evaluations, 0, cython.sizeof(self.state.evaluations))

    def set_game(self, pieces: bytes, reserves: bytes, side: int, moves: Sequence[int]) -> None:
        """Set the game's first position, with each side's reserve from PAWN up, and its moves."""
        if len(moves) > MAX_GAME_PLIES:
            raise ValueError(f"a game may have at most {MAX_GAME_PLIES} plies")
        position = cython.address(root_frame(self.state).position)
        set_up(position, self.rules.tables, pieces, reserves, side)
        begin_past(cython.address(self.state.past), position)
        for move in moves:
            advance_root(self.state, move)

    def key(self) -> int:
        return root_frame(self.state).position.key

    def legal_moves(self) -> list[int]:
        moves = cython.declare(cython.int[MAX_MOVES])
        count = legal_moves(cython.address(root_frame(self.state).position), moves)
        return [moves[index] for index in range(count)]

    def picked_moves(self, table_move: int, killer: int, surprise_limit: int) -> list[int]:
        """The safe moves, in the order in which a search would try them."""
        set_root(self.state)
        root = root_frame(self.state)
        root.killer = killer
        picker = cython.declare(Picker)
        start_picking(cython.address(picker), root, table_move, ALL_QUIETS)
        picker.is_desperate = True
        if self.state.evaluator.weights.has_policy:
            picker.surprise_limit = surprise_limit
        moves = []
        while move := next_move(cython.address(picker), self.state, root):
            moves.append(move)
        return moves

    def exchange_reaches(self, move: int, threshold: int) -> bool:
        return exchange_reaches(cython.address(root_frame(self.state).position), move, threshold)

    def evaluate(self, line: Sequence[int] = ()) -> int:
        """The network's score after `line`, reached by updates from the root as in a search."""
        set_root(self.state)
        frame = root_frame(self.state)
        evaluator = cython.address(self.state.evaluator)
        for move in line:
            if not frame.position.in_check:
                evaluate(evaluator, frame.accumulator)
            frame = descend(self.state, frame, move)
        return evaluate(evaluator, frame.accumulator)

    def begin(self, moves: Sequence[int], node_limit: int | None) -> None:
        array = cython.declare(cython.int[MAX_MOVES])
        for index, move in enumerate(moves):
            array[index] = move
        limit: uint64_t = UINT64_MAX if node_limit is None else min(node_limit, 1 << 62)
        begin_search(self.state, array, len(moves), limit)

    def line(self, index: cython.int) -> tuple[int, list[int]]:
        """The score and moves of the best line, or of the `index`-th after it."""
        candidate = self.state.root_moves + index
        return candidate.score, [candidate.pv[ply] for ply in range(candidate.pv_length)]

    def score(self, index: cython.int) -> int:
        return self.state.root_moves[index].score

    def best_move(self) -> int:
        return self.state.root_moves[0].move

    def best_move_share(self) -> float:
        """The part of all nodes that went into the best move."""
        return self.state.root_moves[0].nodes / cython.cast(cython.double, self.state.nodes or 1)

    def nodes(self) -> int:
        return load_shared(cython.address(self.state.nodes))

    def seldepth(self) -> int:
        return self.state.seldepth

# cython: infer_types=True
"""Solve one mating problem: find the mate and its line, or prove that there is none.

Deepening alone never ends where the attacker can check in a circle. So between depths we walk the
best defence found so far. If every check from every position on the walk has a reply that leads to
a position on the walk, no number of checks can mate.
"""

from collections import Counter

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.usi_engine.core.board.position import add_to_reserve, make_move
from cython.cimports.usi_engine.core.board.types import GOLD, MAX_MOVES, NO_MOVE, PAWN, Position
from cython.cimports.usi_engine.core.intrinsics import free_large
from cython.cimports.usi_engine.core.mate.proofs import (
    FIRST_SLOTS,
    LONGEST_MATE,
    NEVER,
    Bounds,
    Fact,
    look_up,
    resize,
)
from cython.cimports.usi_engine.core.mate.search import (
    MAX_REPLIES,
    Problem,
    attack,
    ends_game,
    list_checks,
    list_replies,
    must_stop,
    try_checks,
)
from cython.cimports.usi_engine.core.mate.solver import MAX_PENDING, Walk
from cython.cimports.usi_engine.core.search.state import root_frame
from cython.cimports.usi_engine.core.signals import StopSignal
from cython.cimports.usi_engine.core.worker import Worker

MAX_MATE_PLIES = LONGEST_MATE


class MateSolver:
    """The side to move in the worker's game attacks. It must not be able to take the king."""

    def __init__(self, worker: Worker, stop_signal: StopSignal) -> None:
        self.limit = 1
        self.worker = worker
        self.stop_signal = stop_signal
        self.root = root_frame(worker.state).position
        self.problem.signals = cython.address(stop_signal.signals)
        past = cython.address(worker.state.past)
        for key, count in Counter([past.keys[ply] for ply in range(past.length)]).items():
            if count + 1 >= self.root.tables.repetition_limit:
                self.problem.exhausted[self.problem.exhausted_count] = key
                self.problem.exhausted_count += 1
        # With one reserve a line may run into such a position, and with another not.
        self.problem.facts.compare_reserves = not self.problem.exhausted_count
        memory: cython.p_void = malloc(MAX_PENDING * cython.sizeof(Position))
        self.walk.pending = cython.cast(cython.pointer[Position], memory)
        if not memory or not resize(cython.address(self.problem.facts), FIRST_SLOTS):
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.walk.pending)
        free_large(self.problem.facts.slots, self.problem.facts.size * cython.sizeof(Fact))

    def nodes(self) -> int:
        return self.problem.nodes

    def solve(self, nodes: int, longest: int = LONGEST_MATE) -> list[int] | None:
        """The shortest mate, or no moves if there is none. None if that is still open after `nodes`
        in all, `longest` plies or a stop; a later call goes on from there."""
        self.problem.node_limit = nodes
        self.problem.stopped = False
        while self.limit <= min(longest, LONGEST_MATE):
            plies = self._deepen(self.limit)
            if plies is None:
                break
            if plies <= self.limit:
                return self._line(plies)
            if plies == NEVER:
                return []
            self.limit = plies
        return None

    def _deepen(self, limit: cython.int) -> int | None:
        """The mate's length if within `limit`, else NEVER or the least that it can be.

        None if the search was stopped.
        """
        problem = cython.address(self.problem)
        root = cython.address(self.root)
        with cython.nogil:
            plies = attack(problem, root, limit)
            if limit < plies < NEVER and defence_is_closed(
                problem, cython.address(self.walk), root
            ):
                plies = NEVER
        return None if problem.stopped else plies

    def _line(self, plies: cython.int) -> list[int] | None:
        """The moves of the shortest mate, which has that length; None if stopped."""
        problem = cython.address(self.problem)
        position: Position = self.root
        before = cython.declare(Position)
        move: cython.int = NO_MOVE
        moves = []
        while plies:
            before = position
            with cython.nogil:
                if plies & 1:
                    try_checks(problem, cython.address(before), plies, cython.address(move))
                else:
                    move = longest_reply(problem, cython.address(before), plies)
            if problem.stopped:
                return None
            moves.append(move)
            make_move(cython.address(before), move, cython.address(position))
            plies -= 1
        return moves


def longest_reply(
    problem: cython.pointer[Problem], position: cython.pointer[Position], plies: cython.int
) -> cython.int:
    """A reply that holds out for all the `plies` that the defender has left."""
    replies = cython.declare(cython.int[MAX_REPLIES])
    child = cython.declare(Position)
    index: cython.int
    for index in range(list_replies(position, replies) - 1, 0, -1):
        make_move(position, replies[index], cython.address(child))
        if attack(problem, cython.address(child), plies - 3) > plies - 3:
            return replies[index]
    return replies[0]


def defence_is_closed(
    problem: cython.pointer[Problem], walk: cython.pointer[Walk], root: cython.pointer[Position]
) -> cython.bint:
    checks = cython.declare(cython.int[MAX_MOVES])
    child = cython.declare(Position)
    walk.number += 1
    walk.pending[0] = root[0]
    walk.count = 1
    index: cython.int
    while walk.count and not must_stop(problem):
        walk.count -= 1
        position: Position = walk.pending[walk.count]
        for index in range(list_checks(cython.address(position), checks)):
            make_move(cython.address(position), checks[index], cython.address(child))
            if not follow_defence(problem, walk, cython.address(child)):
                return False
    return not problem.stopped


def follow_defence(
    problem: cython.pointer[Problem], walk: cython.pointer[Walk], position: cython.pointer[Position]
) -> cython.bint:
    """Answer a check, and put the result on the walk. False if no reply is known to hold."""
    if ends_game(problem, position):
        return True
    if walk.count == MAX_PENDING:
        return False
    replies = cython.declare(cython.int[MAX_REPLIES])
    child = cython.declare(Position)
    chosen = walk.pending + walk.count
    best: cython.pointer[Fact] = cython.NULL
    index: cython.int
    for index in range(list_replies(position, replies)):
        make_move(position, replies[index], cython.address(child))
        known: Bounds = look_up(cython.address(problem.facts), cython.address(child), walk.number)
        if known.walked or known.at_least == NEVER or ends_game(problem, cython.address(child)):
            return True
        if known.witness and not known.witness.mates and (not best or known.at_least > best.plies):
            best = known.witness
            chosen[0] = child
    if not best:
        return False
    # Give the attacker the witness's reserve, which is no smaller, so that the mark is earned.
    kind: cython.int
    if problem.facts.compare_reserves:
        for kind in range(PAWN, GOLD + 1):
            held: cython.int = best.reserve >> 8 * (kind - PAWN) & 255
            add_to_reserve(chosen, chosen.side, kind, held - chosen.reserves[chosen.side][kind])
    best.walk = walk.number
    walk.count += 1
    return True

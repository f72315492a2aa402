# cython: infer_types=True
"""The length of the shortest mate by checks alone.

`attack`, `try_checks` and `defend` answer alike. A result within `limit` means that there is a mate
in at most so many plies; a greater one, that there is none in fewer. Once `problem.stopped` is set,
results mean nothing and none is recorded.

A shortest mate never comes to one position twice, so repetition within the line need not be looked
for. Nothing recorded depends on the path to a position, which is what keeps the table sound.
"""

import cython
from cython.cimports.usi_engine.core.board.attacks import (
    checking_squares,
    gives_check,
    king_zone,
)
from cython.cimports.usi_engine.core.board.movegen import (
    UNDECIDED,
    add_safe_steps,
    drop_targets,
    race_result,
)
from cython.cimports.usi_engine.core.board.position import make_move
from cython.cimports.usi_engine.core.board.tactics import mating_move
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    MAX_MOVES,
    NO_MOVE,
    PAWN,
    Bitboard,
    Position,
    captured_piece,
    drop_move,
    piece_of,
)
from cython.cimports.usi_engine.core.intrinsics import (
    count_squares,
    lowest_square,
)
from cython.cimports.usi_engine.core.mate.proofs import (
    LONGEST_MATE,
    NEVER,
    Bounds,
    look_up,
    record,
)
from cython.cimports.usi_engine.core.mate.search import MAX_REPLIES, NO_WALK, Problem
from cython.cimports.usi_engine.core.signals import says_stop


def must_stop(problem: cython.pointer[Problem]) -> cython.bint:
    """Count a node, and now and then look at the clock."""
    problem.nodes += 1
    problem.stopped |= problem.nodes > problem.node_limit
    if not problem.nodes & 255:
        problem.stopped |= says_stop(problem.signals)
    return problem.stopped


def ends_game(problem: cython.pointer[Problem], position: cython.pointer[Position]) -> cython.bint:
    """Whether a try or a repetition ends the game here, before any mate."""
    index: cython.int
    for index in range(problem.exhausted_count):
        if problem.exhausted[index] == position.key:
            return True
    return not position.tables.check_rule and race_result(position) != UNDECIDED


def list_checks(position: cython.pointer[Position], moves: cython.p_int) -> cython.int:
    count: cython.int = 0
    index: cython.int
    for index in range(add_safe_steps(position, king_zone(position, position.side ^ 1), moves, 0)):
        moves[count] = moves[index]
        count += gives_check(position, moves[index])
    if position.in_check:
        return count
    kind: cython.int
    for kind in range(PAWN, GOLD + 1):
        if position.reserves[position.side][kind]:
            squares: Bitboard = drop_targets(position, kind)
            squares &= checking_squares(position, piece_of(position.side, kind))
            while squares:
                moves[count] = drop_move(kind, lowest_square(squares))
                count += 1
                squares &= squares - 1
    return count


def list_replies(position: cython.pointer[Position], moves: cython.p_int) -> cython.int:
    return add_safe_steps(position, position.tables.board, moves, 0)


def one_ply_more(plies: cython.int) -> cython.int:
    return NEVER if plies == NEVER else min(plies + 1, LONGEST_MATE + 2)


def attack(
    problem: cython.pointer[Problem], position: cython.pointer[Position], limit: cython.int
) -> cython.int:
    """Every position deepens step by step, so a poor defence is refuted by its shortest mate."""
    facts = cython.address(problem.facts)
    known: Bounds = look_up(facts, position, NO_WALK)
    if known.at_most <= limit:
        return known.at_most
    move = cython.declare(cython.int)
    plies: cython.int = known.at_least
    if plies == 1 and not position.in_check and mating_move(position) == NO_MOVE:
        plies = 3
    while plies <= limit:
        found = try_checks(problem, position, plies, cython.address(move))
        if must_stop(problem):
            return NEVER
        record(facts, position, found, found <= plies)
        if found <= plies:
            return found
        plies = found
    return plies


def try_checks(
    problem: cython.pointer[Problem],
    position: cython.pointer[Position],
    limit: cython.int,
    best: cython.p_int,
) -> cython.int:
    """If a check mates within `limit`, it is left in `best`."""
    checks = cython.declare(cython.int[MAX_MOVES])
    count = list_checks(position, checks)
    child = cython.declare(Position)
    shortest: cython.int = NEVER
    index: cython.int
    for index in range(count):
        make_move(position, checks[index], cython.address(child))
        if ends_game(problem, cython.address(child)):
            continue
        shortest = min(shortest, one_ply_more(defend(problem, cython.address(child), limit - 1)))
        if shortest <= limit or problem.stopped:
            best[0] = checks[index]
            break
    return shortest


def defend(
    problem: cython.pointer[Problem], position: cython.pointer[Position], limit: cython.int
) -> cython.int:
    replies = cython.declare(cython.int[MAX_REPLIES])
    promise = cython.declare(cython.int[MAX_REPLIES])
    child = cython.declare(Position)
    count = list_replies(position, replies)
    if limit == 0 or not count:
        return 2 if count else 0
    if limit == 2:
        return defend_last(problem, position, replies, count)
    longest: cython.int = 0
    index: cython.int
    for index in range(count):
        make_move(position, replies[index], cython.address(child))
        if ends_game(problem, cython.address(child)):
            return NEVER
        known: Bounds = look_up(cython.address(problem.facts), cython.address(child), NO_WALK)
        longest = max(longest, one_ply_more(known.at_least))
        if longest > limit:
            break
        # First what has held out longest, then captures, then room for the king.
        room = count_squares(king_zone(cython.address(child), position.side))
        captures: cython.int = captured_piece(position, replies[index]) != 0
        promise[index] = known.at_least * 32 + captures * 16 + room
    while count and longest <= limit:
        chosen: cython.int = 0
        for index in range(1, count):
            if promise[index] > promise[chosen]:
                chosen = index
        make_move(position, replies[chosen], cython.address(child))
        longest = max(longest, one_ply_more(attack(problem, cython.address(child), limit - 1)))
        count -= 1
        replies[chosen] = replies[count]
        promise[chosen] = promise[count]
    return longest


def defend_last(
    problem: cython.pointer[Problem],
    position: cython.pointer[Position],
    replies: cython.p_int,
    count: cython.int,
) -> cython.int:
    """`defend` with two plies left. Most positions are here, and looking beats looking up."""
    child = cython.declare(Position)
    move = cython.declare(cython.int)
    index: cython.int
    for index in range(count):
        make_move(position, replies[index], cython.address(child))
        if ends_game(problem, cython.address(child)):
            return NEVER
        if child.in_check or problem.exhausted_count:
            if try_checks(problem, cython.address(child), 1, cython.address(move)) > 1:
                return 4
        elif mating_move(cython.address(child)) == NO_MOVE:
            return 4
    return 2

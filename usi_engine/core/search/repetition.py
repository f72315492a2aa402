# cython: infer_types=True
"""Score positions that have occurred before, in the game or in the line being searched."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcmp, memset
from cython.cimports.usi_engine.core.board.types import GOLD, PAWN, SILVER, Position
from cython.cimports.usi_engine.core.search.repetition import board_bits
from cython.cimports.usi_engine.core.search.scores import MATE, NO_SCORE, PERPETUAL_WIN, is_decided
from cython.cimports.usi_engine.core.search.state import Frame, Past, State


def begin_past(past: cython.pointer[Past], first: cython.pointer[Position]) -> cython.void:
    past.length = 0
    memset(past.seen, 0, cython.sizeof(past.seen))
    remember(past, first)


def remember(past: cython.pointer[Past], position: cython.pointer[Position]) -> cython.void:
    past.keys[past.length] = position.key
    past.checks[past.length] = position.in_check
    past.seen[position.key >> 52] = True
    past.length += 1


def was_in_check(
    state: cython.pointer[State], frame: cython.pointer[Frame], plies_ago: cython.int
) -> cython.bint:
    if plies_ago <= frame.ply:
        return (frame - plies_ago).position.in_check
    return state.past.checks[state.past.length - 1 - (plies_ago - frame.ply)]


def cycle_score(
    state: cython.pointer[State], frame: cython.pointer[Frame], length: cython.int, win: cython.int
) -> cython.int:
    """A draw, unless the rules punish a side that checked all through the last `length` plies."""
    if not frame.position.tables.perpetual_check_loses:
        return 0
    checked: cython.bint = True
    checking: cython.bint = True
    plies_ago: cython.int
    for plies_ago in range(0, length, 2):
        checked = checked and was_in_check(state, frame, plies_ago)
        checking = checking and was_in_check(state, frame, plies_ago + 1)
    return win * (checked - checking)


def plies_since_first(
    past: cython.pointer[Past], key: uint64_t, occurrences: cython.int
) -> cython.int:
    """How long before the root `key` first occurred, or -1 if it has fewer `occurrences`."""
    first: cython.int = 0
    index: cython.int
    for index in range(past.length - 1, -1, -1):
        if past.keys[index] == key:
            occurrences -= 1
            first = index
    return past.length - 1 - first if occurrences <= 0 else -1


def holds_more(now: cython.pointer[Position], before: cython.pointer[Position]) -> cython.bint:
    own: cython.p_uchar = now.reserves[now.side]
    earlier: cython.p_uchar = before.reserves[now.side]
    return (
        own[PAWN] >= earlier[PAWN]
        and own[SILVER] >= earlier[SILVER]
        and own[GOLD] >= earlier[GOLD]
        and memcmp(now.pieces, before.pieces, cython.sizeof(now.pieces)) == 0
    )


def repetition_score(
    state: cython.pointer[State], frame: cython.pointer[Frame], beta: cython.int
) -> cython.int:
    """The score that repetition gives this position, or NO_SCORE.

    Inside the search one return to a position counts, as whoever wanted it can force it again.
    The game's own positions count only as the rules say. The frame's anchor says how far back the
    score looks, as it is no fact about any position after that ply.
    """
    position = cython.address(frame.position)
    key = position.key
    distance: cython.int
    is_possible: cython.bint = not board_bits(key) & ~frame.earlier_boards
    for distance in range(4, frame.unbroken_plies + 1 if is_possible else 0, 2):
        before = cython.address((frame - distance).position)
        if (before.key ^ key) & 0xFFFF:
            continue
        if before.key == key:
            frame.anchor = frame.ply - distance
            return cycle_score(state, frame, distance, PERPETUAL_WIN)
        # The opponent came back to the same board, having only given pieces away. Without the
        # check rule, zugzwang is too common to be sure that this is bad.
        if (
            state.parameters.reserve_dominance
            and position.tables.check_rule
            and not is_decided(beta)
            and holds_more(position, before)
        ):
            return beta
    if state.past.seen[key >> 52] and frame.unbroken_plies == frame.ply:
        earlier = position.tables.repetition_limit - 1
        distance = plies_since_first(cython.address(state.past), key, earlier)
        if distance >= 0:
            frame.anchor = -1
            return cycle_score(state, frame, frame.ply + distance, MATE - frame.ply)
    return NO_SCORE

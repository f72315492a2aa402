# cython: infer_types=True
"""What the mate search knows of positions with the attacker to move.

No check can be blocked, so the defender's reserve never matters, and a larger reserve never hurts
the attacker. Facts are therefore filed by the board alone, and each speaks for other reserves too.
"""

import cython
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.usi_engine.core.board.types import GOLD, PAWN, Position, reserve_key
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large
from cython.cimports.usi_engine.core.mate.proofs import (
    MOST_SLOTS,
    NEVER,
    PROBES,
    Bounds,
    Fact,
    Facts,
)


def describe(facts: cython.pointer[Facts], position: cython.pointer[Position]) -> Fact:
    """A blank fact about the position."""
    fact = cython.declare(Fact)
    fact.key = position.key
    fact.reserve = fact.plies = fact.mates = fact.walk = 0
    kind: cython.int
    if facts.compare_reserves:
        for kind in range(PAWN, GOLD + 1):
            fact.key -= reserve_key(position.tables, 0, kind) * position.reserves[0][kind]
            fact.key -= reserve_key(position.tables, 1, kind) * position.reserves[1][kind]
            fact.reserve |= position.reserves[position.side][kind] << 8 * (kind - PAWN)
    return fact


def includes(reserve: uint32_t, other: uint32_t) -> cython.bint:
    """A byte that is too small borrows, which sets its top bit."""
    return not (reserve - other) & 0x808080


def look_up(
    facts: cython.pointer[Facts], position: cython.pointer[Position], walk: cython.int
) -> Bounds:
    wanted: Fact = describe(facts, position)
    bounds = cython.declare(Bounds)
    bounds.at_least = 1
    bounds.at_most = NEVER
    bounds.witness = cython.NULL
    bounds.walked = False
    index: cython.int
    for index in range(PROBES):
        fact = facts.slots + ((wanted.key + index) & (facts.size - 1))
        if not fact.plies:
            break
        if fact.key != wanted.key:
            continue
        if includes(fact.reserve, wanted.reserve):
            bounds.walked |= fact.walk == walk
            if fact.plies > bounds.at_least:
                bounds.at_least = fact.plies
                bounds.witness = fact
        if fact.mates and fact.plies < bounds.at_most and includes(wanted.reserve, fact.reserve):
            bounds.at_most = fact.plies
    return bounds


def insert(facts: cython.pointer[Facts], fact: cython.pointer[Fact]) -> cython.void:
    """Where there is no room, the fact that was cheapest to find gives way."""
    chosen = facts.slots + (fact.key & (facts.size - 1))
    index: cython.int
    for index in range(PROBES):
        slot = facts.slots + ((fact.key + index) & (facts.size - 1))
        if not slot.plies or (slot.key == fact.key and slot.reserve == fact.reserve):
            facts.used += not slot.plies
            chosen = slot
            break
        if slot.plies < chosen.plies:
            chosen = slot
    chosen[0] = fact[0]


def resize(facts: cython.pointer[Facts], size: uint64_t) -> cython.bint:
    """Move to `size` slots, a power of two. Without the memory, nothing changes."""
    memory: cython.p_void = allocate_large(size * cython.sizeof(Fact))
    if not memory:
        return False
    old: Facts = facts[0]
    facts.slots = cython.cast(cython.pointer[Fact], memory)
    facts.size = size
    facts.used = 0
    index: uint64_t
    for index in range(old.size):
        if old.slots[index].plies:
            insert(facts, old.slots + index)
    free_large(old.slots, old.size * cython.sizeof(Fact))
    return True


def record(
    facts: cython.pointer[Facts],
    position: cython.pointer[Position],
    plies: cython.int,
    mates: cython.bint,
) -> cython.void:
    # Most problems are small, and should not pay for clearing a large table.
    if facts.used == facts.size // 4 and facts.size < MOST_SLOTS:
        resize(facts, facts.size * 4)
    fact: Fact = describe(facts, position)
    fact.plies = plies
    fact.mates = mates
    insert(facts, cython.address(fact))

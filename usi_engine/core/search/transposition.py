# cython: infer_types=True
"""The transposition table.

An entry is one 64-bit word, so threads share the table without locks and never see half of one.
From the low end: move (12 bits), bound (2), generation (3), depth (7), score (16), key check (24).
"""

import cython
from cython.cimports.libc.stdint import int16_t, uint16_t, uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board.types import NO_MOVE
from cython.cimports.usi_engine.core.intrinsics import (
    allocate_large,
    free_large,
    load_shared,
    store_shared,
)
from cython.cimports.usi_engine.core.search.state import MATE_BOUND, NO_SCORE, Table
from cython.cimports.usi_engine.core.search.transposition import (
    BUCKET_ENTRIES,
    EXACT,
    Entry,
    bucket_of,
)

BUCKET_BYTES = 8 * BUCKET_ENTRIES


class TranspositionTable:
    def __init__(self, size: int) -> None:
        """Take `size` bytes, or raise MemoryError."""
        buckets = size // BUCKET_BYTES
        if 0 < buckets <= 1 << 32:
            memory: cython.p_void = allocate_large(buckets * BUCKET_BYTES)
            self.table.entries = cython.cast(cython.pointer[uint64_t], memory)
        if not self.table.entries:
            raise MemoryError(f"cannot allocate {size >> 20} MB")
        self.table.buckets = buckets

    def __dealloc__(self) -> None:
        free_large(self.table.entries, self.table.buckets * 8 * BUCKET_ENTRIES)

    def clear(self) -> None:
        with cython.nogil:
            memset(self.table.entries, 0, self.table.buckets * 8 * BUCKET_ENTRIES)
        self.table.generation = 0

    def start_search(self) -> None:
        age_table(cython.address(self.table))

    def permille_full(self) -> int:
        """Estimated from the first entries; only those of this search count."""
        count: cython.int = 0
        index: uint64_t
        for index in range(min(self.table.buckets * BUCKET_ENTRIES, cython.cast(uint64_t, 1000))):
            word = self.table.entries[index]
            count += word != 0 and cython.cast(cython.int, word >> 14 & 7) == self.table.generation
        return count


def age_table(table: cython.pointer[Table]) -> cython.void:
    table.generation = (table.generation + 1) & 7


def worth_of(table: cython.pointer[Table], word: uint64_t) -> cython.int:
    """Deep and recent entries are worth keeping; empty ones are worth least."""
    if not word:
        return -1000
    age = (table.generation - cython.cast(cython.int, word >> 14 & 7)) & 7
    return cython.cast(cython.int, word >> 17 & 127) - 4 * age


def probe(
    table: cython.pointer[Table], key: uint64_t, ply: cython.int, entry: cython.pointer[Entry]
) -> cython.void:
    bucket = bucket_of(table, key)
    index: cython.int
    for index in range(BUCKET_ENTRIES):
        word = load_shared(bucket + index)
        if word >> 40 == key >> 16 & 0xFFFFFF and word:
            entry.slot = bucket + index
            entry.move = word & 4095
            entry.bound = word >> 12 & 3
            entry.depth = word >> 17 & 127
            score: cython.int = cython.cast(int16_t, word >> 24)
            # Mates are stored by their distance from the position, not from the root.
            entry.score = score - (
                ply if score > MATE_BOUND else -ply if score < -MATE_BOUND else 0
            )
            return
    entry.slot = cython.NULL
    entry.move = NO_MOVE
    entry.bound = 0
    entry.depth = -1
    entry.score = NO_SCORE


def store(
    table: cython.pointer[Table],
    entry: cython.pointer[Entry],
    key: uint64_t,
    ply: cython.int,
    move: cython.int,
    score: cython.int,
    depth: cython.int,
    bound: cython.int,
) -> cython.void:
    """Record a result for the position that `entry` was probed for."""
    slot = entry.slot
    if slot:
        if bound != EXACT and depth + 4 <= worth_of(table, load_shared(slot)):
            return
        move = move or entry.move
    else:
        slot = bucket = bucket_of(table, key)
        least = worth_of(table, load_shared(slot))
        index: cython.int
        for index in range(1, BUCKET_ENTRIES):
            worth = worth_of(table, load_shared(bucket + index))
            slot = bucket + index if worth < least else slot
            least = min(least, worth)
    score += ply if score > MATE_BOUND else -ply if score < -MATE_BOUND else 0
    word: uint64_t = move | bound << 12 | table.generation << 14 | min(depth, 127) << 17
    word |= cython.cast(uint64_t, cython.cast(uint16_t, score)) << 24 | key >> 16 << 40
    store_shared(slot, word)

# cython: infer_types=True
"""The transposition table's memory. Its header has the entries, and how they are read and kept."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large, store_shared
from cython.cimports.usi_engine.core.search.transposition import (
    BUCKET_ENTRIES,
    MOST_FAMILY_BITS,
    PAGE_BUCKETS,
    Bucket,
    Entry,
    bucket_of,
    next_generation,
    pack,
    probe,
    store,
    unpack,
)


class TranspositionTable:
    def __init__(self, size: int) -> None:
        """Take `size` bytes, or raise MemoryError."""
        count = size // cython.sizeof(Bucket)
        if 0 < count <= 1 << 32:
            memory: cython.p_void = allocate_large(count * cython.sizeof(Bucket))
            self.transpositions.buckets = cython.cast(cython.pointer[Bucket], memory)
        if not self.transpositions.buckets:
            raise MemoryError(f"cannot allocate {size >> 20} MB")
        self.transpositions.count = count
        bits = min(int(count // (2 * PAGE_BUCKETS)).bit_length(), MOST_FAMILY_BITS)
        self.transpositions.family_bits = (1 << 64) - (1 << 64 - bits)
        self.is_touched = False

    def __dealloc__(self) -> None:
        free_large(self.transpositions.buckets, self.transpositions.count * cython.sizeof(Bucket))

    def touch(self) -> None:
        """Have the system hand over every page now, which it would otherwise do during a search."""
        table = cython.address(self.transpositions)
        index: uint64_t
        if not self.is_touched:
            with cython.nogil:
                for index in range(0, table.count, 128):
                    store_shared(table.buckets[index].words, table.buckets[index].words[0])
            self.is_touched = True

    def clear(self) -> None:
        table = cython.address(self.transpositions)
        table.generation = 0
        table.epoch += 1

    def start_search(self) -> None:
        next_generation(cython.address(self.transpositions))

    def permille_full(self) -> int:
        """Estimated from the first entries; only those of this search count."""
        table = cython.address(self.transpositions)
        buckets: cython.int = min(table.count, cython.cast(uint64_t, 111))
        count: cython.int = 0
        index: cython.int
        for index in range(buckets * BUCKET_ENTRIES):
            bucket = table.buckets + index // BUCKET_ENTRIES
            word = bucket.words[index % BUCKET_ENTRIES]
            is_fresh: cython.bint = cython.cast(cython.int, word >> 14 & 7) == table.generation
            count += word != 0 and is_fresh and bucket.epoch == table.epoch
        return 1000 * count // (buckets * BUCKET_ENTRIES)

    def read(self, key: int, ply: int) -> tuple[int, int, int, int] | None:
        """The move, score, depth and bound that a search would find."""
        entry = cython.declare(Entry)
        table = cython.address(self.transpositions)
        word = probe(table, bucket_of(table, key, key), key)
        unpack(word, ply, cython.address(entry))
        return (entry.move, entry.score, entry.depth, entry.bound) if word else None

    def write(self, key: int, ply: int, move: int, score: int, depth: int, bound: int) -> None:
        table = cython.address(self.transpositions)
        entry = cython.declare(Entry)
        bucket = bucket_of(table, key, key)
        unpack(probe(table, bucket, key), ply, cython.address(entry))
        entry.move, entry.score, entry.depth, entry.bound = move or entry.move, score, depth, bound
        store(table, bucket, pack(table, key, ply, cython.address(entry)))

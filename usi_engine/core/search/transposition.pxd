# The transposition table, which threads share without locks.
#
# An entry is one 64-bit word, so that no thread sees half of one. From the low end: move (12 bits),
# bound (2), generation (3), depth (7), score (16), once on the principal variation (1), key (23).

from libc.stdint cimport int16_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from usi_engine.core.board.types cimport SIDEWAYS_AND_BACK, Position
from usi_engine.core.intrinsics cimport load_shared, store_shared
from usi_engine.core.search.scores cimport MATE_BOUND, NO_SCORE

cdef enum:
    BUCKET_ENTRIES = 3
    PAGE_BUCKETS = 128
    MOST_FAMILY_BITS = 12
    NO_BOUND = 0
    UPPER_BOUND = 1
    LOWER_BOUND = 2
    EXACT = 3


cdef struct Bucket:
    uint64_t words[BUCKET_ENTRIES]
    uint64_t epoch  # a bucket of another epoch is empty, so clearing the table takes no time


cdef struct Transpositions:
    Bucket* buckets
    uint64_t count
    uint64_t family_bits  # the top bits of a place, which choose its part
    int generation
    uint64_t epoch


# An entry, unpacked.
cdef struct Entry:
    Bucket* bucket  # NULL if the table was not asked
    int move
    int score
    int depth
    int bound
    bint was_pv


cdef class TranspositionTable:
    cdef Transpositions transpositions
    cdef bint is_touched


# A hash of the pieces of the `side` to move alone, which the quiet move before left as they were.
cdef inline uint64_t family_of(Position* position, size_t side) noexcept nogil:
    cdef uint64_t own = position.masks.occupied[side]
    cdef uint64_t heavy = own & position.masks.steppers[SIDEWAYS_AND_BACK]
    cdef uint32_t reserve = 0
    memcpy(&reserve, position.reserves[side], 4)
    cdef uint64_t mixed = (own << 32 | heavy) + (reserve + position.kings[side]) * <uint64_t>0x2545F491
    return mixed * <uint64_t>0x9E3779B97F4A7C15

# Positions of one `family` share a part of the table, which at the default size is one page of
# memory. Finding a page costs as much as reading it, and this way a node's children need only one.
cdef inline Bucket* bucket_of(Transpositions* table, uint64_t key, uint64_t family) noexcept nogil:
    cdef uint64_t place = (key & ~table.family_bits) | (family & table.family_bits)
    return table.buckets + ((place >> 32) * table.count >> 32)

cdef inline uint64_t check_of(uint64_t key) noexcept nogil:
    return key >> 9 & 0x7FFFFF

# Whether the entry's bound says that the true score is on its side of `score`.
cdef inline bint bounds(Entry* entry, int score) noexcept nogil:
    return entry.bound & (LOWER_BOUND if entry.score >= score else UPPER_BOUND)

cdef inline void next_generation(Transpositions* table) noexcept nogil:
    table.generation = (table.generation + 1) & 7

# Deep and recent entries are worth keeping; empty ones are worth least.
cdef inline int worth_of(Transpositions* table, uint64_t word) noexcept nogil:
    cdef int age = (table.generation - <int>(word >> 14 & 7)) & 7
    return <int>(word >> 17 & 127) - 4 * age if word else -1000

# Mates are stored by their distance from the position, not from the root.
cdef inline int mate_shift(int score, int ply) noexcept nogil:
    return ply if score > MATE_BOUND else -ply if score < -MATE_BOUND else 0

cdef inline uint64_t pack(Transpositions* table, uint64_t key, int ply, Entry* entry) noexcept nogil:
    cdef uint64_t word = entry.move | entry.bound << 12 | table.generation << 14 | min(entry.depth, 127) << 17
    word |= <uint64_t><uint16_t>(entry.score + mate_shift(entry.score, ply)) << 24
    return word | <uint64_t>entry.was_pv << 40 | check_of(key) << 41

cdef inline void unpack(uint64_t word, int ply, Entry* entry) noexcept nogil:
    if not word:
        entry.move = entry.bound = entry.was_pv = 0
        entry.depth = -1
        entry.score = NO_SCORE
        return
    entry.move = word & 4095
    entry.bound = word >> 12 & 3
    entry.depth = word >> 17 & 127
    entry.score = <int16_t>(word >> 24) - mate_shift(<int16_t>(word >> 24), ply)
    entry.was_pv = word >> 40 & 1

# The position's word, or 0.
cdef inline uint64_t probe(Transpositions* table, Bucket* bucket, uint64_t key) noexcept nogil:
    cdef uint64_t check = check_of(key), word = 0, other
    cdef int index
    for index in range(BUCKET_ENTRIES):
        other = load_shared(bucket.words + index)
        word = other if other >> 41 == check else word
    return word if bucket.epoch == table.epoch else 0

# Whether a position's `word` gives way to a `newer` one: only a much deeper bound does not.
cdef inline bint is_outdated(Transpositions* table, uint64_t word, uint64_t newer) noexcept nogil:
    return newer >> 12 & 3 == EXACT or worth_of(table, newer) + 4 > worth_of(table, word)

cdef inline int least_worth(Transpositions* table, Bucket* bucket) noexcept nogil:
    cdef int slot = 0, index, worth, least = worth_of(table, load_shared(bucket.words))
    for index in range(1, BUCKET_ENTRIES):
        worth = worth_of(table, load_shared(bucket.words + index))
        slot = index if worth < least else slot
        least = min(least, worth)
    return slot

cdef inline void store(Transpositions* table, Bucket* bucket, uint64_t word) noexcept nogil:
    cdef uint64_t other
    cdef int index
    if bucket.epoch != table.epoch:
        for index in range(BUCKET_ENTRIES):
            store_shared(bucket.words + index, 0)
        bucket.epoch = table.epoch
    for index in range(BUCKET_ENTRIES):
        other = load_shared(bucket.words + index)
        if not (other ^ word) >> 41:
            if is_outdated(table, other, word):
                store_shared(bucket.words + index, word)
            return
    store_shared(bucket.words + least_worth(table, bucket), word)

from libc.stdint cimport uint64_t

from usi_engine.core.search.state cimport Table

cdef enum:
    BUCKET_ENTRIES = 4
    UPPER_BOUND = 1
    LOWER_BOUND = 2
    EXACT = 3


# An entry, unpacked. `bound` is 0 when the position was not found.
cdef struct Entry:
    uint64_t* slot
    int move
    int score
    int depth
    int bound


cdef class TranspositionTable:
    cdef Table table


cdef int worth_of(Table* table, uint64_t word) noexcept nogil
cdef void probe(Table* table, uint64_t key, int ply, Entry* entry) noexcept nogil
cdef void store(
    Table* table, Entry* entry, uint64_t key, int ply, int move, int score, int depth, int bound
) noexcept nogil
cdef void age_table(Table* table) noexcept nogil


cdef inline uint64_t* bucket_of(Table* table, uint64_t key) noexcept nogil:
    return table.entries + ((key >> 32) * table.buckets >> 32) * BUCKET_ENTRIES

# Whether the entry's bound says that the true score is on its side of `score`.
cdef inline bint bounds(Entry* entry, int score) noexcept nogil:
    return entry.bound & (LOWER_BOUND if entry.score >= score else UPPER_BOUND)

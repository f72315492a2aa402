from libc.stdint cimport uint8_t, uint32_t, uint64_t

from usi_engine.core.board.types cimport Position

cdef enum:
    LONGEST_MATE = 251
    NEVER = 255  # the length of a mate that does not exist

    FIRST_SLOTS = 4096
    MOST_SLOTS = 4194304
    PROBES = 24


cdef struct Fact:
    uint64_t key
    uint32_t reserve  # the attacker's, a byte for each kind
    uint8_t plies  # no mate is shorter; 0 in an empty slot
    uint8_t mates  # whether there is a mate of just that length
    uint8_t walk  # the last walk through the defence that came here


cdef struct Facts:
    Fact* slots
    uint64_t size
    uint64_t used
    bint compare_reserves


# All that the table implies about one position.
cdef struct Bounds:
    int at_least
    int at_most
    Fact* witness  # the source of `at_least`, valid until the next `record`; or NULL
    bint walked


cdef Fact describe(Facts* facts, Position* position) noexcept nogil
cdef bint includes(uint32_t reserve, uint32_t other) noexcept nogil
cdef Bounds look_up(Facts* facts, Position* position, int walk) noexcept nogil
cdef void insert(Facts* facts, Fact* fact) noexcept nogil
cdef bint resize(Facts* facts, uint64_t size) noexcept nogil
cdef void record(Facts* facts, Position* position, int plies, bint mates) noexcept nogil

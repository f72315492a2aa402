from libc.stdint cimport uint64_t

from usi_engine.core.intrinsics cimport load_shared, monotonic_seconds, share_thread


# Written by other threads while a search runs.
cdef struct Signals:
    uint64_t stop
    uint64_t deadline  # in microseconds of the monotonic clock; 0 for none


cdef class StopSignal:
    cdef Signals signals


cdef inline bint says_stop(Signals* signals) noexcept nogil:
    share_thread()
    cdef uint64_t deadline = load_shared(&signals.deadline)
    return load_shared(&signals.stop) or 0 < deadline <= monotonic_seconds() * 1e6

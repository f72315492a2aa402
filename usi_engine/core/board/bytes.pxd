from libc.stdint cimport uint8_t, uint32_t


cdef extern from "board/bytes.h" nogil:
    # A bit for each of 32 bytes: set where the byte has a bit of `mask`'s.
    uint32_t bytes_with(const uint8_t* squares, const uint8_t* mask)
    void exchange_shares(
        void* after, const void* before, const void* arrived, const void* left, const void* captured,
        const void* turn,
    )

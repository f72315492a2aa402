from libc.stdint cimport uint8_t, uint32_t


cdef extern from "board/bytes.h" nogil:
    # A bit for each of 32 bytes: set where they differ, or where the byte has a bit of `mask`.
    uint32_t differing_bytes(const uint8_t* first, const uint8_t* second)
    uint32_t bytes_with(const uint8_t* squares, int mask)
    void add_bytes(uint8_t* squares, const uint8_t* more)
    void subtract_bytes(uint8_t* squares, const uint8_t* less)

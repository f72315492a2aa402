from libc.stdint cimport uint32_t, uint64_t


cdef extern from "intrinsics.h" nogil:
    int lowest_square(uint32_t bits)
    int count_squares(uint64_t bits)
    bint suits_amalgamation()
    size_t whole_pages(size_t size)
    void prefetch(const void* address)
    void* allocate_large(size_t size)
    void free_large(void* memory, size_t size)
    double monotonic_seconds()
    void share_thread()
    uint64_t load_shared(const uint64_t* word)
    void store_shared(uint64_t* word, uint64_t value)

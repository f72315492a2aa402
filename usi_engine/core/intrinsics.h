/* What each compiler and system spells differently: bit operations, memory and time. */
#ifndef YOKAI_INTRINSICS_H
#define YOKAI_INTRINSICS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#include <time.h>
#endif
#ifdef _MSC_VER
#include <intrin.h>
#define ALWAYS_INLINE __forceinline
#define NEVER_INLINE __declspec(noinline)
#else
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline, unused))
#endif

/* The index of the lowest set bit; `bits` must not be zero. */
static inline int lowest_square(uint32_t bits) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanForward(&index, bits);
    return (int)index;
#else
    return __builtin_ctz(bits);
#endif
}

static inline int count_squares(uint64_t bits) {
#if defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(bits);
#else
    /* Plain x86-64 has no instruction for this, and the compiler's fallback is a slow call. */
    bits -= (bits >> 1) & 0x5555555555555555ULL;
    bits = (bits & 0x3333333333333333ULL) + ((bits >> 2) & 0x3333333333333333ULL);
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL;
    return (int)((bits * 0x0101010101010101ULL) >> 56);
#endif
}

/* Whether the CPU has AVX2 and the instructions that came with it. */
static inline int has_x86_64_v3(void) {
#if defined(_MSC_VER) && defined(_M_X64)
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE);
#elif defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("popcnt");
#else
    return 0;
#endif
}

/* On x86-64 the amalgamation is built for those CPUs alone; elsewhere it runs on any. */
static inline int suits_amalgamation(void) {
#if defined(__x86_64__) || defined(_M_X64)
    return has_x86_64_v3();
#else
    return 1;
#endif
}

static inline void prefetch(const void *address) {
#ifdef _MSC_VER
    PreFetchCacheLine(PF_TEMPORAL_LEVEL_1, address);
#else
    __builtin_prefetch(address);
#endif
}

/* Memory that is read at random is taken in whole huge pages. */
static inline size_t whole_pages(size_t size) { return (size / (2 << 20) + 1) * (2 << 20); }

/* Zeroed, page-aligned memory, in huge pages where the system has them; NULL on failure. */
static inline void *allocate_large(size_t size) {
#ifdef _WIN32
    return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
#else
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (memory == MAP_FAILED) return NULL;
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
#endif
}

static inline void free_large(void *memory, size_t size) {
    if (!memory) return;
#ifdef _WIN32
    (void)size;
    VirtualFree(memory, 0, MEM_RELEASE);
#else
    munmap(memory, size);
#endif
}

static inline double monotonic_seconds(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}

/* A browser has no thread to read `stop` on, so a long search lends out its own now and then. */
#ifdef __EMSCRIPTEN__
static inline void share_thread(void) {
    static double due;
    if (monotonic_seconds() < due) return;
    PyGILState_STATE lock = PyGILState_Ensure();
    PyObject *hook = PySys_GetObject("share_thread"), *result = hook ? PyObject_CallNoArgs(hook) : NULL;
    if (hook && !result) PyErr_WriteUnraisable(hook);
    Py_XDECREF(result);
    PyGILState_Release(lock);
    due = monotonic_seconds() + 0.01;
}
#else
static inline void share_thread(void) {}
#endif

/* Words that threads share without a lock: each is read and written whole, exactly once. */
static inline uint64_t load_shared(const uint64_t *word) { return *(const volatile uint64_t *)word; }
static inline void store_shared(uint64_t *word, uint64_t value) { *(volatile uint64_t *)word = value; }

#endif

/* The network's inner loops, in portable C, AVX2 and AVX-512, with identical results. */
#ifndef YOKAI_VECTORS_H
#define YOKAI_VECTORS_H

#include "intrinsics.h"

#define ACTIVATION_ONE 255
/* A hidden layer's width is a multiple of this, which fills eight AVX2 registers. */
#define WIDTH_STEP 128

typedef const int16_t *WeightRow;

static void combine_portable(int16_t *sums, WeightRow base, const WeightRow *added, int additions,
                             const WeightRow *removed, int removals, int width) {
    for (int start = 0; start < width; start += 64) {
        int16_t block[64];
        for (int unit = 0; unit < 64; unit++) block[unit] = base[start + unit];
        for (int row = 0; row < additions; row++)
            for (int unit = 0; unit < 64; unit++) block[unit] += added[row][start + unit];
        for (int row = 0; row < removals; row++)
            for (int unit = 0; unit < 64; unit++) block[unit] -= removed[row][start + unit];
        for (int unit = 0; unit < 64; unit++) sums[start + unit] = block[unit];
    }
}

/* The total is unsigned so that it wraps as the vector code does, whatever the weights. */
static int32_t activate_portable(WeightRow own, WeightRow other, WeightRow weights, int width) {
    uint32_t total = 0;
    for (int half = 0; half < 2; half++, own = other, weights += width)
        for (int unit = 0; unit < width; unit++) {
            int16_t value = own[unit] < 0 ? 0 : own[unit];
            value = value > ACTIVATION_ONE ? ACTIVATION_ONE : value;
            total += (uint32_t)((int16_t)(value * weights[unit]) * value);
        }
    return (int32_t)total;
}

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#ifdef _MSC_VER
#define FOR_CPU(feature)
static inline int widest_vectors(void) {
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE) ? 256 : 0;
}
#else
#define FOR_CPU(feature) __attribute__((target(feature)))
/* VBMI2 is not used. It rules out the early AVX-512 processors, which such vectors slow down. */
static inline int widest_vectors(void) {
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2")) return 512;
    return __builtin_cpu_supports("avx2") ? 256 : 0;
}
#endif

#define PASTE(first, second, third) first##second##third
#define JOIN(first, second, third) PASTE(first, second, third)
#define BITS 256
#define TARGET FOR_CPU("avx2")
#include "vector_loops.h"
#define BITS 512
#define TARGET FOR_CPU("avx512bw")
#include "vector_loops.h"
#define CHOOSE(name, bits, ...) \
    (bits == 512 ? name##_512(__VA_ARGS__) : bits ? name##_256(__VA_ARGS__) : name##_portable(__VA_ARGS__))

/* One bit for each of 32 bytes. SSE2 is part of every x86-64. */
static inline uint32_t differing_bytes(const uint8_t *first, const uint8_t *second) {
    uint32_t equal = 0;
    for (int start = 0; start < 32; start += 16) {
        __m128i bytes = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(first + start)),
                                       _mm_loadu_si128((const __m128i *)(second + start)));
        equal |= (uint32_t)_mm_movemask_epi8(bytes) << start;
    }
    return ~equal;
}
#else
/* Elsewhere the baseline has vectors (NEON), and the compiler applies them to the portable loops. */
static inline int widest_vectors(void) { return 0; }
static inline uint32_t differing_bytes(const uint8_t *first, const uint8_t *second) {
    uint32_t bits = 0;
    for (int index = 0; index < 32; index++) bits |= (uint32_t)(first[index] != second[index]) << index;
    return bits;
}
#define CHOOSE(name, bits, ...) name##_portable(__VA_ARGS__)
#endif

/* sums = base + the added rows - the removed rows */
static inline void combine_rows(int bits, int16_t *sums, WeightRow base, const WeightRow *added,
                                int additions, const WeightRow *removed, int removals, int width) {
    CHOOSE(combine, bits, sums, base, added, additions, removed, removals, width);
}

/* The weighted sum of both sides' squared, clipped hidden units. */
static inline int32_t activate(int bits, WeightRow own, WeightRow other, WeightRow weights, int width) {
    return CHOOSE(activate, bits, own, other, weights, width);
}

#endif

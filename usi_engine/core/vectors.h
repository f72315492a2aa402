/* The network's inner loops, in portable C and in AVX2, with identical results. */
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
#define LOAD(address) _mm256_loadu_si256((const __m256i *)(address))
#ifdef _MSC_VER
#define AVX2
static inline int has_avx2(void) { return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE); }
#else
#define AVX2 __attribute__((target("avx2")))
static inline int has_avx2(void) { return __builtin_cpu_supports("avx2") != 0; }
#endif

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

AVX2 static void combine_avx2(int16_t *sums, WeightRow base, const WeightRow *added, int additions,
                              const WeightRow *removed, int removals, int width) {
    for (int start = 0; start < width; start += WIDTH_STEP) {
        __m256i block[8];
        for (int lane = 0; lane < 8; lane++) block[lane] = LOAD(base + start + 16 * lane);
        for (int row = 0; row < additions; row++)
            for (int lane = 0; lane < 8; lane++)
                block[lane] = _mm256_add_epi16(block[lane], LOAD(added[row] + start + 16 * lane));
        for (int row = 0; row < removals; row++)
            for (int lane = 0; lane < 8; lane++)
                block[lane] = _mm256_sub_epi16(block[lane], LOAD(removed[row] + start + 16 * lane));
        for (int lane = 0; lane < 8; lane++)
            _mm256_storeu_si256((__m256i *)(sums + start + 16 * lane), block[lane]);
    }
}

AVX2 static inline __m256i weighted_squares(WeightRow sums, WeightRow weights) {
    __m256i value = _mm256_max_epi16(LOAD(sums), _mm256_setzero_si256());
    value = _mm256_min_epi16(value, _mm256_set1_epi16(ACTIVATION_ONE));
    return _mm256_madd_epi16(_mm256_mullo_epi16(value, LOAD(weights)), value);
}

AVX2 static int32_t activate_avx2(WeightRow own, WeightRow other, WeightRow weights, int width) {
    __m256i total = _mm256_setzero_si256();
    for (int start = 0; start < width; start += 64)
        for (int unit = start; unit < start + 64; unit += 16)
            total = _mm256_add_epi32(
                total, _mm256_add_epi32(weighted_squares(own + unit, weights + unit),
                                        weighted_squares(other + unit, weights + width + unit)));
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256(total, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
}
#else
/* Elsewhere the baseline has vectors (NEON), and the compiler applies them to the portable loops. */
static inline int has_avx2(void) { return 0; }
static inline uint32_t differing_bytes(const uint8_t *first, const uint8_t *second) {
    uint32_t bits = 0;
    for (int index = 0; index < 32; index++) bits |= (uint32_t)(first[index] != second[index]) << index;
    return bits;
}
#define combine_avx2 combine_portable
#define activate_avx2 activate_portable
#endif

/* sums = base + the added rows - the removed rows */
static inline void combine_rows(int avx2, int16_t *sums, WeightRow base, const WeightRow *added,
                                int additions, const WeightRow *removed, int removals, int width) {
    if (avx2) combine_avx2(sums, base, added, additions, removed, removals, width);
    else combine_portable(sums, base, added, additions, removed, removals, width);
}

/* The weighted sum of both sides' squared, clipped hidden units. */
static inline int32_t activate(int avx2, WeightRow own, WeightRow other, WeightRow weights, int width) {
    return avx2 ? activate_avx2(own, other, weights, width)
                : activate_portable(own, other, weights, width);
}

#endif

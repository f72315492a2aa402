/* Take a list's keys from the largest down, with no sort: most lists are dropped after a few. */
#ifndef YOKAI_RANKING_H
#define YOKAI_RANKING_H

#include <stddef.h>
#include <stdint.h>

/* A list is followed by so many zeros, so that it can be read in whole vectors. */
#define KEY_PADDING 16

/* The largest of `count` distinct keys that is below `last`, or 0. A `last` of 0 is above all.
 * Unsigned differences wrap, which puts every key from `last` up further off than 0 is. */
#ifdef __AVX2__
#include <immintrin.h>
static inline uint32_t largest_below(const uint32_t *keys, size_t count, uint32_t last) {
    __m256i top = _mm256_set1_epi32((int)(last - 1)), gaps = top;
    for (size_t start = 0; start < count; start += KEY_PADDING)
        for (size_t part = start; part < start + KEY_PADDING; part += 8)
            gaps = _mm256_min_epu32(gaps, _mm256_sub_epi32(top, _mm256_loadu_si256((const __m256i *)(keys + part))));
    __m128i gap = _mm_min_epu32(_mm256_castsi256_si128(gaps), _mm256_extracti128_si256(gaps, 1));
    gap = _mm_min_epu32(gap, _mm_shuffle_epi32(gap, 0x4E));
    return last - 1 - (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(gap, _mm_shuffle_epi32(gap, 0xB1)));
}
#else
static inline uint32_t largest_below(const uint32_t *keys, size_t count, uint32_t last) {
    uint32_t gap = last - 1;
    for (size_t index = 0; index < ((count + 3) & ~(size_t)3); index++)
        gap = last - 1 - keys[index] < gap ? last - 1 - keys[index] : gap;
    return last - 1 - gap;
}
#endif

/* Set to 0 each key that lacks `flag`, which is one bit. */
static inline void keep_flagged(uint32_t *keys, size_t count, uint32_t flag) {
    for (size_t index = 0; index < ((count + KEY_PADDING - 1) & ~(size_t)(KEY_PADDING - 1)); index++)
        keys[index] = keys[index] & flag ? keys[index] : 0;
}

#endif

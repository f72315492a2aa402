/* The network's inner loops, in portable C, NEON, AVX2 and AVX-512, with identical results.
 *
 * A row of weights has one for each hidden unit. Wide rows (format 1) have 16 bits a weight. Narrow
 * rows (format 2) have 8, and are read as 16-bit words that hold two: the high byte signed, and the
 * low byte raised by 128. Within each WIDTH_STEP of an accumulator, the low bytes' sums come first.
 */
#ifndef YOKAI_VECTORS_H
#define YOKAI_VECTORS_H

#include "../intrinsics.h"

/* The sums at which a unit is fully on. A narrow one's square, over 256, fills seven bits. */
#define WIDE_ONE 255
#define NARROW_ONE 181
/* With dense weights within this, four products fit in 16 bits. */
#define MAX_DENSE_WEIGHT 63
/* A hidden layer's width is a multiple of this, which fills eight AVX2 registers. */
#define WIDTH_STEP 128
#define HALF_STEP (WIDTH_STEP / 2)

/* For each cell in `changed`, row `first[cell] + after[cell]` replaces `first[cell] + before[cell]`. */
typedef struct {
    const int16_t *rows;
    const int32_t *first;
    const uint8_t *before, *after;
    uint32_t changed;
} Change;

#define FOR_EACH_CHANGE(change) \
    for (uint32_t cells = (change).changed; cells; cells &= cells - 1)
#define CHANGED_ROW(change, states, words, start)                                                 \
    ((change).rows + (start) +                                                                    \
     (size_t)((change).first[lowest_square(cells)] + (change).states[lowest_square(cells)]) * (words))

#include "portable_loops.h"

#define PASTE(first, second, third) first##second##third
#define JOIN(first, second, third) PASTE(first, second, third)

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#ifdef _MSC_VER
#define FOR_CPU(feature)
#else
#define FOR_CPU(feature) __attribute__((target(feature)))
#endif

#define Words JOIN(__m, BITS, i)
#define Totals Words
#define APPLY(operation) JOIN(_mm, BITS, _##operation)
#define LOAD(address) JOIN(APPLY(loadu), _si, BITS)((const Words *)(address))
#define STORE(address, value) JOIN(APPLY(storeu), _si, BITS)((Words *)(address), value)
#define REPEAT(value) APPLY(set1_epi16)(value)
#define ADD APPLY(add_epi16)
#define SUBTRACT APPLY(sub_epi16)
#define MULTIPLY APPLY(mullo_epi16)
#define CLIP(words, one) APPLY(min_epi16)(APPLY(max_epi16)(words, REPEAT(0)), REPEAT(one))
#define HIGH_BYTES(words) APPLY(srai_epi16)(words, 8)
#define TO_HIGH_BYTES(words) APPLY(slli_epi16)(words, 8)
#define NO_TOTALS REPEAT(0)
#define ADD_PRODUCTS(totals, first, second) APPLY(add_epi32)(totals, APPLY(madd_epi16)(first, second))
#define BYTE_PRODUCTS(units, weights) APPLY(maddubs_epi16)(LOAD(units), LOAD(weights))
#define ADD_WORDS(totals, words) ADD_PRODUCTS(totals, words, REPEAT(1))
#define SUM_OF JOIN(sum_of, _, BITS)

FOR_CPU("avx2") static inline int32_t sum_of_256(__m256i totals) {
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(totals), _mm256_extracti128_si256(totals, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
}

FOR_CPU("avx512bw") static inline int32_t sum_of_512(__m512i totals) {
    return sum_of_256(_mm256_add_epi32(_mm512_castsi512_si256(totals), _mm512_extracti64x4_epi64(totals, 1)));
}

#define BITS 256
#define TARGET FOR_CPU("avx2")
#include "vector_loops.h"
#define BITS 512
#define TARGET FOR_CPU("avx512bw")
#include "vector_loops.h"
#define CHOOSE(name, bits, ...) \
    (bits == 256 ? name##_256(__VA_ARGS__) : bits ? name##_512(__VA_ARGS__) : name##_portable(__VA_ARGS__))

/* The widest vectors that the CPU has, up to `most` bits; 0 stands for the portable code. */
static inline int widest_vectors(int most) {
#ifndef _MSC_VER
    /* VBMI2 is not used. It rules out the early AVX-512 processors, which such vectors slow down. */
    if (most >= 512 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2"))
        return 512;
#endif
    return most >= 256 && has_x86_64_v3() ? 256 : 0;
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>

#define Words int16x8_t
#define Totals int32x4_t
#define LOAD(address) vld1q_s16((const int16_t *)(address))
#define STORE(address, value) vst1q_s16((int16_t *)(address), value)
#define REPEAT vdupq_n_s16
#define ADD vaddq_s16
#define SUBTRACT vsubq_s16
#define MULTIPLY vmulq_s16
#define CLIP(words, one) vminq_s16(vmaxq_s16(words, REPEAT(0)), REPEAT(one))
#define HIGH_BYTES(words) vshrq_n_s16(words, 8)
#define TO_HIGH_BYTES(words) vshlq_n_s16(words, 8)
#define NO_TOTALS vdupq_n_s32(0)
#define ADD_PRODUCTS(totals, first, second) \
    vmlal_high_s16(vmlal_s16(totals, vget_low_s16(first), vget_low_s16(second)), first, second)
#define ADD_WORDS vpadalq_s16
#define SUM_OF vaddvq_s32

static inline int16x8_t BYTE_PRODUCTS(const uint8_t *units, const int8_t *weights) {
    int8x16_t first = vld1q_s8((const int8_t *)units), second = vld1q_s8(weights);
    return vmlal_high_s8(vmull_s8(vget_low_s8(first), vget_low_s8(second)), first, second);
}

#define BITS 128
#define TARGET
#include "vector_loops.h"
#define CHOOSE(name, bits, ...) (bits ? name##_128(__VA_ARGS__) : name##_portable(__VA_ARGS__))
static inline int widest_vectors(int most) { return most >= 128 ? 128 : 0; }

#else
#define CHOOSE(name, bits, ...) name##_portable(__VA_ARGS__)
static inline int widest_vectors(int most) { return 0 * most; }
#endif

/* sums = base, with the change's rows exchanged. */
static inline void update_wide(int bits, int16_t *sums, const int16_t *base, Change change, size_t width) {
    CHOOSE(update_wide, bits, sums, base, change, width);
}

static inline void update_narrow(int bits, int16_t *sums, const int16_t *base, Change change, size_t width) {
    CHOOSE(update_narrow, bits, sums, base, change, width);
}

/* The weighted sum of both sides' clipped, squared units, for wide rows. */
static inline int32_t weigh_squares(int bits, const int16_t *own, const int16_t *other,
                                    const int16_t *weights, size_t width) {
    return CHOOSE(weigh_squares, bits, own, other, weights, width);
}

/* Clip and square the sums of narrow rows, to one byte for each unit, in the rows' own order. */
static inline void activate_units(int bits, uint8_t *units, const int16_t *sums, size_t width) {
    CHOOSE(activate_units, bits, units, sums, width);
}

/* results[n] = the first `width` units times row pairs[2 n], plus the rest times row pairs[2 n + 1]. */
static inline void multiply_rows(int bits, int32_t *results, const uint8_t *units, const int8_t *rows,
                                 const int32_t *pairs, size_t count, size_t width) {
    CHOOSE(multiply_rows, bits, results, units, rows, pairs, count, width);
}

#endif

/* The network's inner loops, in portable C, NEON, WebAssembly, AVX2 and AVX-512, with identical results.
 *
 * A row of weights has one for each hidden unit. Wide rows (format 1) have 16 bits a weight. Narrow
 * rows (format 2) have 8, and are read as 16-bit words that hold two: the high byte signed, and the
 * low byte raised by 128. Within each WIDTH_STEP of an accumulator, the low bytes' sums come first.
 */
#ifndef YOKAI_VECTORS_H
#define YOKAI_VECTORS_H

#include "../board/bytes.h"
#include "../intrinsics.h"

/* The sums at which a unit is fully on. A narrow one's square, over 256, fills seven bits. */
#define WIDE_ONE 255
#define NARROW_ONE 181
/* With dense weights within this, four products fit in 16 bits. */
#define MAX_DENSE_WEIGHT 63
/* A hidden layer's width is a multiple of this, which fills eight AVX2 registers. */
#define WIDTH_STEP 128
#define HALF_STEP (WIDTH_STEP / 2)
/* The usual widths of the two formats. */
#define WIDE_WIDTH 256
#define NARROW_WIDTH 128
/* Rows are multiplied so many at a time, which share the work of adding up a vector's lanes. */
#define ROW_GROUP 4

/* One view's update. `sums` becomes `base`, but where a cell's state has changed, with row
 * `first[cell] + after[cell]` in place of row `first[cell] + before[cell]`. Narrow rows' sums are also
 * clipped and squared into `units`: one byte each, in the rows' own order. */
typedef struct {
    int16_t *sums;
    const int16_t *base;
    const int32_t *first;
    uint8_t *before, *after, *units;
} Change;

/* What the loops are given. They are described at the end. */
#define CHANGES const int16_t *rows, const Change *changes, size_t count
#define THE_CHANGES rows, changes, count
#define SQUARES const int16_t *own, const int16_t *other, const int16_t *weights
#define THE_SQUARES own, other, weights
#define PRODUCTS \
    int32_t *__restrict results, const uint8_t *__restrict units, const int8_t *rows, const int32_t *pairs, size_t count
#define THE_PRODUCTS results, units, rows, pairs, count

#define LOWEST(cells) ((uint32_t)lowest_square(cells))
#define FOR_EACH_VIEW for (const Change *change = changes; change < changes + count; change++)
#define FOR_EACH_CELL(change) \
    for (uint32_t cells = differing_bytes(change->before, change->after); cells; cells &= cells - 1)
#define NARROW_ROW(states, start) \
    (rows + (start) / 2 + ((size_t)(uint32_t)change->first[LOWEST(cells)] + states[LOWEST(cells)]) * (width / 2))

/* Half of the wide rows that change are of empty cells, and all zero. The others are taken in pairs;
 * one that has no partner is paired with row 0, which is such a row. */
#define CHANGED_AND_FULL(states) (differing_bytes(change->before, change->after) & bytes_with(states, states))
#define FOR_EACH_PAIR                                                     \
    for (uint32_t filled = arriving, emptied = leaving, more = 1; more; \
         filled &= filled - 1, emptied &= emptied - 1, more = filled | emptied)
#define WIDE_ROW(states, cells, start) (rows + (start) + row_or_zero(change->first, states, cells) * width)

static inline uint32_t row_or_zero(const int32_t *first, const uint8_t *states, uint32_t cells) {
    uint32_t cell = LOWEST(cells | 1u << 31);
    return (uint32_t)(first[cell] + states[cell]) & -(uint32_t)(cells != 0);
}

#include "portable_loops.h"

#define AT_WIDTH(name, bits, usual, ...) \
    (width == usual ? name##_usual_##bits(__VA_ARGS__) : name##_##bits(__VA_ARGS__, width))
#define PASTE(first, second, third) first##second##third
#define JOIN(first, second, third) PASTE(first, second, third)

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#ifdef _MSC_VER
#define FOR_CPU(feature)
#else
#define FOR_CPU(feature) __attribute__((target(feature)))
#endif

/* Running sums. Left to itself, GCC reorders and copies them, in twice the instructions. */
#if defined(__GNUC__) && !defined(__clang__)
#define IN_PLACE(operation, sum, more) __asm__(operation " %1, %0, %0" : "+v"(sum) : "vm"(more))
#define ADD_TO(sum, words) IN_PLACE("vpaddw", sum, words)
#define TAKE_FROM(sum, words) IN_PLACE("vpsubw", sum, words)
#define ADD_TO_TOTALS(sum, totals) IN_PLACE("vpaddd", sum, totals)
#else
#define ADD_TO(sum, words) (sum = ADD(sum, words))
#define TAKE_FROM(sum, words) (sum = SUBTRACT(sum, words))
#define ADD_TO_TOTALS(sum, totals) (sum = APPLY(add_epi32)(sum, totals))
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
#define HIGH_BYTES_AT(address) APPLY(maddubs_epi16)(REPEAT(256), LOAD(address))
#define TO_HIGH_BYTES(words) APPLY(slli_epi16)(words, 8)
#define NO_TOTALS REPEAT(0)
#define ADD_PRODUCTS(totals, first, second) ADD_TO_TOTALS(totals, APPLY(madd_epi16)(first, second))
#define BYTE_PRODUCTS(units, weights) APPLY(maddubs_epi16)(LOAD(units), LOAD(weights))
#define WIDENED(words) APPLY(madd_epi16)(words, REPEAT(1))
#define SUM_OF JOIN(sum_of, _, BITS)

FOR_CPU("avx2") static inline int32_t sum_of_256(__m256i totals) {
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(totals), _mm256_extracti128_si256(totals, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
}

/* Writes the sum of each vector's lanes. */
FOR_CPU("avx2") static inline void store_sums_256(int32_t *sums, __m256i first, __m256i second, __m256i third,
                                                  __m256i fourth) {
    __m256i all = _mm256_hadd_epi32(_mm256_hadd_epi32(first, second), _mm256_hadd_epi32(third, fourth));
    _mm_storeu_si128((__m128i *)sums, _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1)));
}

FOR_CPU("avx512bw") static inline __m256i folded(__m512i totals) {
    return _mm256_add_epi32(_mm512_castsi512_si256(totals), _mm512_extracti64x4_epi64(totals, 1));
}

FOR_CPU("avx512bw") static inline int32_t sum_of_512(__m512i totals) { return sum_of_256(folded(totals)); }

FOR_CPU("avx512bw") static inline void store_sums_512(int32_t *sums, __m512i first, __m512i second, __m512i third,
                                                      __m512i fourth) {
    first = _mm512_add_epi32(_mm512_unpacklo_epi32(first, second), _mm512_unpackhi_epi32(first, second));
    third = _mm512_add_epi32(_mm512_unpacklo_epi32(third, fourth), _mm512_unpackhi_epi32(third, fourth));
    __m256i all = folded(_mm512_add_epi32(_mm512_unpacklo_epi64(first, third), _mm512_unpackhi_epi64(first, third)));
    _mm_storeu_si128((__m128i *)sums, _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1)));
}

#define BITS 256
#define TARGET FOR_CPU("avx2")
#include "vector_loops.h"
#define BITS 512
#define TARGET FOR_CPU("avx512bw,avx512vnni")
#include "vector_loops.h"
#define CHOOSE(name, usual, ...)                             \
    (bits == 256 ? AT_WIDTH(name, 256, usual, __VA_ARGS__) \
     : bits      ? AT_WIDTH(name, 512, usual, __VA_ARGS__) \
                 : name##_portable(__VA_ARGS__, width))

/* The widest vectors that the CPU has, up to `most` bits; 0 stands for the portable code. */
static inline int widest_vectors(int most) {
#ifndef _MSC_VER
    /* VBMI2 is not used. It rules out the early AVX-512 processors, which such vectors slow down. */
    if (most >= 512 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni") &&
        __builtin_cpu_supports("avx512vbmi2"))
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
#define HIGH_BYTES_AT(address) HIGH_BYTES(LOAD(address))
#define TO_HIGH_BYTES(words) vshlq_n_s16(words, 8)
#define NO_TOTALS vdupq_n_s32(0)
#define ADD_PRODUCTS(totals, first, second) \
    (totals = vmlal_high_s16(vmlal_s16(totals, vget_low_s16(first), vget_low_s16(second)), first, second))
#define WIDENED vpaddlq_s16
#define SUM_OF vaddvq_s32
#define ADD_TO(sum, words) (sum = ADD(sum, words))
#define TAKE_FROM(sum, words) (sum = SUBTRACT(sum, words))
#define ADD_TO_TOTALS(sum, totals) (sum = vaddq_s32(sum, totals))

static inline void store_sums_128(int32_t *sums, Totals first, Totals second, Totals third, Totals fourth) {
    vst1q_s32(sums, vpaddq_s32(vpaddq_s32(first, second), vpaddq_s32(third, fourth)));
}

static inline int16x8_t BYTE_PRODUCTS(const uint8_t *units, const int8_t *weights) {
    int8x16_t first = vld1q_s8((const int8_t *)units), second = vld1q_s8(weights);
    return vmlal_high_s8(vmull_s8(vget_low_s8(first), vget_low_s8(second)), first, second);
}

#define BITS 128
#define TARGET
#include "vector_loops.h"
#define CHOOSE(name, usual, ...) \
    (bits ? AT_WIDTH(name, 128, usual, __VA_ARGS__) : name##_portable(__VA_ARGS__, width))
static inline int widest_vectors(int most) { return most >= 128 ? 128 : 0; }

#elif defined(__wasm_simd128__)
#include "wasm_vectors.h"

#else
#define CHOOSE(name, usual, ...) name##_portable(__VA_ARGS__, width)
static inline int widest_vectors(int most) { return 0 * most; }
#endif

/* Update `count` views, two at most, in which the same cells have changed. */
static inline void update_wide(int bits, CHANGES, size_t width) { CHOOSE(update_wide, WIDE_WIDTH, THE_CHANGES); }

static inline void update_narrow(int bits, CHANGES, size_t width) {
    CHOOSE(update_narrow, NARROW_WIDTH, THE_CHANGES);
}

/* The weighted sum of both sides' clipped, squared units, for wide rows. */
static inline int32_t weigh_squares(int bits, SQUARES, size_t width) {
    return CHOOSE(weigh_squares, WIDE_WIDTH, THE_SQUARES);
}

/* results[n] = the first `width` units times row pairs[2 n], plus the rest times row pairs[2 n + 1].
 * `count` is a multiple of ROW_GROUP. */
static inline void multiply_rows(int bits, PRODUCTS, size_t width) {
    CHOOSE(multiply_rows, NARROW_WIDTH, THE_PRODUCTS);
}

/* The sum of `count` neurons, each clipped to 0…`one` and weighted. `count` is as above. */
static inline int32_t weigh_neurons(const int32_t *products, const int32_t *biases, const int32_t *weights,
                                    size_t count, int32_t one) {
    int32_t total = 0;
    for (const int32_t *end = products + count; products < end;
         products += ROW_GROUP, biases += ROW_GROUP, weights += ROW_GROUP) {
#ifdef __AVX2__
#define GROUP_AT(address) _mm_loadu_si128((const __m128i *)(address))
        __m128i levels = _mm_add_epi32(GROUP_AT(products), GROUP_AT(biases));
        levels = _mm_min_epi32(_mm_max_epi32(levels, _mm_setzero_si128()), _mm_set1_epi32(one));
        /* Levels and weights both fit in 16 bits. */
        levels = _mm_madd_epi16(levels, GROUP_AT(weights));
        levels = _mm_add_epi32(levels, _mm_shuffle_epi32(levels, 0x4E));
        total += _mm_cvtsi128_si32(_mm_add_epi32(levels, _mm_shuffle_epi32(levels, 0xB1)));
#else
        for (size_t neuron = 0; neuron < ROW_GROUP; neuron++) {
            int32_t level = products[neuron] + biases[neuron];
            total += (level < 0 ? 0 : level > one ? one : level) * weights[neuron];
        }
#endif
    }
    return total;
}

#endif

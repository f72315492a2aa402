/* The network's inner loops, in portable C, NEON, WebAssembly, AVX2 and AVX-512, with identical results.
 *
 * A row of weights has one for each hidden unit. Wide rows (format 1) have 16 bits a weight. Narrow
 * rows (format 2) have 8, and are read as 16-bit words that hold two: the high byte signed, and the
 * low byte raised by 128. Each WIDTH_STEP of an accumulator has the sums of whole words, and then those of
 * their high bytes, which leave the low bytes' as the difference.
 */
#ifndef YOKAI_VECTORS_H
#define YOKAI_VECTORS_H

#include "../board/bytes.h"
#include "shapes.h"

/* What the loops are given. They are described at the end. */
#define CHANGES const void *rows, const Perspective *before, Perspective *after, size_t count
#define THE_CHANGES rows, before, after, count
#define SQUARES const int16_t *own, const int16_t *other, const int16_t *weights
#define THE_SQUARES own, other, weights
#define LAYER const uint8_t *own, const uint8_t *other, const Layer *layer, size_t count
#define THE_LAYER own, other, layer, count
#define MOVES \
    const uint8_t *own, const uint8_t *other, const Policy *policy, const int *moves, size_t count, int32_t *__restrict logits
#define THE_MOVES own, other, policy, moves, count, logits

#define LOWEST(cells) ((uint32_t)lowest_square(cells))
#define FOR_EACH_VIEW for (const Perspective *end = after + count; after < end; before++, after++)
#define FOR_EACH_CELL for (uint32_t cells = differing_bytes(before->cells, after->cells); cells; cells &= cells - 1)
#define WORDS_AT(offset) ((const int16_t *)((const char *)rows + (offset)))
#define NARROW_ROW(perspective, start) (WORDS_AT((perspective)->offsets[LOWEST(cells)]) + (start) / 2)

/* Half of the wide rows that change are of empty cells, and all zero. The others are taken in pairs;
 * one that has no partner is paired with row 0, which is such a row. */
#define CHANGED_AND_FULL(perspective) (differing_bytes(before->cells, after->cells) & bytes_with(perspective->cells, perspective->cells))
#define FOR_EACH_PAIR                                                     \
    for (uint32_t filled = arriving, emptied = leaving, more = 1; more; \
         filled &= filled - 1, emptied &= emptied - 1, more = filled | emptied)
#define WIDE_ROW(perspective, cells, start) \
    (WORDS_AT(perspective->offsets[LOWEST(cells | 1u << 31)] & -(uint32_t)(cells != 0)) + (start))

static ALWAYS_INLINE void locate_rows_portable(Perspective *perspective, uint32_t row_size) {
    for (size_t cell = 0; cell < 32; cell++) perspective->offsets[cell] = (perspective->first[cell] + perspective->cells[cell]) * row_size;
}

#define POLICY_ROW(view, move) \
    (policy->rows[view] + policy_row(policy->move_rows[view], policy->pieces, policy->kind_rows, (uint32_t)(move)) * width)

/* The sum of a group of neurons from the `first` on, each clipped to 0…1 and weighted. The very first
 * is not clipped: it carries what is linear straight to the output. */
static ALWAYS_INLINE int64_t weigh_neurons(const int32_t *products, const Layer *layer, size_t first) {
    int64_t total = first ? 0 : (products[0] + layer->biases[0]) * layer->linear_weight;
#ifdef __AVX2__
#define GROUP_AT(address) _mm_loadu_si128((const __m128i *)(address))
    __m128i levels = _mm_add_epi32(GROUP_AT(products), GROUP_AT(layer->biases + first));
    levels = _mm_min_epi32(_mm_max_epi32(levels, _mm_setzero_si128()), _mm_set1_epi32(DENSE_ONE));
    /* Levels and weights both fit in 16 bits. */
    levels = _mm_madd_epi16(levels, GROUP_AT(layer->weights + first));
    levels = _mm_add_epi32(levels, _mm_shuffle_epi32(levels, 0x4E));
    total += _mm_cvtsi128_si32(_mm_add_epi32(levels, _mm_shuffle_epi32(levels, 0xB1)));
#else
    for (size_t neuron = 0; neuron < ROW_GROUP; neuron++) {
        int32_t level = products[neuron] + layer->biases[first + neuron];
        total += (level < 0 ? 0 : level > DENSE_ONE ? DENSE_ONE : level) * layer->weights[first + neuron];
    }
#endif
    return total;
}

#include "portable_loops.h"
#define locate_rows_128 locate_rows_portable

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
#define IN_PLACE(operation, sum, more) \
    (sum = ({ __typeof__(sum) result; __asm__(operation " %2, %1, %0" : "=v"(result) : "0"(sum), "vm"(more)); result; }))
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

FOR_CPU("avx2") static inline void locate_rows_256(Perspective *perspective, uint32_t row_size) {
    for (size_t cell = 0; cell < 32; cell += 8) {
        __m256i states = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(perspective->cells + cell)));
        __m256i numbers = _mm256_add_epi32(states, _mm256_loadu_si256((const __m256i *)(perspective->first + cell)));
        _mm256_storeu_si256((__m256i *)(perspective->offsets + cell), _mm256_mullo_epi32(numbers, _mm256_set1_epi32(row_size)));
    }
}

FOR_CPU("avx512bw") static inline void locate_rows_512(Perspective *perspective, uint32_t row_size) {
    for (size_t cell = 0; cell < 32; cell += 16) {
        __m512i states = _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(perspective->cells + cell)));
        __m512i numbers = _mm512_add_epi32(states, _mm512_loadu_si512(perspective->first + cell));
        _mm512_storeu_si512(perspective->offsets + cell, _mm512_mullo_epi32(numbers, _mm512_set1_epi32(row_size)));
    }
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

#elif defined(__wasm_simd128__)
#include "wasm_vectors.h"

#else
#define CHOOSE(name, usual, ...) name##_portable(__VA_ARGS__, width)
#endif

/* Find the sums `after` from those `before`, which have the same view. Two perspectives go together only if
 * the same cells have changed in both. */
static inline void update_wide(int bits, CHANGES, size_t width) { CHOOSE(update_wide, WIDE_WIDTH, THE_CHANGES); }

static inline void update_narrow(int bits, CHANGES, size_t width) {
    CHOOSE(update_narrow, NARROW_WIDTH, THE_CHANGES);
}

/* The weighted sum of both sides' clipped, squared units, for wide rows. */
static inline int32_t weigh_squares(int bits, SQUARES, size_t width) {
    return CHOOSE(weigh_squares, WIDE_WIDTH, THE_SQUARES);
}

/* The output of a layer of `count` neurons, which is a multiple of ROW_GROUP. */
static inline int64_t weigh_layer(int bits, LAYER, size_t width) {
    return CHOOSE(weigh_layer, NARROW_WIDTH, THE_LAYER);
}

/* Each move's two rows times the units. `count` is as above. */
static inline void weigh_moves(int bits, MOVES, size_t width) { CHOOSE(weigh_moves, NARROW_WIDTH, THE_MOVES); }

#endif

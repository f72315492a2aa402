/* A board as 32 bytes, one for each square, and the bitboards that they give. */
#ifndef YOKAI_BYTES_H
#define YOKAI_BYTES_H

#include <stdint.h>
#include <string.h>

static const uint8_t no_bytes[32] = {0};

/* A bit for each byte in which `first`, under `mask`, differs from `second`. */
#if defined(__AVX2__)
#include <immintrin.h>
#define BYTES_AT(address) _mm256_loadu_si256((const __m256i *)(address))

static inline uint32_t differing_bits(const uint8_t *first, const uint8_t *mask, const uint8_t *second) {
    __m256i masked = _mm256_and_si256(BYTES_AT(first), BYTES_AT(mask));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(masked, BYTES_AT(second)));
}

#else
/* Elsewhere a board is two vectors. */
#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#define BYTES_AT(address) _mm_loadu_si128((const __m128i *)(address))
static inline uint32_t differing_half(const uint8_t *first, const uint8_t *mask, const uint8_t *second) {
    __m128i equal = _mm_cmpeq_epi8(_mm_and_si128(BYTES_AT(first), BYTES_AT(mask)), BYTES_AT(second));
    return (uint32_t)_mm_movemask_epi8(equal) ^ 0xFFFF;
}
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
static inline uint32_t differing_half(const uint8_t *first, const uint8_t *mask, const uint8_t *second) {
    static const uint8_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t equal = vceqq_u8(vandq_u8(vld1q_u8(first), vld1q_u8(mask)), vld1q_u8(second));
    uint8x16_t bits = vbicq_u8(vld1q_u8(weights), equal);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
static inline uint32_t differing_half(const uint8_t *first, const uint8_t *mask, const uint8_t *second) {
    v128_t masked = wasm_v128_and(wasm_v128_load(first), wasm_v128_load(mask));
    return wasm_i8x16_bitmask(wasm_i8x16_eq(masked, wasm_v128_load(second))) ^ 0xFFFF;
}
#else
static inline uint32_t differing_half(const uint8_t *first, const uint8_t *mask, const uint8_t *second) {
    uint32_t bits = 0;
    for (size_t index = 0; index < 16; index++)
        bits |= (uint32_t)((first[index] & mask[index]) != second[index]) << index;
    return bits;
}
#endif

static inline uint32_t differing_bits(const uint8_t *first, const uint8_t *mask, const uint8_t *second) {
    return differing_half(first, mask, second) | differing_half(first + 16, mask + 16, second + 16) << 16;
}
#endif

static inline uint32_t differing_bytes(const uint8_t *first, const uint8_t *second) {
    return differing_bits(first, first, second);
}

static inline uint32_t bytes_with(const uint8_t *bytes, const uint8_t *mask) {
    return differing_bits(bytes, mask, no_bytes);
}

/* A share has 128 bytes, and a turn's differs from nothing only in the last 32. */
static inline void exchange_shares(void *__restrict after, const void *before, const void *arrived, const void *left,
                                   const void *captured, const void *turn) {
    const uint8_t *base = before, *more = arrived, *less = left, *taken = captured, *passed = turn;
    for (size_t index = 0; index < 96; index++)
        ((uint8_t *)after)[index] = base[index] + more[index] - less[index] - taken[index];
    for (size_t index = 96; index < 128; index++)
        ((uint8_t *)after)[index] = base[index] + more[index] - less[index] - taken[index] + passed[index];
}

#endif

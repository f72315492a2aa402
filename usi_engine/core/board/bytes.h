/* A board as 32 bytes, one for each square, and the bitboards that they give. */
#ifndef YOKAI_BYTES_H
#define YOKAI_BYTES_H

#include <stdint.h>
#include <string.h>

#if defined(__AVX2__)
#include <immintrin.h>
#define BYTES_AT(address) _mm256_loadu_si256((const __m256i *)(address))

static inline uint32_t differing_bytes(const uint8_t *first, const uint8_t *second) {
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(BYTES_AT(first), BYTES_AT(second)));
}

static inline uint32_t bytes_with(const uint8_t *bytes, int mask) {
    __m256i masked = _mm256_and_si256(BYTES_AT(bytes), _mm256_set1_epi8((char)mask));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(masked, _mm256_setzero_si256()));
}

#else
/* Elsewhere a board is two vectors. `differing_half` has a bit for each of 16 bytes. */
#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
static inline uint32_t differing_half(const uint8_t *first, const uint8_t *second, int mask) {
    __m128i masked = _mm_and_si128(_mm_loadu_si128((const __m128i *)first), _mm_set1_epi8((char)mask));
    __m128i equal = _mm_cmpeq_epi8(masked, _mm_loadu_si128((const __m128i *)second));
    return (uint32_t)_mm_movemask_epi8(equal) ^ 0xFFFF;
}
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
static inline uint32_t differing_half(const uint8_t *first, const uint8_t *second, int mask) {
    static const uint8_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t equal = vceqq_u8(vandq_u8(vld1q_u8(first), vdupq_n_u8((uint8_t)mask)), vld1q_u8(second));
    uint8x16_t bits = vbicq_u8(vld1q_u8(weights), equal);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
#else
static inline uint32_t differing_half(const uint8_t *first, const uint8_t *second, int mask) {
    uint32_t bits = 0;
    for (size_t index = 0; index < 16; index++)
        bits |= (uint32_t)((first[index] & mask) != second[index]) << index;
    return bits;
}
#endif

static inline uint32_t differing_bytes(const uint8_t *first, const uint8_t *second) {
    return differing_half(first, second, 255) | differing_half(first + 16, second + 16, 255) << 16;
}

static inline uint32_t bytes_with(const uint8_t *bytes, int mask) {
    static const uint8_t zeros[16] = {0};
    return differing_half(bytes, zeros, mask) | differing_half(bytes + 16, zeros, mask) << 16;
}
#endif

static inline void add_bytes(uint8_t *__restrict bytes, const uint8_t *__restrict more) {
    for (size_t index = 0; index < 32; index++) bytes[index] += more[index];
}

static inline void subtract_bytes(uint8_t *__restrict bytes, const uint8_t *__restrict less) {
    for (size_t index = 0; index < 32; index++) bytes[index] -= less[index];
}

#endif

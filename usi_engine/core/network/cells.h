/* The states of a position's cells, as features.py defines them. All is done on bytes, in vectors,
 * and the result is stored whole. */
#ifndef YOKAI_CELLS_H
#define YOKAI_CELLS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A reserve's state tells apart so many counts of the lightest kind, and of each other. */
#define PAWN_COUNTS 7
#define HEAVY_COUNTS 5

/* Writes the 32 states as each player sees them. Attacks count only if `sees_attacks`. */
#ifdef __AVX2__
#include <immintrin.h>
#define TWICE(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)
#define BY_COUNT(one) 0, one, 2 * one, 2 * one, 2 * one, 2 * one, 2 * one, 2 * one, 2 * one, 0, 0, 0, 0, 0, 0, 0

static inline void write_cells(uint8_t *firsts, uint8_t *seconds, const uint8_t *pieces, const uint8_t *attacks,
                               const uint8_t *reserves, int sees_attacks) {
    int64_t packed;
    memcpy(&packed, reserves, sizeof packed);
    __m256i most = _mm256_set1_epi32((PAWN_COUNTS - 1) << 8 | (HEAVY_COUNTS - 1) * 0x01010000);
    __m256i worth = _mm256_set1_epi32(1 << 8 | PAWN_COUNTS << 16 | PAWN_COUNTS * HEAVY_COUNTS << 24);
    __m256i held = _mm256_maddubs_epi16(_mm256_min_epu8(_mm256_set1_epi64x(packed), most), worth);
    held = _mm256_add_epi32(held, _mm256_srli_epi32(held, 16));
    held = _mm256_shuffle_epi8(held, _mm256_setr_epi32(-1, -1, -1, -1, -1, -1, -1, 0x0400FFFF));

    __m256i board = _mm256_loadu_si256((const __m256i *)pieces);
    __m256i first = _mm256_shuffle_epi8(TWICE(0, 1, 2, 3, 4, 5, 6, 0, 0, 7, 8, 9, 10, 11, 12, 0), board);
    __m256i second = _mm256_shuffle_epi8(TWICE(0, 7, 8, 9, 10, 11, 12, 0, 0, 1, 2, 3, 4, 5, 6, 0), board);
    if (sees_attacks) {
        __m256i counts = _mm256_loadu_si256((const __m256i *)attacks), nibble = _mm256_set1_epi8(15);
        __m256i low = _mm256_and_si256(counts, nibble), high = _mm256_and_si256(_mm256_srli_epi16(counts, 4), nibble);
        __m256i own = TWICE(BY_COUNT(13)), other = TWICE(BY_COUNT(39));
        first = _mm256_add_epi8(first, _mm256_add_epi8(_mm256_shuffle_epi8(own, low), _mm256_shuffle_epi8(other, high)));
        second = _mm256_add_epi8(second, _mm256_add_epi8(_mm256_shuffle_epi8(own, high), _mm256_shuffle_epi8(other, low)));
    }
    _mm256_storeu_si256((__m256i *)firsts, _mm256_or_si256(first, held));
    _mm256_storeu_si256((__m256i *)seconds, _mm256_or_si256(second, held));
}

#else
static inline uint8_t at_most(uint8_t count, uint8_t most) { return count < most ? count : most; }

static inline uint8_t reserve_state(const uint8_t *counts) {
    int heavy = at_most(counts[2], HEAVY_COUNTS - 1) + HEAVY_COUNTS * at_most(counts[3], HEAVY_COUNTS - 1);
    return (uint8_t)(at_most(counts[1], PAWN_COUNTS - 1) + PAWN_COUNTS * heavy);
}

static inline void write_cells(uint8_t *__restrict firsts, uint8_t *__restrict seconds, const uint8_t *pieces,
                               const uint8_t *attacks, const uint8_t *reserves, int sees_attacks) {
    static const uint8_t first_cell[32] = {[30] = 255}, second_cell[32] = {[31] = 255};
    uint8_t first_reserve = reserve_state(reserves), second_reserve = reserve_state(reserves + 4);
    uint8_t most = sees_attacks ? 2 : 0;
    for (size_t cell = 0; cell < 32; cell++) {
        uint8_t piece = pieces[cell];
        uint8_t low = at_most(attacks[cell] & 15, most), high = at_most(attacks[cell] >> 4, most);
        uint8_t by_first = (uint8_t)(-(low > 0) & 13) + (uint8_t)(-(low > 1) & 13);
        uint8_t by_second = (uint8_t)(-(high > 0) & 13) + (uint8_t)(-(high > 1) & 13);
        uint8_t held = (first_cell[cell] & first_reserve) | (second_cell[cell] & second_reserve);
        uint8_t both = (piece & 7) + by_first + by_second + held;
        uint8_t of_second = -(piece > 7) & 6, of_first = (uint8_t)(-(piece > 0) & 6) - of_second;
        firsts[cell] = both + by_second + by_second + of_second;
        seconds[cell] = both + by_first + by_first + of_first;
    }
}
#endif

#endif

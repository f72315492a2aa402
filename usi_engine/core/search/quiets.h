/* Lists of quiet moves, written, sifted and ranked eight at a time where there are vectors for it.
 * From the low end, a listed move has the move (12 bits), a flag, its surprise (7) and its action. */
#ifndef YOKAI_QUIETS_H
#define YOKAI_QUIETS_H

#include "../intrinsics.h"

#define CHECKS (1 << 12)
#define SURPRISE_SHIFT 13
#define MAX_SURPRISE 127
#define TOP_SHIFT 20
/* A surprise counts eighths of a logit, each of which is 1 << this in the policy's units. */
#define SURPRISE_UNIT_BITS 8

/* `append_moves` lists `base`, a move and action with no target, for each of `targets`, and returns
 * the list's new end. The targets lie within `span` squares.
 *
 * `keep_likely` gives each of `count` moves its surprise, copies to `likely` those in which that is
 * within `limit`, and returns their count. `logits` goes on with copies of its first, to a multiple
 * of four.
 *
 * Both may write up to eight words past a list's end. */
#ifdef __AVX2__
#include <immintrin.h>

#define LANE(mask, lane, later) (((later) << 4 * ((mask) >> lane & 1)) + lane * ((mask) >> lane & 1))
#define LANES_1(mask) \
    LANE(mask, 0, LANE(mask, 1, LANE(mask, 2, LANE(mask, 3, LANE(mask, 4, LANE(mask, 5, LANE(mask, 6, LANE(mask, 7, 0))))))))
#define LANES_4(mask) LANES_1(mask), LANES_1(mask + 1), LANES_1(mask + 2), LANES_1(mask + 3)
#define LANES_16(mask) LANES_4(mask), LANES_4(mask + 4), LANES_4(mask + 8), LANES_4(mask + 12)
#define LANES_64(mask) LANES_16(mask), LANES_16(mask + 16), LANES_16(mask + 32), LANES_16(mask + 48)
#define EACH _mm256_set1_epi32
#define EIGHT_AT(address) _mm256_loadu_si256((const __m256i *)(address))

/* The numbers of a byte's set bits, in the low three bits of the first lanes. */
static inline __m256i set_bits(uint32_t byte) {
    static const int32_t packed[256] = {LANES_64(0), LANES_64(64), LANES_64(128), LANES_64(192)};
    return _mm256_srlv_epi32(EACH(packed[byte]), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
}

static ALWAYS_INLINE int *append_moves(int *list, uint32_t base, uint32_t targets, uint32_t checks, int span) {
    int first = span < 32 ? lowest_square(targets | 1u << 31) : 0;
    targets >>= first;
    for (int start = 0; start < span; start += 8) {
        uint32_t byte = targets >> start & 255;
        __m256i squares = _mm256_add_epi32(_mm256_and_si256(set_bits(byte), EACH(7)), EACH(first + start));
        __m256i flags = _mm256_slli_epi32(_mm256_srlv_epi32(EACH(checks), squares), 31);
        __m256i moves = _mm256_or_si256(_mm256_or_si256(squares, EACH(base)), _mm256_slli_epi32(squares, TOP_SHIFT));
        _mm256_storeu_si256((__m256i *)list, _mm256_or_si256(moves, _mm256_srli_epi32(flags, 31 - 12)));
        list += _mm_popcnt_u32(byte);
    }
    return list;
}

static inline size_t keep_likely(int *moves, int32_t *logits, size_t count, int limit, uint32_t *likely) {
    __m128i top = _mm_loadu_si128((const __m128i *)logits);
    for (size_t start = 4; start < count; start += 4)
        top = _mm_max_epi32(top, _mm_loadu_si128((const __m128i *)(logits + start)));
    top = _mm_max_epi32(top, _mm_shuffle_epi32(top, 0x4E));
    __m256i best = _mm256_broadcastd_epi32(_mm_max_epi32(top, _mm_shuffle_epi32(top, 0xB1)));
    size_t kept = 0;
    for (size_t start = 0; start < count; start += 8) {
        __m256i behind = _mm256_srli_epi32(_mm256_sub_epi32(best, EIGHT_AT(logits + start)), SURPRISE_UNIT_BITS);
        __m256i surprises = _mm256_min_epu32(behind, EACH(MAX_SURPRISE));
        __m256i rated = _mm256_or_si256(EIGHT_AT(moves + start), _mm256_slli_epi32(surprises, SURPRISE_SHIFT));
        uint32_t byte = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(EACH(limit + 1), surprises)));
        byte &= (1u << (count - start < 8 ? count - start : 8)) - 1;
        _mm256_storeu_si256((__m256i *)(moves + start), rated);
        _mm256_storeu_si256((__m256i *)(likely + kept), _mm256_permutevar8x32_epi32(rated, set_bits(byte)));
        kept += _mm_popcnt_u32(byte);
    }
    return kept;
}

#else
static inline int *append_moves(int *list, uint32_t base, uint32_t targets, uint32_t checks, int span) {
    (void)span;
    for (; targets; targets &= targets - 1) {
        int target = lowest_square(targets);
        *list++ = base | target | target << TOP_SHIFT | (checks >> target & 1) * CHECKS;
    }
    return list;
}

static inline size_t keep_likely(int *moves, int32_t *logits, size_t count, int limit, uint32_t *likely) {
    int32_t best = logits[0];
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) best = logits[index] > best ? logits[index] : best;
    for (size_t index = 0; index < count; index++) {
        int32_t behind = (best - logits[index]) >> SURPRISE_UNIT_BITS;
        int surprise = behind < MAX_SURPRISE ? behind : MAX_SURPRISE;
        likely[kept] = moves[index] |= surprise << SURPRISE_SHIFT;
        kept += surprise <= limit;
    }
    return kept;
}
#endif

/* Keys are taken from the largest down, with no sort: most lists are dropped after a few.
 * They are followed by so many zeros, so that they can be read in whole vectors. */
#define KEY_PADDING 16

/* The largest of `count` distinct keys that is below `last`, or 0. A `last` of 0 is above all.
 * Unsigned differences wrap, which puts every key from `last` up further off than 0 is. */
#ifdef __AVX2__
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

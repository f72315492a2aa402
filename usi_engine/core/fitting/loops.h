/* The trainer's inner loops, on rows of floats. A width is a multiple of 64, and the loops are
 * shaped so that the compiler keeps such a block in vectors. */
#ifndef YOKAI_FITTING_LOOPS_H
#define YOKAI_FITTING_LOOPS_H

#include <math.h>
#include <stddef.h>

#define FOR_EACH_BLOCK(width) for (size_t start = 0; start < (width); start += 64)
#define FOR_EACH_UNIT for (size_t unit = 0; unit < 64; unit++)
/* Otherwise GCC merges the loop round it into this one, and gives up the vectors. */
#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 64")
#else
#define UNROLLED
#endif

/* total = the sum of the rows, each times its factor */
static inline void mix_rows(float *__restrict total, float *const *rows, const float *factors,
                            size_t count, size_t width) {
    FOR_EACH_BLOCK(width) {
        float block[64] = {0};
        for (size_t row = 0; row < count; row++) {
            UNROLLED FOR_EACH_UNIT block[unit] += factors[row] * rows[row][start + unit];
        }
        UNROLLED FOR_EACH_UNIT total[start + unit] = block[unit];
    }
}

/* To each row, `offset` floats on, add `values` times its factor. */
static inline void spread_row(const float *__restrict values, float *const *rows, size_t offset,
                              const float *factors, size_t count, size_t width) {
    FOR_EACH_BLOCK(width) for (size_t row = 0; row < count; row++) {
        float *__restrict target = rows[row] + offset + start, factor = factors[row];
        FOR_EACH_UNIT target[unit] += factor * values[start + unit];
    }
}

static inline float dot_product(const float *first, const float *second, size_t width) {
#ifdef __GNUC__
    /* The compiler may not reorder a sum of floats by itself. */
    typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));
    const Lanes *these = (const Lanes *)first, *those = (const Lanes *)second;
    Lanes even = {0}, odd = {0};
    for (size_t part = 0; part < width / 8; part += 4) {
        even += these[part] * those[part] + these[part + 1] * those[part + 1];
        odd += these[part + 2] * those[part + 2] + these[part + 3] * those[part + 3];
    }
    even += odd;
    return ((even[0] + even[4]) + (even[1] + even[5])) + ((even[2] + even[6]) + (even[3] + even[7]));
#else
    float total = 0;
    for (size_t unit = 0; unit < width; unit++) total += first[unit] * second[unit];
    return total;
#endif
}

static inline int clip_whole(int value, int low, int high) {
    value = value < low ? low : value;
    return value > high ? high : value;
}

/* The whole numbers that a file would hold for these weights. */
static inline void round_row(float *row, float unit_weight, int limit, size_t width) {
    FOR_EACH_BLOCK(width) FOR_EACH_UNIT {
        float scaled = row[start + unit] * unit_weight;
        row[start + unit] = (float)clip_whole((int)(scaled + copysignf(0.5f, scaled)), -limit, limit);
    }
}

/* A weight at its limit is pushed no further. */
static inline void hold_at_limit(float *__restrict gradients, const float *row, float limit, size_t width) {
    FOR_EACH_BLOCK(width) FOR_EACH_UNIT {
        float weight = row[start + unit], gradient = gradients[start + unit];
        gradients[start + unit] = (fabsf(weight) == limit) & (weight * gradient < 0) ? 0 : gradient;
    }
}

/* Clip and square, as the engine does. Each sum is replaced by its unit's slope. */
static inline void activate_sums(float *__restrict units, float *__restrict sums, int one, size_t width) {
    FOR_EACH_BLOCK(width) FOR_EACH_UNIT {
        int sum = (int)sums[start + unit], level = clip_whole(sum, 0, one);
        units[start + unit] = (float)(level * level >> 8);
        sums[start + unit] = (float)(level & -(sum < one)) / 128;
    }
}

static inline void multiply_row(float *__restrict row, const float *factors, size_t width) {
    FOR_EACH_BLOCK(width) FOR_EACH_UNIT row[start + unit] *= factors[start + unit];
}

/* The `row` is `keep` of itself, less `rate` times its velocity, which follows the gradients. */
static inline void descend_row(float *__restrict row, float *__restrict velocity, const float *gradients,
                               float inertia, float keep, float rate, size_t width) {
    FOR_EACH_BLOCK(width) FOR_EACH_UNIT {
        size_t index = start + unit;
        velocity[index] = gradients[index] + inertia * (velocity[index] - gradients[index]);
        row[index] = keep * row[index] - rate * velocity[index];
    }
}

#endif

/* What the loops of vectors.h work on. Most modules need only this, which compiles in far less time. */
#ifndef YOKAI_SHAPES_H
#define YOKAI_SHAPES_H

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
#define USUAL_NEURONS 8
/* Rows are multiplied so many at a time, which share the work of adding up a vector's lanes. */
#define ROW_GROUP 4
#define MAX_NEURONS 16
/* A product of 1 in the second layer and the policy. */
#define DENSE_ONE 8192

/* One side's half of the hidden layer: the sum of row `first[cell] + cells[cell]` over all cells. */
typedef struct {
    uint32_t offsets[32]; /* of those rows, in bytes */
    uint8_t cells[32];
    const int32_t *first;
    int16_t *sums;
    uint8_t *units; /* narrow rows' sums, clipped and squared: a byte each, in the rows' own order */
    uint8_t padding[32 - 3 * sizeof(void *)];
} Perspective;

/* One output bucket's second layer. Each neuron has a row for the mover's units, then one for the others. */
typedef struct {
    int32_t biases[MAX_NEURONS];
    int32_t weights[MAX_NEURONS]; /* the first is 0, and `linear_weight` in its place */
    int64_t linear_weight;
    const int8_t *rows;
} Layer;

/* A move's row is its entry in a view's `move_rows`, plus `kind_rows` times the kind at its origin. */
typedef struct {
    const int8_t *rows[2];
    const int16_t *move_rows[2];
    const uint8_t *pieces;
    size_t kind_rows;
} Policy;

static ALWAYS_INLINE size_t policy_row(const int16_t *move_rows, const uint8_t *pieces, size_t kind_rows, size_t move) {
    return move_rows[move & 4095] + (pieces[move >> 5 & 63] & 7) * kind_rows;
}

/* The widest vectors that the CPU has, up to `most` bits; 0 stands for the portable code. */
static inline int widest_vectors(int most) {
#if defined(__x86_64__) || defined(_M_X64)
#ifndef _MSC_VER
    /* VBMI2 is not used. It rules out the early AVX-512 processors, which such vectors slow down. */
    if (most >= 512 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni") &&
        __builtin_cpu_supports("avx512vbmi2"))
        return 512;
#endif
    return most >= 256 && has_x86_64_v3() ? 256 : 0;
#elif defined(__aarch64__) || defined(_M_ARM64) || defined(__wasm_simd128__)
    return most >= 128 ? 128 : 0;
#else
    return 0 * most;
#endif
}

#endif

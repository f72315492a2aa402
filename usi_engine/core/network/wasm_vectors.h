/* The operations of vector_loops.h on WebAssembly's vectors, for vectors.h to include. */
#include <wasm_simd128.h>

#define Words v128_t
#define Totals v128_t
#define LOAD wasm_v128_load
#define STORE wasm_v128_store
#define REPEAT wasm_i16x8_splat
#define ADD wasm_i16x8_add
#define SUBTRACT wasm_i16x8_sub
#define MULTIPLY wasm_i16x8_mul
#define CLIP(words, one) wasm_i16x8_min(wasm_i16x8_max(words, REPEAT(0)), REPEAT(one))
#define HIGH_BYTES(words) wasm_i16x8_shr(words, 8)
#define HIGH_BYTES_AT(address) HIGH_BYTES(LOAD(address))
#define TO_HIGH_BYTES(words) wasm_i16x8_shl(words, 8)
#define NO_TOTALS REPEAT(0)
#define ADD_PRODUCTS(totals, first, second) ADD_TO_TOTALS(totals, wasm_i32x4_dot_i16x8(first, second))
#define WIDENED wasm_i32x4_extadd_pairwise_i16x8
#define ADD_TO(sum, words) (sum = ADD(sum, words))
#define TAKE_FROM(sum, words) (sum = SUBTRACT(sum, words))
#define ADD_TO_TOTALS(sum, totals) (sum = wasm_i32x4_add(sum, totals))

/* The sums of neighbouring lanes: two from each vector. */
static inline Totals add_pairs(Totals first, Totals second) {
    return wasm_i32x4_add(wasm_i32x4_shuffle(first, second, 0, 2, 4, 6), wasm_i32x4_shuffle(first, second, 1, 3, 5, 7));
}

static inline int32_t SUM_OF(Totals totals) {
    totals = add_pairs(totals, totals);
    return wasm_i32x4_extract_lane(add_pairs(totals, totals), 0);
}

static inline void store_sums_128(int32_t *sums, Totals first, Totals second, Totals third, Totals fourth) {
    STORE(sums, add_pairs(add_pairs(first, second), add_pairs(third, fourth)));
}

static inline Words BYTE_PRODUCTS(const uint8_t *units, const int8_t *weights) {
#ifdef __wasm_relaxed_simd__
    /* Units have seven bits, for which every CPU gives the same result. */
    return wasm_i16x8_relaxed_dot_i8x16_i7x16(LOAD(weights), LOAD(units));
#else
    return ADD(MULTIPLY(wasm_u16x8_load8x8(units), wasm_i16x8_load8x8(weights)),
               MULTIPLY(wasm_u16x8_load8x8(units + 8), wasm_i16x8_load8x8(weights + 8)));
#endif
}

#define NARROW_PASS (HALF_STEP / 2)
#define BITS 128
#define TARGET
#include "vector_loops.h"
#define CHOOSE(name, usual, ...) \
    (bits ? AT_WIDTH(name, 128, usual, __VA_ARGS__) : name##_portable(__VA_ARGS__, width))

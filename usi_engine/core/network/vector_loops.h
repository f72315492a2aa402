/* The network's inner loops on vectors of BITS bits. vectors.h says what each does, names the
 * operations for each architecture, and includes this once for each width of vector. */
#define LANES (BITS / 16)
#define NAMED(name) JOIN(name, _, BITS)
#define FOR_EACH_PART(words) for (size_t part = 0; part < (words) / LANES; part++)

TARGET static inline void NAMED(update_wide)(int16_t *sums, const int16_t *base, Change change, size_t width) {
    for (size_t start = 0; start < width; start += WIDTH_STEP) {
        Words block[WIDTH_STEP / LANES];
        FOR_EACH_PART(WIDTH_STEP) block[part] = LOAD(base + start + LANES * part);
        FOR_EACH_CHANGE(change) {
            const int16_t *added = CHANGED_ROW(change, after, width, start);
            const int16_t *removed = CHANGED_ROW(change, before, width, start);
            FOR_EACH_PART(WIDTH_STEP)
                block[part] = SUBTRACT(ADD(block[part], LOAD(added + LANES * part)), LOAD(removed + LANES * part));
        }
        FOR_EACH_PART(WIDTH_STEP) STORE(sums + start + LANES * part, block[part]);
    }
}

TARGET static inline void NAMED(update_narrow)(int16_t *sums, const int16_t *base, Change change, size_t width) {
    for (size_t start = 0; start < width; start += WIDTH_STEP) {
        Words whole[HALF_STEP / LANES], high[HALF_STEP / LANES];
        FOR_EACH_PART(HALF_STEP) whole[part] = high[part] = REPEAT(0);
        FOR_EACH_CHANGE(change) {
            const int16_t *added = CHANGED_ROW(change, after, width / 2, start / 2);
            const int16_t *removed = CHANGED_ROW(change, before, width / 2, start / 2);
            FOR_EACH_PART(HALF_STEP) {
                Words more = LOAD(added + LANES * part), less = LOAD(removed + LANES * part);
                whole[part] = ADD(whole[part], SUBTRACT(more, less));
                high[part] = ADD(high[part], SUBTRACT(HIGH_BYTES(more), HIGH_BYTES(less)));
            }
        }
        FOR_EACH_PART(HALF_STEP) {
            size_t word = start + LANES * part;
            STORE(sums + word, ADD(LOAD(base + word), SUBTRACT(whole[part], TO_HIGH_BYTES(high[part]))));
            STORE(sums + word + HALF_STEP, ADD(LOAD(base + word + HALF_STEP), high[part]));
        }
    }
}

TARGET static inline Totals NAMED(add_squares)(Totals totals, const int16_t *sums, const int16_t *weights) {
    Words value = CLIP(LOAD(sums), WIDE_ONE);
    Words weighted = MULTIPLY(value, LOAD(weights));
    return ADD_PRODUCTS(totals, weighted, value);
}

TARGET static inline int32_t NAMED(weigh_squares)(const int16_t *own, const int16_t *other,
                                                  const int16_t *weights, size_t width) {
    Totals totals = NO_TOTALS;
    for (size_t start = 0; start < width; start += WIDTH_STEP)
        FOR_EACH_PART(WIDTH_STEP) {
            size_t unit = start + LANES * part;
            totals = NAMED(add_squares)(totals, own + unit, weights + unit);
            totals = NAMED(add_squares)(totals, other + unit, weights + width + unit);
        }
    return SUM_OF(totals);
}

TARGET static inline void NAMED(activate_units)(uint8_t *units, const int16_t *sums, size_t width) {
    for (size_t start = 0; start < width; start += WIDTH_STEP)
        FOR_EACH_PART(HALF_STEP) {
            Words low = CLIP(LOAD(sums + start + LANES * part), NARROW_ONE);
            Words high = CLIP(LOAD(sums + start + HALF_STEP + LANES * part), NARROW_ONE);
            high = TO_HIGH_BYTES(HIGH_BYTES(MULTIPLY(high, high)));
            STORE(units + start + 2 * LANES * part, ADD(HIGH_BYTES(MULTIPLY(low, low)), high));
        }
}

TARGET static inline void NAMED(multiply_rows)(int32_t *results, const uint8_t *units, const int8_t *rows,
                                               const int32_t *pairs, size_t count, size_t width) {
    for (size_t index = 0; index < count; index++) {
        const int8_t *own = rows + (size_t)pairs[2 * index] * width;
        const int8_t *other = rows + (size_t)pairs[2 * index + 1] * width;
        Totals totals = NO_TOTALS;
        for (size_t start = 0; start < width; start += WIDTH_STEP)
            FOR_EACH_PART(HALF_STEP) {
                size_t unit = start + 2 * LANES * part;
                totals = ADD_WORDS(totals, ADD(BYTE_PRODUCTS(units + unit, own + unit),
                                               BYTE_PRODUCTS(units + width + unit, other + unit)));
            }
        results[index] = SUM_OF(totals);
    }
}

#undef BITS
#undef TARGET

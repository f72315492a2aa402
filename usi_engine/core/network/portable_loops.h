/* The network's inner loops in plain C; vectors.h says what each does.
 * Counters are size_t: under Python's -fwrapv, GCC does not vectorise a loop that counts with int. */

static NEVER_INLINE void update_wide_portable(CHANGES, size_t width) {
    FOR_EACH_VIEW for (size_t start = 0; start < width; start += HALF_STEP) {
        uint32_t arriving = CHANGED_AND_FULL(change->after), leaving = CHANGED_AND_FULL(change->before);
        int16_t block[HALF_STEP];
        for (size_t unit = 0; unit < HALF_STEP; unit++) block[unit] = change->base[start + unit];
        FOR_EACH_PAIR {
            const int16_t *added = WIDE_ROW(change->after, filled, start);
            const int16_t *removed = WIDE_ROW(change->before, emptied, start);
            for (size_t unit = 0; unit < HALF_STEP; unit++) block[unit] += added[unit] - removed[unit];
        }
        for (size_t unit = 0; unit < HALF_STEP; unit++) change->sums[start + unit] = block[unit];
    }
}

static inline int16_t clip_unit(int16_t sum, int16_t one) {
    int16_t value = sum < 0 ? 0 : sum;
    return value > one ? one : value;
}

static void square_sums_portable(uint8_t *units, const int16_t *sums, size_t width) {
    for (size_t start = 0; start < width; start += WIDTH_STEP) {
        uint16_t words[HALF_STEP];
        for (size_t word = 0; word < HALF_STEP; word++) {
            int16_t low = clip_unit(sums[start + word], NARROW_ONE);
            int16_t high = clip_unit(sums[start + HALF_STEP + word], NARROW_ONE);
            words[word] = (uint16_t)((uint16_t)(low * low) >> 8 | (high * high & 0xFF00));
        }
        memcpy(units + start, words, sizeof words);
    }
}

/* Whole words are summed, and the high bytes beside them; the difference is the low bytes' sum. */
static NEVER_INLINE void update_narrow_portable(CHANGES, size_t width) {
    FOR_EACH_VIEW for (size_t start = 0; start < width; start += WIDTH_STEP) {
        int16_t whole[HALF_STEP] = {0}, high[HALF_STEP] = {0};
        FOR_EACH_CELL(change) {
            const int16_t *added = NARROW_ROW(change->after, start);
            const int16_t *removed = NARROW_ROW(change->before, start);
            for (size_t word = 0; word < HALF_STEP; word++) {
                whole[word] += added[word] - removed[word];
                high[word] += (added[word] >> 8) - (removed[word] >> 8);
            }
        }
        for (size_t word = 0; word < HALF_STEP; word++) {
            whole[word] += change->base[start + word] - high[word] * 256;
            high[word] += change->base[start + HALF_STEP + word];
        }
        for (size_t word = 0; word < HALF_STEP; word++) {
            change->sums[start + word] = whole[word];
            change->sums[start + HALF_STEP + word] = high[word];
        }
    }
    FOR_EACH_VIEW square_sums_portable(change->units, change->sums, width);
}

/* The total is unsigned so that it wraps as the vector code does, whatever the weights. */
static NEVER_INLINE int32_t weigh_squares_portable(SQUARES, size_t width) {
    uint32_t total = 0;
    for (int half = 0; half < 2; half++, own = other, weights += width)
        for (size_t unit = 0; unit < width; unit++) {
            int16_t value = clip_unit(own[unit], WIDE_ONE);
            total += (uint32_t)((int16_t)(value * weights[unit]) * value);
        }
    return (int32_t)total;
}

static NEVER_INLINE void multiply_rows_portable(PRODUCTS, size_t width) {
    for (size_t index = 0; index < count; index++) {
        int32_t total = 0;
        for (size_t half = 0; half < 2; half++) {
            const int8_t *row = rows + (size_t)pairs[2 * index + half] * width;
            for (size_t unit = 0; unit < width; unit++) total += units[half * width + unit] * row[unit];
        }
        results[index] = total;
    }
}

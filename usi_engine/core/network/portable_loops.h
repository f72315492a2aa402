/* The network's inner loops in plain C; vectors.h says what each does.
 * Counters are size_t: under Python's -fwrapv, GCC does not vectorise a loop that counts with int. */

static NEVER_INLINE void update_wide_portable(CHANGES, size_t width) {
    for (size_t view = 0; view < count; view++) locate_rows_portable(after + view, 2 * width);
    FOR_EACH_VIEW for (size_t start = 0; start < width; start += HALF_STEP) {
        uint32_t arriving = CHANGED_AND_FULL(after), leaving = CHANGED_AND_FULL(before);
        int16_t block[HALF_STEP];
        for (size_t unit = 0; unit < HALF_STEP; unit++) block[unit] = before->sums[start + unit];
        FOR_EACH_PAIR {
            const int16_t *added = WIDE_ROW(after, filled, start);
            const int16_t *removed = WIDE_ROW(before, emptied, start);
            for (size_t unit = 0; unit < HALF_STEP; unit++) block[unit] += added[unit] - removed[unit];
        }
        for (size_t unit = 0; unit < HALF_STEP; unit++) after->sums[start + unit] = block[unit];
    }
}

static inline int16_t clip_unit(int16_t sum, int16_t one) {
    int16_t value = sum < 0 ? 0 : sum;
    return value > one ? one : value;
}

static NEVER_INLINE void update_narrow_portable(CHANGES, size_t width) {
    for (size_t view = 0; view < count; view++) locate_rows_portable(after + view, width);
    FOR_EACH_VIEW for (size_t start = 0; start < width; start += WIDTH_STEP) {
        int16_t sums[WIDTH_STEP], *high = sums + HALF_STEP;
        uint16_t units[HALF_STEP];
        memcpy(sums, before->sums + start, sizeof sums);
        FOR_EACH_CELL {
            const int16_t *added = NARROW_ROW(after, start), *removed = NARROW_ROW(before, start);
            for (size_t word = 0; word < HALF_STEP; word++) {
                sums[word] += added[word] - removed[word];
                high[word] += (added[word] >> 8) - (removed[word] >> 8);
            }
        }
        for (size_t word = 0; word < HALF_STEP; word++) {
            int16_t first = clip_unit((int16_t)(sums[word] - high[word] * 256), NARROW_ONE);
            int16_t second = clip_unit(high[word], NARROW_ONE);
            units[word] = (uint16_t)((uint16_t)(first * first) >> 8 | (second * second & 0xFF00));
        }
        memcpy(after->sums + start, sums, sizeof sums);
        memcpy(after->units + start, units, sizeof units);
    }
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

static inline int32_t weigh_units(const uint8_t *units, const int8_t *row, size_t width) {
    int32_t total = 0;
    for (size_t unit = 0; unit < width; unit++) total += units[unit] * row[unit];
    return total;
}

static NEVER_INLINE int64_t weigh_layer_portable(LAYER, size_t width) {
    int32_t products[MAX_NEURONS];
    int64_t total = 0;
    for (size_t neuron = 0; neuron < count; neuron++) {
        const int8_t *row = layer->rows + 2 * neuron * width;
        products[neuron] = weigh_units(own, row, width) + weigh_units(other, row + width, width);
    }
    for (size_t first = 0; first < count; first += ROW_GROUP) total += weigh_neurons(products + first, layer, first);
    return total;
}

static NEVER_INLINE void weigh_moves_portable(MOVES, size_t width) {
    for (size_t index = 0; index < count; index++)
        logits[index] = weigh_units(own, POLICY_ROW(0, moves[index]), width) +
                        weigh_units(other, POLICY_ROW(1, moves[index]), width);
}

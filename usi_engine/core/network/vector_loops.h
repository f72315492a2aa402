/* The network's inner loops on vectors of BITS bits. vectors.h says what each does, names the
 * operations for each architecture, and includes this once for each width of vector. */
#define LANES (BITS / 16)
#define NAMED(name) JOIN(name, _, BITS)
#define FOR_EACH_PART(words) for (size_t part = 0; part < (words) / LANES; part++)
#define LOOP TARGET static ALWAYS_INLINE
/* Each loop is compiled twice: unrolled for the usual width, and for any other. They stay functions
 * of their own, as each needs all the vector registers. */
#define FUNCTION TARGET static NEVER_INLINE

LOOP void NAMED(exchange_wide)(const void *rows, const Perspective *before, Perspective *after, size_t step, size_t width) {
    uint32_t arriving = CHANGED_AND_FULL(after), leaving = CHANGED_AND_FULL(before);
    NAMED(locate_rows)(after, 2 * width);
    for (size_t start = 0; start < width; start += step) {
        Words block[WIDE_WIDTH / LANES];
        FOR_EACH_PART(step) block[part] = LOAD(before->sums + start + LANES * part);
        FOR_EACH_PAIR {
            const int16_t *added = WIDE_ROW(after, filled, start), *removed = WIDE_ROW(before, emptied, start);
            FOR_EACH_PART(step) ADD_TO(block[part], LOAD(added + LANES * part));
            FOR_EACH_PART(step) TAKE_FROM(block[part], LOAD(removed + LANES * part));
        }
        int16_t *sums = after->sums + start;
        FOR_EACH_PART(step) STORE(sums + LANES * part, block[part]);
    }
}

FUNCTION void NAMED(update_wide_usual)(CHANGES) {
    FOR_EACH_VIEW NAMED(exchange_wide)(rows, before, after, WIDE_WIDTH, WIDE_WIDTH);
}
FUNCTION void NAMED(update_wide)(CHANGES, size_t width) {
    FOR_EACH_VIEW NAMED(exchange_wide)(rows, before, after, WIDTH_STEP, width);
}

/* Stores one vector of words' sums and one of their high bytes', and the units that they make. */
LOOP void NAMED(finish_narrow)(int16_t *sums, uint8_t *units, Words whole, Words high) {
    STORE(sums, whole);
    STORE(sums + HALF_STEP, high);
    Words low = CLIP(SUBTRACT(whole, TO_HIGH_BYTES(high)), NARROW_ONE);
    high = CLIP(high, NARROW_ONE);
    STORE(units, ADD(HIGH_BYTES(MULTIPLY(low, low)), TO_HIGH_BYTES(HIGH_BYTES(MULTIPLY(high, high)))));
}

/* The words of a row that are summed in one pass over the cells. Their sums must fit the registers. */
#ifndef NARROW_PASS
#define NARROW_PASS HALF_STEP
#endif

LOOP void NAMED(exchange_narrow)(CHANGES, size_t width) {
    for (size_t view = 0; view < count; view++) NAMED(locate_rows)(after + view, width);
    for (size_t done = 0; done < width / 2; done += NARROW_PASS) {
        size_t skip = done % HALF_STEP, start = 2 * (done - skip);
        Words whole[2][NARROW_PASS / LANES], high[2][NARROW_PASS / LANES];
        for (size_t view = 0; view < count; view++) FOR_EACH_PART(NARROW_PASS) {
            const int16_t *sums = before[view].sums + start + skip + LANES * part;
            whole[view][part] = LOAD(sums);
            high[view][part] = LOAD(sums + HALF_STEP);
        }
        FOR_EACH_CELL for (size_t view = 0; view < count; view++) {
            const int16_t *added = NARROW_ROW(after + view, start) + skip;
            const int16_t *removed = NARROW_ROW(before + view, start) + skip;
            FOR_EACH_PART(NARROW_PASS) {
                ADD_TO(whole[view][part], LOAD(added + LANES * part));
                TAKE_FROM(whole[view][part], LOAD(removed + LANES * part));
                ADD_TO(high[view][part], HIGH_BYTES_AT(added + LANES * part));
                TAKE_FROM(high[view][part], HIGH_BYTES_AT(removed + LANES * part));
            }
        }
        for (size_t view = 0; view < count; view++) {
            int16_t *sums = after[view].sums + start + skip;
            uint8_t *units = after[view].units + start + 2 * skip;
            FOR_EACH_PART(NARROW_PASS)
                NAMED(finish_narrow)(sums + LANES * part, units + 2 * LANES * part, whole[view][part], high[view][part]);
        }
    }
}

FUNCTION void NAMED(update_narrow_usual)(CHANGES) {
    /* Only AVX-512 has the registers for both views at once. */
    if (BITS == 512 && count == 2) NAMED(exchange_narrow)(rows, before, after, 2, NARROW_WIDTH);
    else FOR_EACH_VIEW NAMED(exchange_narrow)(rows, before, after, 1, NARROW_WIDTH);
}
FUNCTION void NAMED(update_narrow)(CHANGES, size_t width) {
    FOR_EACH_VIEW NAMED(exchange_narrow)(rows, before, after, 1, width);
}

LOOP Totals NAMED(add_squares)(Totals totals, const int16_t *sums, const int16_t *weights) {
    Words value = CLIP(LOAD(sums), WIDE_ONE);
    Words weighted = MULTIPLY(value, LOAD(weights));
    ADD_PRODUCTS(totals, weighted, value);
    return totals;
}

LOOP int32_t NAMED(sum_squares)(SQUARES, size_t width) {
    Totals totals = NO_TOTALS;
    for (size_t start = 0; start < width; start += WIDTH_STEP)
        FOR_EACH_PART(WIDTH_STEP) {
            size_t unit = start + LANES * part;
            totals = NAMED(add_squares)(totals, own + unit, weights + unit);
            totals = NAMED(add_squares)(totals, other + unit, weights + width + unit);
        }
    return SUM_OF(totals);
}

FUNCTION int32_t NAMED(weigh_squares_usual)(SQUARES) { return NAMED(sum_squares)(THE_SQUARES, WIDE_WIDTH); }
FUNCTION int32_t NAMED(weigh_squares)(SQUARES, size_t width) { return NAMED(sum_squares)(THE_SQUARES, width); }

LOOP Totals NAMED(multiply_pair)(const uint8_t *own, const uint8_t *other, const int8_t *own_row,
                                 const int8_t *other_row, size_t width) {
    Totals totals = NO_TOTALS;
    for (size_t start = 0; start < width; start += WIDTH_STEP)
        FOR_EACH_PART(HALF_STEP) {
            size_t unit = start + 2 * LANES * part;
#if BITS == 512
            totals = _mm512_dpbusd_epi32(totals, LOAD(own + unit), LOAD(own_row + unit));
            totals = _mm512_dpbusd_epi32(totals, LOAD(other + unit), LOAD(other_row + unit));
#else
            Totals more = WIDENED(ADD(BYTE_PRODUCTS(own + unit, own_row + unit), BYTE_PRODUCTS(other + unit, other_row + unit)));
            if (unit) ADD_TO_TOTALS(totals, more);
            else totals = more;
#endif
        }
    return totals;
}

#define NEURON(number) \
    NAMED(multiply_pair)(own, other, rows + 2 * number * width, rows + (2 * number + 1) * width, width)
LOOP int64_t NAMED(sum_neurons)(LAYER, size_t width) {
    int64_t total = 0;
    for (size_t first = 0; first < count; first += ROW_GROUP) {
        const int8_t *rows = layer->rows + 2 * first * width;
        int32_t products[ROW_GROUP];
        NAMED(store_sums)(products, NEURON(0), NEURON(1), NEURON(2), NEURON(3));
        total += weigh_neurons(products, layer, first);
    }
    return total;
}

FUNCTION int64_t NAMED(weigh_layer_usual)(LAYER) {
    if (count == USUAL_NEURONS) return NAMED(sum_neurons)(own, other, layer, USUAL_NEURONS, NARROW_WIDTH);
    return NAMED(sum_neurons)(THE_LAYER, NARROW_WIDTH);
}
FUNCTION int64_t NAMED(weigh_layer)(LAYER, size_t width) { return NAMED(sum_neurons)(THE_LAYER, width); }

#define MOVE(number) \
    NAMED(multiply_pair)(own, other, POLICY_ROW(0, moves[first + number]), POLICY_ROW(1, moves[first + number]), width)
LOOP void NAMED(sum_moves)(MOVES, size_t width) {
    for (size_t first = 0; first < count; first += ROW_GROUP)
        NAMED(store_sums)(logits + first, MOVE(0), MOVE(1), MOVE(2), MOVE(3));
}

FUNCTION void NAMED(weigh_moves_usual)(MOVES) { NAMED(sum_moves)(THE_MOVES, NARROW_WIDTH); }
FUNCTION void NAMED(weigh_moves)(MOVES, size_t width) { NAMED(sum_moves)(THE_MOVES, width); }

#undef BITS
#undef TARGET

/* The network's inner loops on vectors of BITS bits. vectors.h says what each does, names the
 * operations for each architecture, and includes this once for each width of vector. */
#define LANES (BITS / 16)
#define NAMED(name) JOIN(name, _, BITS)
#define FOR_EACH_PART(words) for (size_t part = 0; part < (words) / LANES; part++)
#define LOOP TARGET static ALWAYS_INLINE
/* Each loop is compiled twice: unrolled for the usual width, and for any other. They stay functions
 * of their own, as each needs all the vector registers. */
#define FUNCTION TARGET static NEVER_INLINE

LOOP void NAMED(exchange_wide)(const int16_t *rows, const Change *change, size_t step, size_t width) {
    uint32_t arriving = CHANGED_AND_FULL(change->after), leaving = CHANGED_AND_FULL(change->before);
    for (size_t start = 0; start < width; start += step) {
        Words block[WIDE_WIDTH / LANES];
        FOR_EACH_PART(step) block[part] = LOAD(change->base + start + LANES * part);
        FOR_EACH_PAIR {
            const int16_t *added = WIDE_ROW(change->after, filled, start);
            const int16_t *removed = WIDE_ROW(change->before, emptied, start);
            FOR_EACH_PART(step) ADD_TO(block[part], LOAD(added + LANES * part));
            FOR_EACH_PART(step) TAKE_FROM(block[part], LOAD(removed + LANES * part));
        }
        int16_t *sums = change->sums + start;
        FOR_EACH_PART(step) STORE(sums + LANES * part, block[part]);
    }
}

FUNCTION void NAMED(update_wide_usual)(CHANGES) {
    FOR_EACH_VIEW NAMED(exchange_wide)(rows, change, WIDE_WIDTH, WIDE_WIDTH);
}
FUNCTION void NAMED(update_wide)(CHANGES, size_t width) {
    FOR_EACH_VIEW NAMED(exchange_wide)(rows, change, WIDTH_STEP, width);
}

/* Stores one vector of low bytes' sums and one of high bytes', and the units that they make. */
LOOP void NAMED(finish_narrow)(int16_t *sums, const int16_t *base, uint8_t *units, Words whole, Words high) {
    Words low = ADD(LOAD(base), SUBTRACT(whole, TO_HIGH_BYTES(high)));
    high = ADD(LOAD(base + HALF_STEP), high);
    STORE(sums, low);
    STORE(sums + HALF_STEP, high);
    low = CLIP(low, NARROW_ONE);
    high = CLIP(high, NARROW_ONE);
    STORE(units, ADD(HIGH_BYTES(MULTIPLY(low, low)), TO_HIGH_BYTES(HIGH_BYTES(MULTIPLY(high, high)))));
}

/* The words of a row that are summed in one pass over the cells. Their sums must fit the registers. */
#ifndef NARROW_PASS
#define NARROW_PASS HALF_STEP
#endif

LOOP void NAMED(exchange_narrow)(CHANGES, size_t width) {
    for (size_t done = 0; done < width / 2; done += NARROW_PASS) {
        size_t skip = done % HALF_STEP, start = 2 * (done - skip);
        Words whole[2][NARROW_PASS / LANES], high[2][NARROW_PASS / LANES];
        for (size_t view = 0; view < count; view++)
            FOR_EACH_PART(NARROW_PASS) whole[view][part] = high[view][part] = REPEAT(0);
        FOR_EACH_CELL(changes) for (size_t view = 0; view < count; view++) {
            const Change *change = changes + view;
            const int16_t *added = NARROW_ROW(change->after, start) + skip;
            const int16_t *removed = NARROW_ROW(change->before, start) + skip;
            FOR_EACH_PART(NARROW_PASS) {
                ADD_TO(whole[view][part], LOAD(added + LANES * part));
                TAKE_FROM(whole[view][part], LOAD(removed + LANES * part));
                ADD_TO(high[view][part], HIGH_BYTES_AT(added + LANES * part));
                TAKE_FROM(high[view][part], HIGH_BYTES_AT(removed + LANES * part));
            }
        }
        for (size_t view = 0; view < count; view++) {
            Change change = changes[view];
            FOR_EACH_PART(NARROW_PASS) {
                size_t word = start + skip + LANES * part;
                NAMED(finish_narrow)(change.sums + word, change.base + word, change.units + 2 * word - start,
                                     whole[view][part], high[view][part]);
            }
        }
    }
}

FUNCTION void NAMED(update_narrow_usual)(CHANGES) {
    /* Only AVX-512 has the registers for both views at once. */
    if (BITS == 512 && count == 2) NAMED(exchange_narrow)(rows, changes, 2, NARROW_WIDTH);
    else FOR_EACH_VIEW NAMED(exchange_narrow)(rows, change, 1, NARROW_WIDTH);
}
FUNCTION void NAMED(update_narrow)(CHANGES, size_t width) {
    FOR_EACH_VIEW NAMED(exchange_narrow)(rows, change, 1, width);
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

LOOP Totals NAMED(multiply_pair)(const uint8_t *units, const int8_t *rows, const int32_t *pair, size_t width) {
    const int8_t *own = rows + (size_t)pair[0] * width, *other = rows + (size_t)pair[1] * width;
    Totals totals = NO_TOTALS;
    for (size_t start = 0; start < width; start += WIDTH_STEP)
        FOR_EACH_PART(HALF_STEP) {
            size_t unit = start + 2 * LANES * part;
#if BITS == 512
            totals = _mm512_dpbusd_epi32(totals, LOAD(units + unit), LOAD(own + unit));
            totals = _mm512_dpbusd_epi32(totals, LOAD(units + width + unit), LOAD(other + unit));
#else
            Totals more = WIDENED(ADD(BYTE_PRODUCTS(units + unit, own + unit),
                                      BYTE_PRODUCTS(units + width + unit, other + unit)));
            if (unit) ADD_TO_TOTALS(totals, more);
            else totals = more;
#endif
        }
    return totals;
}

LOOP void NAMED(multiply_pairs)(PRODUCTS, size_t width) {
    for (size_t index = 0; index < count; index += ROW_GROUP) {
        Totals first = NAMED(multiply_pair)(units, rows, pairs + 2 * index, width);
        Totals second = NAMED(multiply_pair)(units, rows, pairs + 2 * index + 2, width);
        Totals third = NAMED(multiply_pair)(units, rows, pairs + 2 * index + 4, width);
        Totals fourth = NAMED(multiply_pair)(units, rows, pairs + 2 * index + 6, width);
        NAMED(store_sums)(results + index, first, second, third, fourth);
    }
}

FUNCTION void NAMED(multiply_rows_usual)(PRODUCTS) { NAMED(multiply_pairs)(THE_PRODUCTS, NARROW_WIDTH); }
FUNCTION void NAMED(multiply_rows)(PRODUCTS, size_t width) { NAMED(multiply_pairs)(THE_PRODUCTS, width); }

#undef BITS
#undef TARGET

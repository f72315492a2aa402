/* The network's inner loops on vectors of BITS bits. vectors.h says what each does, names the
 * operations for each architecture, and includes this once for each width of vector. */
#define LANES (BITS / 16)
#define NAMED(name) JOIN(name, _, BITS)
#define FOR_EACH_PART(words) for (size_t part = 0; part < (words) / LANES; part++)
#define LOOP TARGET static ALWAYS_INLINE
/* Each loop is compiled twice: unrolled for the usual width, and for any other. They stay functions
 * of their own, as each needs all the vector registers. */
#define FUNCTION TARGET static NEVER_INLINE

LOOP void NAMED(exchange_wide)(CHANGE, size_t step, size_t width) {
    uint32_t arriving = CHANGED_AND_FULL(after), leaving = CHANGED_AND_FULL(before);
    for (size_t start = 0; start < width; start += step) {
        Words block[WIDE_WIDTH / LANES];
        FOR_EACH_PART(step) block[part] = LOAD(base + start + LANES * part);
        FOR_EACH_PAIR {
            const int16_t *added = WIDE_ROW(after, filled, start);
            const int16_t *removed = WIDE_ROW(before, emptied, start);
            FOR_EACH_PART(step) ADD_TO(block[part], LOAD(added + LANES * part));
            FOR_EACH_PART(step) TAKE_FROM(block[part], LOAD(removed + LANES * part));
        }
        FOR_EACH_PART(step) STORE(sums + start + LANES * part, block[part]);
    }
}

FUNCTION void NAMED(update_wide_usual)(CHANGE) { NAMED(exchange_wide)(THE_CHANGE, WIDE_WIDTH, WIDE_WIDTH); }
FUNCTION void NAMED(update_wide)(CHANGE, size_t width) { NAMED(exchange_wide)(THE_CHANGE, WIDTH_STEP, width); }

LOOP void NAMED(exchange_narrow)(CHANGE, size_t width) {
    for (size_t start = 0; start < width; start += WIDTH_STEP) {
        Words whole[HALF_STEP / LANES], high[HALF_STEP / LANES];
        FOR_EACH_PART(HALF_STEP) whole[part] = high[part] = REPEAT(0);
        FOR_EACH_CHANGE {
            const int16_t *added = NARROW_ROW(after, start);
            const int16_t *removed = NARROW_ROW(before, start);
            FOR_EACH_PART(HALF_STEP) {
                ADD_TO(whole[part], LOAD(added + LANES * part));
                TAKE_FROM(whole[part], LOAD(removed + LANES * part));
                ADD_TO(high[part], HIGH_BYTES_AT(added + LANES * part));
                TAKE_FROM(high[part], HIGH_BYTES_AT(removed + LANES * part));
            }
        }
        FOR_EACH_PART(HALF_STEP) {
            size_t word = start + LANES * part;
            STORE(sums + word, ADD(LOAD(base + word), SUBTRACT(whole[part], TO_HIGH_BYTES(high[part]))));
            STORE(sums + word + HALF_STEP, ADD(LOAD(base + word + HALF_STEP), high[part]));
        }
    }
}

FUNCTION void NAMED(update_narrow_usual)(CHANGE) { NAMED(exchange_narrow)(THE_CHANGE, NARROW_WIDTH); }
FUNCTION void NAMED(update_narrow)(CHANGE, size_t width) { NAMED(exchange_narrow)(THE_CHANGE, width); }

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

LOOP void NAMED(square_sums)(uint8_t *units, const int16_t *sums, size_t width) {
    for (size_t start = 0; start < width; start += WIDTH_STEP)
        FOR_EACH_PART(HALF_STEP) {
            Words low = CLIP(LOAD(sums + start + LANES * part), NARROW_ONE);
            Words high = CLIP(LOAD(sums + start + HALF_STEP + LANES * part), NARROW_ONE);
            high = TO_HIGH_BYTES(HIGH_BYTES(MULTIPLY(high, high)));
            STORE(units + start + 2 * LANES * part, ADD(HIGH_BYTES(MULTIPLY(low, low)), high));
        }
}

LOOP void NAMED(square_both)(UNITS, size_t width) {
    NAMED(square_sums)(units, own, width);
    NAMED(square_sums)(units + width, other, width);
}

FUNCTION void NAMED(activate_units_usual)(UNITS) { NAMED(square_both)(THE_UNITS, NARROW_WIDTH); }
FUNCTION void NAMED(activate_units)(UNITS, size_t width) { NAMED(square_both)(THE_UNITS, width); }

LOOP Totals NAMED(multiply_pair)(const uint8_t *units, const int8_t *rows, const int32_t *pair, size_t width) {
    const int8_t *own = rows + (size_t)pair[0] * width, *other = rows + (size_t)pair[1] * width;
    Totals totals = NO_TOTALS;
    for (size_t start = 0; start < width; start += WIDTH_STEP)
        FOR_EACH_PART(HALF_STEP) {
            size_t unit = start + 2 * LANES * part;
            Totals more = WIDENED(ADD(BYTE_PRODUCTS(units + unit, own + unit),
                                      BYTE_PRODUCTS(units + width + unit, other + unit)));
            if (unit) ADD_TO_TOTALS(totals, more);
            else totals = more;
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

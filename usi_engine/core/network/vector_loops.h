/* The network's inner loops on x86-64 vectors. vectors.h includes this once for each BITS. */
#define LANES (BITS / 16)
#define REGISTERS (WIDTH_STEP / LANES)
#define Vector JOIN(__m, BITS, i)
#define APPLY(operation) JOIN(_mm, BITS, _##operation)
#define LOAD(address) JOIN(APPLY(loadu), _si, BITS)((const Vector *)(address))
#define STORE(address, value) JOIN(APPLY(storeu), _si, BITS)((Vector *)(address), value)

TARGET static void JOIN(combine, _, BITS)(int16_t *sums, WeightRow base, const WeightRow *added,
                                          int additions, const WeightRow *removed, int removals,
                                          int width) {
    for (int start = 0; start < width; start += WIDTH_STEP) {
        Vector block[REGISTERS];
        for (int part = 0; part < REGISTERS; part++) block[part] = LOAD(base + start + LANES * part);
        for (int row = 0; row < additions; row++)
            for (int part = 0; part < REGISTERS; part++)
                block[part] = APPLY(add_epi16)(block[part], LOAD(added[row] + start + LANES * part));
        for (int row = 0; row < removals; row++)
            for (int part = 0; part < REGISTERS; part++)
                block[part] = APPLY(sub_epi16)(block[part], LOAD(removed[row] + start + LANES * part));
        for (int part = 0; part < REGISTERS; part++) STORE(sums + start + LANES * part, block[part]);
    }
}

TARGET static inline Vector JOIN(weighted_squares, _, BITS)(WeightRow sums, WeightRow weights) {
    Vector value = APPLY(max_epi16)(LOAD(sums), APPLY(set1_epi16)(0));
    value = APPLY(min_epi16)(value, APPLY(set1_epi16)(ACTIVATION_ONE));
    return APPLY(madd_epi16)(APPLY(mullo_epi16)(value, LOAD(weights)), value);
}

TARGET static int32_t JOIN(activate, _, BITS)(WeightRow own, WeightRow other, WeightRow weights,
                                              int width) {
    Vector totals = APPLY(set1_epi16)(0);
    for (int start = 0; start < width; start += WIDTH_STEP)
        for (int part = 0; part < REGISTERS; part++) {
            int unit = start + LANES * part;
            Vector first = JOIN(weighted_squares, _, BITS)(own + unit, weights + unit);
            Vector second = JOIN(weighted_squares, _, BITS)(other + unit, weights + width + unit);
            totals = APPLY(add_epi32)(totals, APPLY(add_epi32)(first, second));
        }
    uint32_t lanes[BITS / 32], total = 0;
    STORE(lanes, totals);
    for (int lane = 0; lane < BITS / 32; lane++) total += lanes[lane];
    return (int32_t)total;
}

#undef BITS
#undef TARGET

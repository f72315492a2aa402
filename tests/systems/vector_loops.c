/* Runs each of the network's loops on fixed pseudo-random data, with each width of vector that the
 * CPU has, and prints a line of checksums for each width. Every line, on every CPU, must agree. */
#include <stdio.h>
#include <string.h>

#include "network/cells.h"
#include "network/vectors.h"

enum { WIDEST = 1024, CELLS = 32, ROWS = 64, NEURONS = 16, ROUNDS = 400 };
enum { WIDE, NARROW, SQUARES, UNITS, PRODUCTS, STATES, CHECKS };

static uint64_t state;
static uint32_t checksums[CHECKS];

static uint32_t draw(void) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(state >> 32);
}

/* One in four is at an end of the range, where overflow would show. */
static int between(int low, int high) {
    uint32_t kind = draw() % 8;
    return kind == 0 ? low : kind == 1 ? high : low + (int)(draw() % (uint32_t)(high - low + 1));
}

static void note(int check, const void *data, size_t size) {
    for (const uint8_t *byte = data; size--; byte++)
        checksums[check] = (checksums[check] ^ *byte) * 16777619u + 1;
}

static void run_updates(int bits, size_t width) {
    static int16_t rows[ROWS * WIDEST], base[WIDEST], sums[WIDEST];
    int32_t first[CELLS];
    uint8_t before[CELLS], after[CELLS];
    for (size_t unit = 0; unit < ROWS * width; unit++) rows[unit] = between(INT16_MIN, INT16_MAX);
    for (size_t unit = 0; unit < width; unit++) base[unit] = between(INT16_MIN, INT16_MAX);
    for (int cell = 0; cell < CELLS; cell++) {
        first[cell] = between(0, ROWS / 2);
        before[cell] = between(0, ROWS / 2 - 1);
        after[cell] = between(0, ROWS / 2 - 1);
    }
    Change change = {rows, first, before, after, draw()};
    change.changed >>= between(0, 31);
    update_wide(bits, sums, base, change, width);
    note(WIDE, sums, width * sizeof *sums);
    update_narrow(bits, sums, base, change, width);
    note(NARROW, sums, width * sizeof *sums);
}

static void run_outputs(int bits, size_t width) {
    static int16_t sums[2 * WIDEST], weights[2 * WIDEST];
    static int8_t rows[ROWS * WIDEST];
    static uint8_t units[2 * WIDEST];
    int32_t pairs[2 * NEURONS], results[NEURONS];
    int spread = draw() % 4 ? 2 * WIDE_ONE : INT16_MAX;
    for (size_t unit = 0; unit < 2 * width; unit++) {
        sums[unit] = between(-spread - 1, spread);
        weights[unit] = between(-127, 127);
    }
    for (size_t unit = 0; unit < ROWS * width; unit++)
        rows[unit] = between(-MAX_DENSE_WEIGHT, MAX_DENSE_WEIGHT);
    for (int pair = 0; pair < 2 * NEURONS; pair++) pairs[pair] = between(0, ROWS - 1);
    int32_t total = weigh_squares(bits, sums, sums + width, weights, width);
    note(SQUARES, &total, sizeof total);
    activate_units(bits, units, sums, width);
    activate_units(bits, units + width, sums + width, width);
    note(UNITS, units, 2 * width);
    multiply_rows(bits, results, units, rows, pairs, NEURONS, width);
    note(PRODUCTS, results, sizeof results);
}

static void run_cells(void) {
    uint8_t pieces[CELLS], attacks[CELLS], cells[2 * CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
        pieces[cell] = between(0, 14);
        attacks[cell] = between(0, 255);
    }
    /* Drawn first, since compilers differ in the order in which they evaluate arguments. */
    int most = between(0, 2), first_reserve = between(0, 255), second_reserve = between(0, 255);
    write_cells(cells, pieces, attacks, most, first_reserve, second_reserve);
    note(STATES, cells, sizeof cells);
}

int main(void) {
    for (int bits = 0; bits <= 512; bits += 128) {
        if (widest_vectors(bits) != bits) continue;
        state = 1;
        memset(checksums, 0, sizeof checksums);
        for (int round = 0; round < ROUNDS; round++) {
            size_t width = WIDTH_STEP * (1 + round % (WIDEST / WIDTH_STEP));
            run_updates(bits, width);
            run_outputs(bits, width);
            run_cells();
        }
        printf("%3d bits:", bits);
        for (int check = 0; check < CHECKS; check++) printf(" %08x", checksums[check]);
        printf("\n");
    }
    return 0;
}

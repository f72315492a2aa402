/* Runs each of the network's loops on fixed pseudo-random data, with each width of vector that the
 * CPU has, and prints a line of checksums for each width. Every line, on every CPU, must agree. */
#include <stdio.h>
#include <string.h>

#include "network/cells.h"
#include "network/vectors.h"

enum { WIDEST = 1024, CELLS = 32, ROWS = 64, NEURONS = 16, ROUNDS = 400 };
enum { WIDE, NARROW, SQUARED, ACTIVATED, MULTIPLIED, WEIGHED, STATES, CHECKS };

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
    static int16_t rows[ROWS * WIDEST], base[WIDEST], sums[2 * WIDEST];
    static uint8_t units[2 * WIDEST];
    int32_t first[CELLS];
    Perspective before[2] = {{.first = first, .sums = base}, {.first = first, .sums = base}};
    Perspective after[2] = {{.first = first, .sums = sums, .units = units},
                            {.first = first, .sums = sums + width, .units = units + width}};
    int spread = draw() % 4 ? 2 * NARROW_ONE : INT16_MAX;
    for (size_t unit = 0; unit < ROWS * width; unit++) rows[unit] = between(INT16_MIN, INT16_MAX);
    for (size_t unit = 0; unit < width; unit++) base[unit] = between(-spread - 1, spread);
    for (int cell = 0; cell < CELLS; cell++) {
        first[cell] = between(0, ROWS / 2);
        before[0].cells[cell] = after[0].cells[cell] = between(0, ROWS / 2 - 1);
    }
    for (int cell = between(0, CELLS); cell < CELLS; cell++) after[0].cells[cell] = between(0, ROWS / 2 - 1);
    memcpy(before[1].cells, after[0].cells, CELLS);
    memcpy(after[1].cells, before[0].cells, CELLS);
    size_t count = between(1, 2);
    for (int view = 0; view < 2; view++) locate_rows_portable(before + view, 2 * width);
    update_wide(bits, rows, before, after, count, width);
    note(WIDE, sums, count * width * sizeof *sums);
    for (int view = 0; view < 2; view++) locate_rows_portable(before + view, width);
    update_narrow(bits, rows, before, after, count, width);
    note(NARROW, sums, count * width * sizeof *sums);
    note(ACTIVATED, units, count * width);
}

static void run_outputs(int bits, size_t width) {
    static int16_t sums[2 * WIDEST], weights[2 * WIDEST];
    static int8_t rows[ROWS * WIDEST];
    static uint8_t units[2 * WIDEST];
    static int16_t move_rows[4096];
    uint8_t pieces[64];
    int moves[NEURONS];
    int32_t logits[NEURONS];
    int spread = draw() % 4 ? 2 * WIDE_ONE : INT16_MAX;
    for (size_t unit = 0; unit < 2 * width; unit++) {
        sums[unit] = between(-spread - 1, spread);
        weights[unit] = between(-127, 127);
        units[unit] = between(0, 127);
    }
    for (size_t unit = 0; unit < ROWS * width; unit++)
        rows[unit] = between(-MAX_DENSE_WEIGHT, MAX_DENSE_WEIGHT);
    int64_t total = weigh_squares(bits, sums, sums + width, weights, width);
    note(SQUARED, &total, sizeof total);

    for (int origin = 0; origin < 64; origin++) pieces[origin] = between(0, 15);
    for (int move = 0; move < NEURONS; move++) {
        moves[move] = (int)(draw() >> 1);
        move_rows[moves[move] & 4095] = between(0, ROWS / 2 - 15);
    }
    Policy policy = {{rows, rows + ROWS / 2 * width}, {move_rows, move_rows}, pieces, 2};
    weigh_moves(bits, units, units + width, &policy, moves, NEURONS, logits, width);
    note(MULTIPLIED, logits, sizeof logits);

    Layer layer = {.linear_weight = between(-8192, 8192), .rows = rows};
    for (int neuron = 0; neuron < NEURONS; neuron++) {
        const int8_t *row = rows + 2 * neuron * width;
        layer.biases[neuron] = between(-4096, 12288) - (neuron % 4 ? weigh_units(units, row, 2 * width) : 0);
        layer.weights[neuron] = between(-8192, 8192);
    }
    total = weigh_layer(bits, units, units + width, &layer, ROW_GROUP * between(1, NEURONS / ROW_GROUP), width);
    note(WEIGHED, &total, sizeof total);
}

static void run_cells(void) {
    uint8_t pieces[CELLS] = {0}, attacks[CELLS] = {0}, reserves[8], cells[2 * CELLS];
    for (int square = 0; square < CELLS - 2; square++) {
        int kind = between(0, 6), count = between(0, 8);
        pieces[square] = kind ? kind + 8 * between(0, 1) : 0;
        attacks[square] = count + 16 * between(0, 8);
    }
    for (int kind = 0; kind < 8; kind++) reserves[kind] = between(0, 12);
    write_cells(cells, cells + CELLS, pieces, attacks, reserves, between(0, 1));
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

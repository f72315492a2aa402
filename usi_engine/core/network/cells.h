/* The states of a position's cells, as features.py defines them. All is done on bytes, in one loop
 * over the 32, so that the compiler uses vectors and the result is stored whole. */
#ifndef YOKAI_CELLS_H
#define YOKAI_CELLS_H

#include <stddef.h>
#include <stdint.h>

/* Writes the first player's 32 states, then the second's. `most` caps the counts of attacks. */
static inline void write_cells(uint8_t *__restrict cells, const uint8_t *pieces, const uint8_t *attacks,
                               uint8_t most, uint8_t first_reserve, uint8_t second_reserve) {
    static const uint8_t first_cell[32] = {[30] = 255}, second_cell[32] = {[31] = 255};
    for (size_t cell = 0; cell < 32; cell++) {
        uint8_t piece = pieces[cell], low = attacks[cell] & 15, high = attacks[cell] >> 4;
        low = low < most ? low : most;
        high = high < most ? high : most;
        uint8_t by_first = (uint8_t)(-(low > 0) & 13) + (uint8_t)(-(low > 1) & 13);
        uint8_t by_second = (uint8_t)(-(high > 0) & 13) + (uint8_t)(-(high > 1) & 13);
        uint8_t reserves = (first_cell[cell] & first_reserve) | (second_cell[cell] & second_reserve);
        uint8_t both = (piece & 7) + by_first + by_second + reserves;
        uint8_t seconds = -(piece > 7) & 6, firsts = (uint8_t)(-(piece > 0) & 6) - seconds;
        cells[cell] = both + by_second + by_second + seconds;
        cells[32 + cell] = both + by_first + by_first + firsts;
    }
}

#endif

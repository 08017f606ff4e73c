#include "bulk/batch.h"

#include <string.h>

#include "bulk/batch_avx2.h"
#include "ttt.h"

/* Not zero if the state has a 11 cell or a bit beyond the board. */
static inline uint32_t invalid_bits(uint32_t state) {
    return state & ((state >> 1 & TTT_X_BITS) | ~(TTT_STATES - 1));
}

/* Returns the state with only those marks that cells i, i + step and i + 2 * step all hold, at cell
 * i. */
static inline uint32_t runs(uint32_t state, int step) {
    return state & state >> 2 * step & state >> 4 * step;
}

/* checkwin with no branch or loop, so that compilers vectorise it. */
static inline int8_t checkwin_branchless(uint32_t state) {
    uint32_t rows = runs(state, 1) & (TTT_CELL(0) | TTT_CELL(3) | TTT_CELL(6));
    uint32_t lines = rows | runs(state, 3) | (runs(state, 2) & TTT_CELL(2)) | runs(state, 4);
    int result = ((state | state >> 1) & TTT_X_BITS) == TTT_X_BITS ? DRAW : PLAYER_NONE;

    result = lines & TTT_O_BITS ? PLAYER_O : result;
    result = lines & TTT_X_BITS ? PLAYER_X : result;
    return (int8_t)result;
}

bool ttt_batch_checkwin(const uint32_t *states, size_t count, int8_t *results, bool avx2) {
    size_t done = avx2 ? ttt_checkwin_avx2(states, count, results) : 0;
    uint32_t invalid = 0;

    for (size_t i = done; i < count; i++) {
        invalid |= invalid_bits(states[i]);
        results[i] = checkwin_branchless(states[i]);
    }
    return !invalid;
}

bool ttt_batch_lookup8(const int8_t *table, const uint32_t *states, size_t count, int8_t *answers) {
    enum { GROUP = 4 }; /* one check serves a group, and memchr finds refusals in bulk */
    size_t i = 0;

    for (; count - i >= GROUP; i += GROUP) {
        uint32_t a = states[i], b = states[i + 1], c = states[i + 2], d = states[i + 3];

        if ((a | b | c | d) >= TTT_STATES)
            return false;
        answers[i] = table[a];
        answers[i + 1] = table[b];
        answers[i + 2] = table[c];
        answers[i + 3] = table[d];
    }
    for (; i < count; i++) {
        uint32_t state = states[i];

        answers[i] = state < TTT_STATES ? table[state] : TTT_REFUSED;
    }
    return !count || !memchr(answers, TTT_REFUSED, count);
}

bool ttt_batch_lookup32(const int32_t *table, const uint32_t *states, size_t count,
                        int32_t *answers) {
    for (size_t i = 0; i < count; i++) {
        uint32_t state = states[i];

        if (state >= TTT_STATES || (answers[i] = table[state]) == TTT_REFUSED)
            return false;
    }
    return true;
}

bool ttt_batch_pack(const int8_t *cells, size_t count, uint32_t *states) {
    bool invalid = false;

    for (size_t i = 0; i < count; i++, cells += TTT_CELLS) {
        uint32_t state = 0;

        for (int cell = 0; cell < TTT_CELLS; cell++) {
            invalid |= (uint8_t)cells[cell] > PLAYER_O;
            SETPLAYER(state, cell, cells[cell]);
        }
        states[i] = state;
    }
    return !invalid;
}

bool ttt_batch_unpack(const uint32_t *states, size_t count, int8_t *cells) {
    uint32_t invalid = 0;

    for (size_t i = 0; i < count; i++, cells += TTT_CELLS) {
        uint32_t state = states[i];

        invalid |= invalid_bits(state);
        for (int cell = 0; cell < TTT_CELLS; cell++)
            cells[cell] = (int8_t)GETPLAYER(state, cell);
    }
    return !invalid;
}

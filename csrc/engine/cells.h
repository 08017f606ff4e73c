/* Sets of cells on a board of any size. `words` says how much of a set the board uses. */
#ifndef TTT_ENGINE_CELLS_H
#define TTT_ENGINE_CELLS_H

#include "engine/engine.h"
#include "mnk/bitboard.h"

enum { SET_WORDS = (TTT_MAX_CELLS + 63) / 64 };

typedef struct {
    Bitboard word[SET_WORDS];
} Cells;

static inline bool contains(const Cells *set, int cell) {
    return has(set->word[cell >> 6], cell & 63);
}

static inline void insert(Cells *set, int cell) { set->word[cell >> 6] |= bit(cell & 63); }
static inline void toggle(Cells *set, int cell) { set->word[cell >> 6] ^= bit(cell & 63); }

static inline void add_all(Cells *set, const Cells *other, int words) {
    for (int i = 0; i < words; i++)
        set->word[i] |= other->word[i];
}

static inline void intersect(Cells *set, const Cells *other, int words) {
    for (int i = 0; i < words; i++)
        set->word[i] &= other->word[i];
}

static inline void subtract(Cells *set, const Cells *other, int words) {
    for (int i = 0; i < words; i++)
        set->word[i] &= ~other->word[i];
}

/* The lowest member above `cell`, which may be NO_CELL; or else NO_CELL. */
static inline int next_cell(const Cells *set, int cell, int words) {
    Bitboard wanted = ~(Bitboard)0 << ((cell + 1) & 63);
    for (int i = (cell + 1) >> 6; i < words; i++, wanted = ~(Bitboard)0)
        if (set->word[i] & wanted)
            return 64 * i + lsb(set->word[i] & wanted);
    return NO_CELL;
}

#define FOR_EACH_CELL(cell, set, words)                                                            \
    for (int cell = next_cell(set, NO_CELL, words); cell != NO_CELL;                               \
         cell = next_cell(set, cell, words))

#endif

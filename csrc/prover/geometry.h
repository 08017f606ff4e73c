/* The geometry of an m,n,k game or a cube: where its lines lie, and its symmetries.
 *
 * Bit i of a set is cell i, row by row. A line is one pattern shifted to a
 * start, and only starts that keep it on the board are listed, so no line
 * wraps round an edge. For the falling diagonals of 3,4,3:
 *
 *      0  1  2  3        pattern   x . . .      starts   x x . .
 *      4  5  6  7        (step 5)  . x . .               . . . .
 *      8  9 10 11                  . . x .               . . . .
 */
#ifndef TTT_PROVER_GEOMETRY_H
#define TTT_PROVER_GEOMETRY_H

#include "mnk/bitboard.h"
#include "mnk/rules.h"

enum {
    MAX_CELLS = 64,
    MAX_K = 21,          /* on 3 rows of 21 */
    MAX_LINES = 168,     /* on 8,8,3 */
    MAX_DIRECTIONS = 13, /* in a cube */
    MAX_SWAPS = 13,      /* in the mirror that swaps the inner planes of Qubic */
    MAX_MIRRORS = 8,
    MAX_SYMMETRIES = 192
};

typedef struct {
    int step; /* from one cell of a line to the next */
    Bitboard pattern, starts;
} Direction;

/* A symmetry that is its own inverse, as delta swaps. Each swap exchanges the cells of its mask
 * with the cells that are its distance higher. */
typedef struct {
    int count;
    int distances[MAX_SWAPS];
    Bitboard masks[MAX_SWAPS];
} Mirror;

/* A symmetry is a set of mirrors, one bit for each, which are applied in their order. 0 is the
 * identity. */
typedef struct {
    int k;
    Bitboard cells;
    int direction_count; /* those in which a line fits */
    Direction directions[MAX_DIRECTIONS];
    int mirror_count, symmetry_count;
    Mirror mirrors[MAX_MIRRORS]; /* on a flat board: top to bottom, left to right, the transpose */
    bool is_cube;
    Bitboard lines_through[MAX_CELLS][MAX_DIRECTIONS + 1]; /* for a cube only; a 0 ends each list */
} Geometry;

/* The starts of the lines in one direction that lie within a set of cells. */
static inline Bitboard starts_within(const Direction *direction, int k, Bitboard cells) {
    Bitboard starts = direction->starts;
    for (int i = 0; i < k; i++)
        starts &= cells >> (i * direction->step);
    return starts;
}

/* Needs at most 64 cells. */
void ttt_geometry_init(Geometry *geometry, const ttt_rules *rules);

bool ttt_geometry_has_line(const Geometry *geometry, Bitboard cells);

/* Where a symmetry takes a set of cells, and where it takes that set from. */
Bitboard ttt_geometry_image(const Geometry *geometry, int symmetry, Bitboard cells);
Bitboard ttt_geometry_preimage(const Geometry *geometry, int symmetry, Bitboard cells);

/* The image under every symmetry. */
void ttt_geometry_images(const Geometry *geometry, Bitboard cells, Bitboard images[MAX_SYMMETRIES]);

#endif

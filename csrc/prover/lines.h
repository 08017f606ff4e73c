/* The lines that one side can still complete, each as the free cells that it lacks. */
#ifndef TTT_LINES_H
#define TTT_LINES_H

#include "prover/geometry.h"

/* A line that lacks n cells weighs FULL_LINE / 2^n: the chance that coin tosses complete it. */
enum { FULL_LINE = 1 << MAX_K };

typedef struct {
    int count;
    Bitboard gaps[MAX_LINES];
    int weights[MAX_LINES];
    int potential;                  /* the sum of the weights */
    Bitboard span;                  /* every cell of these lines, marked or free */
    Bitboard spans[MAX_DIRECTIONS]; /* the same, for each direction */
    Bitboard wins;                  /* cells that complete a line */
    Bitboard threats;               /* cells of the lines that lack two */
    /* Cells that make two threats at once. No two listed lines lack the same two cells, so two
     * that share one threaten different cells. */
    Bitboard forks;
} Lines;

/* Lists the lines that lie within `usable` (a side's marks and the free cells) and lack at most
 * `moves` cells. A line is left out if completing it would complete its neighbour as well. */
void ttt_lines_find(Lines *lines, const Geometry *geometry, Bitboard usable, Bitboard free_cells,
                    int moves);

/* A fork's cell, and the cells at which it would threaten to win. */
Bitboard ttt_lines_fork_cells(const Lines *lines, int fork);

#endif

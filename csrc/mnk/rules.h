/* The rules of a game, and where its lines lie. Every C board except the 3x3 core starts from
 * these. */
#ifndef TTT_RULES_H
#define TTT_RULES_H

/* cffi reads this header. */

#include <stdbool.h>
#include <stdint.h>

enum { TTT_MAX_SIDE = 26, TTT_MAX_CELLS = 676, TTT_DIRECTIONS = 4 };

/* How far a line through a cell can reach each way: to the edge, and at most k - 1 cells. */
typedef struct {
    uint8_t back, ahead;
} ttt_reach;

/* Cells are numbered row by row, from the top. The directions are across, down, down to the left
 * and down to the right. */
typedef struct {
    int rows, cols, k; /* as in Python's Rules, which checks them */
    bool gravity, exactly;
    int layers; /* above 1 for a cube, whose rows count layer by layer. Only the prover knows cubes.
                 */

    int size;
    int move_count; /* the cells or, under gravity, the columns; each needs that cell to be free */
    int steps[TTT_DIRECTIONS]; /* from one cell of a line to the next */
    ttt_reach reach[TTT_MAX_CELLS][TTT_DIRECTIONS];
} ttt_rules;

/* Works out the fields from `size` on. No function keeps a pointer to the rules. */
void ttt_rules_init(ttt_rules *rules);

#endif
